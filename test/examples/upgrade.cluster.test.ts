import { writeFileSync } from "node:fs"
import { expect, it } from "@effect/vitest"
import { Effect } from "effect"
import { Client, Crd, Kinds } from "effect-kube"
import { ControlPlane } from "effect-kube/control-plane"
import { OldWebsite } from "../../docs/examples/website/versions.js"
import { Website } from "../../docs/examples/website/Website.js"
import { STOPPED } from "../edition/effect3/expected.js"
import { kubeconfigOf } from "../support/accounts.js"
import { realServer } from "../support/realServer.js"
import { until } from "../support/until.js"
import { kubectl, launch, output } from "./processes.js"

const EXAMPLE = "docs/examples/website"
const tsx = (args, env) => output(process.execPath, ["--import", "tsx", ...args], env)

/** Gives what kubectl printed, or what it complained of. */
const apply = (text, ...flags) =>
  Effect.gen(function* () {
    const file = `${(yield* ControlPlane).kubeconfig}.yaml`
    writeFileSync(file, text)
    return yield* Effect.catchAllDefect(kubectl(["apply", "-f", file, ...flags]), ({ stderr }) =>
      Effect.succeed(stderr),
    )
  })
const site = (version, name, spec) =>
  JSON.stringify({ apiVersion: `example.com/${version}`, kind: "Website", metadata: { name }, spec })

it.scopedLive("the Website operator takes over an old version, guards both, and outlives the old one", () =>
  Effect.gen(function* () {
    const client = yield* Client
    yield* Crd.install(OldWebsite)
    yield* apply(site("v1alpha1", "before", { image: "nginx:latest", size: 2, greeting: "hi" }), "--server-side")

    yield* apply(yield* tsx(["src/cli/bin.ts", "manifests", `${EXAMPLE}/deploy.ts`]))
    const account = { namespace: "website-system", name: "website" }
    const { child, printed, exited } = yield* launch(`${EXAMPLE}/main.ts`, { KUBECONFIG: yield* kubeconfigOf(account) })
    const reconciled = (name, replicas) =>
      until(
        `${name} has ${replicas} replicas`,
        Effect.map(
          Effect.all([client.get(Website, { name }), client.get(Kinds.Deployment, { name })]),
          ([{ metadata, status }, { spec }]) =>
            status?.conditions[0].observedGeneration === metadata.generation && spec.replicas === replicas,
        ),
      ).pipe(Effect.tapError(() => Effect.logError(printed.join(""))))
    yield* reconciled("before", 2)

    for (const version of ["v1", "v1alpha1"]) {
      expect(yield* apply(site(version, "bad", { image: "nginx:latest" }))).toContain(
        'The Website "bad" is invalid: spec.image: name a version, not latest',
      )
    }
    yield* apply(site("v1alpha1", "after", { image: "nginx:1", size: 3 }))
    yield* reconciled("after", 3)

    const everything = Effect.map(kubectl(["get", "websites.v1.example.com", "-o", "json"]), (text) =>
      JSON.parse(text).items.map(({ metadata: { resourceVersion: _, ...metadata }, ...rest }) => ({
        metadata,
        ...rest,
      })),
    )
    const before = yield* everything
    expect(before.map(({ spec }) => spec)).toEqual([
      { image: "nginx:1", replicas: 3, greeting: "Welcome to after" },
      { image: "nginx:latest", replicas: 2, greeting: "hi" },
    ])
    const { kubeconfig } = yield* ControlPlane
    expect(yield* tsx([`${EXAMPLE}/migrate.ts`], { KUBECONFIG: kubeconfig })).toContain("2 Websites are stored as v1")
    const versions = "jsonpath={.spec.versions[*].name} {.status.storedVersions} {.spec.conversion}"
    expect(yield* kubectl(["get", "crd", "websites.example.com", "-o", versions])).toBe('v1 ["v1"] {"strategy":"None"}')
    expect(yield* everything).toEqual(before)
    yield* apply(site("v1", "before", { image: "nginx:latest", replicas: 4 }), "--server-side")
    yield* reconciled("before", 4)

    child.kill("SIGTERM")
    expect(yield* exited).toBe(STOPPED)
    expect(printed.join("")).not.toMatch(/WARN|ERROR|PRIVATE KEY/)
    expect((yield* client.get(Kinds.Lease, account)).spec.holderIdentity).toBe("")
    expect(yield* everything, "nothing needs the converter").toHaveLength(2)
  }).pipe(Effect.provide(realServer())),
)
