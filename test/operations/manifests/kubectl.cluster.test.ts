import { spawnSync } from "node:child_process"
import { mkdirSync, writeFileSync } from "node:fs"
import { dirname, join } from "node:path"
import { expect, layer } from "@effect/vitest"
import { Effect } from "effect"
import { Client, Kinds, Kube, Manifests, Wait } from "effect-kube"
import { ControlPlane } from "effect-kube/control-plane"
import { ManifestFiles } from "effect-kube/manifest-files"
import { locate } from "../../../src/host/control-plane/program.js"
import { onRealServer, realServer } from "../../support/realServer.js"
import { until } from "../../support/until.js"
import { conditions, ROLLOUTS, STRICTER } from "../waiting/readinessCases.js"
import { BAD_STREAMS, BAD_VALUES, HEAD, STREAMS, VALUES } from "./cases.js"
import { configMap, custom, definition, scenarios } from "./scenarios.js"

const kubectl = (args, input = "") =>
  Effect.map(Effect.all([locate("kubectl"), ControlPlane]), ([file, { kubeconfig }]) =>
    spawnSync(file, ["--kubeconfig", kubeconfig, "--cache-dir", `${kubeconfig}.cache`, ...args], {
      input,
      encoding: "utf8",
    }),
  )

/** The objects as kubectl reads them, which an empty patch makes it print, or undefined if it refuses them. */
const readByKubectl = (source, input?) =>
  Effect.map(
    kubectl(["patch", "--local", "--type=json", "--patch=[]", "--output=json", ...source], input),
    ({ status, stdout }) => (status === 0 ? JSON.parse(`[${stdout.replaceAll("\n}\n{", "},{")}]`) : undefined),
  )
const parsedByKubectl = (text) => readByKubectl(["--filename=-"], text)

/** JSON has one zero. */
const asJson = (value) => JSON.parse(JSON.stringify(value))

const labels = { app: "a" }
const podSpec = { containers: [{ name: "a", image: "a" }] }
const workload = { selector: { matchLabels: labels }, template: { metadata: { labels }, spec: podSpec } }

/** No controller runs here, so the status stays as it is written. */
const withStatus = (resource, spec, status) =>
  Effect.gen(function* () {
    const client = yield* Client
    const made = yield* client.create(resource, { metadata: { generateName: "case-" }, spec })
    return yield* client.patch(resource, made, { type: "merge", body: { status } }, { subresource: "status" })
  })
const pathOf = (resource, { metadata }) => `${resource.plural}/${metadata.name}`

const rolloutOf = ([resource, spec, status]) =>
  Effect.gen(function* () {
    const object = yield* withStatus(resource, { ...workload, ...spec }, status)
    const { stdout, stderr } = yield* kubectl(["rollout", "status", "--watch=false", pathOf(resource, object)])
    const failed = stderr.includes("exceeded its progress deadline")
    const theirs = failed ? "Failed" : stderr || (stdout.startsWith("Waiting") ? "InProgress" : "Ready")
    return { theirs, ours: Wait.readiness(resource, object).state }
  })

layer(realServer(), onRealServer)("on a real server", (it) => {
  const test = (name, body) => it.effect(name, () => Effect.gen(body))

  for (const [name, scenario] of Object.entries(scenarios)) test(name, scenario)

  test("kubectl reads every value as the parser does", function* () {
    const text = VALUES.map(([value]) => `${HEAD}value: ${value}\n`).join("---\n")
    const pairs = (objects) => asJson(objects).map(({ value }, index) => [VALUES[index][0], value])
    expect(pairs(yield* Manifests.parse(text))).toEqual(pairs(yield* parsedByKubectl(text)))
  })

  test("kubectl reads documents, JSON streams and lists as the parser does", function* () {
    const { clientVersion } = JSON.parse((yield* kubectl(["version", "--client", "--output=json"])).stdout)
    // Older releases, such as 1.25, refuse YAML in a stream that starts with a brace.
    const skipped =
      Number.parseInt(clientVersion.minor, 10) < 34
        ? ["JSON, then YAML", "JSON, then YAML with no ---", "YAML in braces", "empty lists"]
        : []
    const streams = STREAMS.filter(([name]) => !skipped.includes(name))
    for (const [name, text] of streams) expect(yield* Manifests.parse(text), name).toEqual(yield* parsedByKubectl(text))
  })

  test("kubectl refuses what the parser refuses", function* () {
    const texts = [...BAD_VALUES.map(([value]) => `${HEAD}value: ${value}\n`), ...BAD_STREAMS.map(([text]) => text)]
    const accepted = yield* Effect.filter(texts, (text) => {
      // Validation would refuse the field `value` whatever it held, but only validation asks for an apiVersion.
      const validate = `--validate=${!text.includes("apiVersion")}`
      const created = kubectl(["create", "--dry-run=client", validate, "--filename=-"], text)
      return Effect.map(created, ({ status }) => status !== 1)
    })
    expect(accepted).toEqual([])
  })

  test("kubectl reads the same files of a folder, in the same order", function* () {
    const folder = `${(yield* ControlPlane).kubeconfig}.manifests`
    const files = [
      "b.yml",
      "a/z.yaml",
      "a.yaml",
      "a-b.json",
      "B.yaml",
      "10.yaml",
      "9.yaml",
      ".c.yaml",
      "d.YAML",
      "e.txt",
    ]
    for (const [index, file] of files.entries()) {
      const text = JSON.stringify(configMap("a", { data: { file } }))
      mkdirSync(dirname(join(folder, file)), { recursive: true })
      writeFileSync(join(folder, file), index % 2 ? text : Buffer.from(`\ufeff${text}`, "utf16le"))
    }
    for (const recursive of [false, true]) {
      const theirs = yield* readByKubectl([`--filename=${folder}`, `--recursive=${recursive}`])
      expect(yield* ManifestFiles.read(folder, { recursive })).toEqual(theirs)
    }
  })

  test("readiness agrees with kubectl rollout status, but for replicas that are extra or not yet available", function* () {
    for (const each of ROLLOUTS)
      expect(yield* rolloutOf(each), JSON.stringify(each.slice(1))).toEqual({ ours: each[3], theirs: each[3] })
    for (const each of STRICTER) expect(yield* rolloutOf(each)).toEqual({ ours: "InProgress", theirs: "Ready" })
  })

  test("a wait ends where kubectl wait does", function* () {
    const client = yield* Client
    const now = "2026-01-01T00:00:00Z"
    const complete = ["SuccessCriteriaMet", "Complete"].map((type) => ({ type, status: "True" }))
    const claim = { accessModes: ["ReadWriteOnce"], resources: { requests: { storage: "1Gi" } } }
    for (const [resource, spec, status, condition] of [
      [Kinds.Pod, podSpec, { phase: "Running", ...conditions("Ready") }, "condition=Ready"],
      [
        Kinds.Job,
        { template: { spec: { ...podSpec, restartPolicy: "Never" } } },
        { startTime: now, completionTime: now, conditions: complete },
        "condition=Complete",
      ],
      [Kinds.PersistentVolumeClaim, claim, { phase: "Bound" }, "jsonpath={.status.phase}=Bound"],
    ]) {
      const object = yield* withStatus(resource, spec, {})
      const theirs = kubectl(["wait", "--timeout=0", `--for=${condition}`, pathOf(resource, object)])
      expect([(yield* theirs).status, Wait.readiness(resource, object).state]).toEqual([1, "InProgress"])
      const finish = client.patch(resource, object, { type: "merge", body: { status } }, { subresource: "status" })
      const [ours, written] = yield* Effect.all([Wait.ready(resource, object), Effect.delay(finish, 100)], {
        concurrency: 2,
      })
      expect(ours).toEqual(written)
      expect((yield* theirs).status).toBe(0)
    }
  })

  test("an object of a version that its definition has just gained is applied", function* () {
    const first = definition("Grown")
    yield* Manifests.apply([first, custom("Grown", "a")])
    const versions = [...first.spec.versions, { ...first.spec.versions[0], name: "v2", storage: false }]
    const later = [
      { ...custom("Grown", "b"), apiVersion: "example.com/v2" },
      { ...first, spec: { ...first.spec, versions } },
    ]
    expect((yield* Manifests.apply(later))[1].apiVersion).toBe("example.com/v2")
  })

  test("a definition whose names are taken fails its objects, and is NotReady", function* () {
    const rival = definition("Rival")
    rival.spec.names.singular = "original"
    yield* Wait.allReady(yield* Manifests.apply([definition("Original")]))
    const { failures, applied } = yield* Effect.flip(Manifests.apply([rival, custom("Rival", "a"), configMap("after")]))
    expect(failures).toMatchObject([{ error: { _tag: "NotServed", reason: "NamesNotAccepted" } }])
    expect(yield* Effect.flip(Wait.allReady(applied))).toMatchObject({ _tag: "NotReady", reason: "SingularConflict" })
  })

  test("applying needs no right to read, and a forbidden namespace is named", function* () {
    const rbac = yield* Manifests.parse(`
      {apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: deployer}, rules: [
        {apiGroups: [apiextensions.k8s.io, example.com], resources: ["*"], verbs: [create, patch]}]}
      {apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRoleBinding, metadata: {name: deployer},
        roleRef: {kind: ClusterRole, name: deployer}, subjects: [{kind: User, name: deployer}]}`)
    yield* Manifests.apply(rbac)
    const can = kubectl(["auth", "can-i", "--as=deployer", "patch", "customresourcedefinitions"])
    yield* until(
      "the role takes effect",
      Effect.map(can, ({ status }) => status === 0),
    )
    const impersonating = {
      name: "impersonating",
      aroundRequest: (request, next) =>
        next({ ...request, headers: { ...request.headers, "impersonate-user": "deployer" } }),
    }
    const objects = [
      configMap("a", { metadata: { namespace: "kube-system" } }),
      custom("Blind", "a"),
      definition("Blind"),
    ]
    const error = yield* Effect.flip(Effect.provide(Manifests.apply(objects), Kube.layer({ plugins: [impersonating] })))
    expect(error.failures).toMatchObject([{ error: { _tag: "Forbidden", operation: { namespace: "kube-system" } } }])
    expect(error.applied).toHaveLength(2)
  })
})
