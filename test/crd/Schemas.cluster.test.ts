import { execFileSync } from "node:child_process"
import { Effect, Either, Schema } from "effect"
import { Crd, CustomResource, Kinds, Quantity } from "effect-kube"
import * as Schemas from "effect-kube/schemas"
import { expect, it } from "vitest"
import { locate } from "../../src/host/control-plane/program.js"
import { asJson } from "../../src/model/resources.js"
import { startPlane } from "../runtimes/plane.js"

const { run, client, kubeconfig } = await startPlane()
const declare = (kind, fields) =>
  CustomResource.make({
    group: "example.com",
    version: "v1",
    kind,
    plural: `${kind.toLowerCase()}s`,
    spec: Schema.Struct(Object.fromEntries(Object.entries(fields).map(([name, one]) => [name, Schema.optional(one)]))),
  })
const Part = declare("Part", Schemas)
const Pair = declare("Pair", {
  main: Schemas.PodTemplateSpec,
  backup: CustomResource.immutable(Schemas.PodTemplateSpec),
})
await run(Effect.all([Crd.install(Part), Crd.install(Pair)], { concurrency: 2 }))

const metadata = { name: "a" }
const labels = { app: "a" }
const container = (cpu) => ({
  name: "main",
  image: "nginx",
  ports: [{ containerPort: 80 }],
  env: [{ name: "A", valueFrom: { secretKeyRef: { name: "a", key: "b" } } }],
  resources: { limits: { cpu, memory: "1Gi" } },
  readinessProbe: { httpGet: { port: "http" } },
})
const template = (cpu) => ({
  metadata: { labels, annotations: { note: "x" } },
  spec: {
    containers: [container(cpu)],
    tolerations: [{ operator: "Exists" }],
    volumes: [{ name: "scratch", emptyDir: { sizeLimit: "1G" } }],
    topologySpreadConstraints: [
      { maxSkew: 1, topologyKey: "zone", whenUnsatisfiable: "DoNotSchedule", labelSelector: { matchLabels: labels } },
    ],
  },
})

it("kubectl applies a definition with two Pod templates, which the server finds structural", async () => {
  const input = JSON.stringify(Either.getOrThrow(Crd.manifest(Pair)))
  expect(input.length).toBeLessThan(160 * 1024)
  execFileSync(await run(locate("kubectl")), ["--kubeconfig", kubeconfig, "apply", "-f", "-"], {
    input,
    stdio: "pipe",
  })
  const { status } = await run(client.get(Kinds.CustomResourceDefinition, { name: "pairs.example.com" }))
  expect(status.conditions.map(({ type }) => type)).not.toContain("NonStructuralSchema")
})

it("a Pod template keeps its labels and goes into a StatefulSet, and an update leaves a number as it was", async () => {
  const pair = await run(client.create(Pair, { metadata, spec: { main: template(2), backup: template(1) } }))
  expect(pair.spec.main).toMatchObject(template("2"))
  const spec = { serviceName: "a", selector: { matchLabels: labels }, template: pair.spec.main }
  const child = await run(client.apply(Kinds.StatefulSet, { metadata, spec }))
  expect(child.spec.template).toMatchObject(template("2"))

  await run(client.update(Pair, { ...pair, spec: { ...pair.spec, main: child.spec.template } }))
  expect((await run(client.get(asJson(Pair), metadata))).spec.backup).toMatchObject(template(1))
})

it("two managers share a list by its keys, as in a built-in kind", async () => {
  const apply = (fieldManager, port) =>
    run(
      client.apply(
        Part,
        { metadata, spec: { PodSpec: { containers: [{ name: "main", ports: [port] }] } } },
        { fieldManager },
      ),
    )
  await apply("one", { containerPort: 53 })
  const { spec } = await apply("two", { containerPort: 53, protocol: "UDP" })
  expect(spec.PodSpec.containers).toEqual([
    { name: "main", ports: ["TCP", "UDP"].map((protocol) => ({ containerPort: 53, protocol })) },
  ])
})

it("the server admits just the values that decode, and every quantity that it admits can be parsed", async () => {
  const good = [0, 2, -1, "2", "500m", "1.5Gi", ".5", "5.", "+1k", "1e3", "1E-3", "1E", "1Ei"]
  const bad = [
    "",
    "lots",
    "1GB",
    "1K",
    "1ki",
    "1 Gi",
    "1Gi\n",
    ".",
    "Gi",
    "1e1.5",
    "1e9999",
    "1".repeat(65),
    0.5,
    1e18,
    true,
  ]
  const cases = [
    ...good.map((value) => [{ Quantity: value }, true]),
    ...bad.map((value) => [{ Quantity: value }, false]),
    [{ ResourceRequirements: { limits: { cpu: "fast" } } }, false],
    [{ ContainerPort: { containerPort: 2 ** 31 } }, false],
    [{ Container: {} }, false],
    [{ Container: { name: "a", env: [{ name: "A" }, { name: "A" }] } }, false],
    [{ TypedLocalObjectReference: { apiGroup: null, kind: "A", name: "a" } }, true],
  ]
  const check = ([spec, isGood]) =>
    Effect.map(
      Effect.either(client.create(asJson(Part), { metadata: { name: "b" }, spec }, { dryRun: true })),
      (answer) => {
        const verdicts = [answer, Part.codec.decode({ metadata, spec })].map(Either.isRight)
        expect(verdicts, JSON.stringify(spec)).toEqual([isGood, isGood])
      },
    )
  await run(Effect.forEach(cases, check, { concurrency: "unbounded" }))
  expect(good.filter((value) => Either.isLeft(Quantity.parse(value)))).toEqual([])
})
