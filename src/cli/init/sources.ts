import { STARTER } from "../../edition/effect3/starter.js"
import type { Names } from "./names.js"

const resource = ({ kind, plural, group }: Names): string => `import { ${STARTER.resourceImports} } from "effect"
import { CustomResource } from "effect-kube"

export const ${kind} = CustomResource.make({
  group: "${group}",
  version: "v1",
  kind: "${kind}",
  plural: "${plural}",
  spec: Schema.Struct({
    image: Schema.NonEmptyString,
    replicas: ${STARTER.replicas},
  }),
  status: Schema.Struct({ conditions: CustomResource.Conditions }),
  printerColumns: [{ name: "Ready", type: "string", jsonPath: '.status.conditions[?(@.type=="Ready")].status' }],
})
export type ${kind} = CustomResource.Type<typeof ${kind}>
`

const controller = ({ name, kind, group }: Names): string => `import { Effect } from "effect"
import { Child, Controller, Kinds } from "effect-kube"
import { ${kind} } from "./resource.js"

const OwnedDeployment = Child.make("deployment", Kinds.Deployment)

const deploymentFor = ({ metadata: { name, uid }, spec: { image, replicas } }: ${kind}): Kinds.Deployment => {
  const labels = { "${group}/${kind.toLowerCase()}": uid }
  const template = { metadata: { labels }, spec: { containers: [{ name: "main", image }] } }
  return { metadata: { name, labels }, spec: { replicas, selector: { matchLabels: labels }, template } }
}

export const controller = Controller.run({
  name: "${name}",
  for: ${kind},
  children: [OwnedDeployment],
  condition: "Ready",
  reconcile: (object) =>
    Effect.gen(function* () {
      yield* Child.apply(OwnedDeployment, deploymentFor(object))
      yield* Child.ready(OwnedDeployment)
    }),
})
`

const main = ({ name }: Names): string => `import { NodeRuntime } from "@effect/platform-node"
import { Effect, Layer } from "effect"
import { Kube, LeaderElection } from "effect-kube"
import { HealthServer } from "effect-kube/health-server"
import { Kubeconfig } from "effect-kube/kubeconfig"
import { controller } from "./controller.js"

const { HEALTH_HOST, HEALTH_PORT = "8081", POD_NAME } = process.env

// Only the replica that leads runs the controller. \`runMain\` stops gracefully on SIGTERM.
controller.pipe(
  LeaderElection.run({ name: "${name}", identity: POD_NAME }),
  Effect.provide(HealthServer.layer({ host: HEALTH_HOST, port: Number(HEALTH_PORT) })),
  Effect.provide(Kube.layer().pipe(Layer.provide(Kubeconfig.layer()))),
  NodeRuntime.runMain,
)
`

const PLAN = `import { NodeRuntime } from "@effect/platform-node"
import { Console, Effect, Layer } from "effect"
import { Controller, Kube } from "effect-kube"
import { Kubeconfig } from "effect-kube/kubeconfig"
import { controller } from "./controller.js"

// Every write is a dry run. The exit code is 0 for no change, 2 for some, and 1 for a failure.
Controller.plan(controller).pipe(
  Effect.tap((plan) => Console.log(Controller.formatPlan(plan))),
  Effect.tap((plan) => Effect.sync(() => (process.exitCode = Controller.planExitCode(plan)))),
  Effect.provide(Kube.layer().pipe(Layer.provide(Kubeconfig.layer()))),
  NodeRuntime.runMain,
)
`

const deploy = ({ name, kind }: Names): string => `import type { Deploy } from "effect-kube"
import { controller } from "./controller.js"
import { ${kind} } from "./resource.js"

export default {
  name: "${name}",
  image: "${name}:dev",
  definitions: [${kind}],
  permissions: { controllers: [controller], leads: "${name}" },
} satisfies Deploy.Options
`

const test = ({ name, kind }: Names): string => `import { expect, it } from "@effect/vitest"
import { Effect, Layer } from "effect"
import { Conditions, Crd, Kinds, Kube, LeaderElection } from "effect-kube"
import { TestCluster } from "effect-kube/testing"
import { controller } from "../src/controller.js"
import deploy from "../src/deploy.js"
import { ${kind} } from "../src/resource.js"

// The operator has the role that its manifests give it. No Pod runs in memory, so a Deployment is reported as ready,
// unless its image is missing.
const inMemory = Layer.provideMerge(
  Kube.layer(),
  TestCluster.layer({
    permissions: deploy,
    readyWorkloads: ({ spec }) => !JSON.stringify(spec).includes("nginx:missing"),
  }),
)

${STARTER.scopedTest}("makes a Deployment, and is ready only while that has rolled out", () =>
  Effect.gen(function* () {
    const { admin, asAdmin, settle, start } = yield* TestCluster
    yield* asAdmin(Crd.install(${kind}))
    yield* start(controller.pipe(LeaderElection.run({ name: "${name}" })))
    const ref = { name: "sample" }
    const ready = Effect.map(admin.get(${kind}, ref), (object) => Conditions.get(object, "Ready"))

    // \`settle\` waits until the controller is idle, and fails with the error of a reconcile that fails.
    yield* admin.create(${kind}, { metadata: ref, spec: { image: "nginx", replicas: 2 } })
    yield* settle
    const deployment = yield* admin.get(Kinds.Deployment, ref)
    expect(deployment.spec).toMatchObject({ replicas: 2, template: { spec: { containers: [{ image: "nginx" }] } } })
    expect(yield* ready).toMatchObject({ status: "True" })

    // The Pods of the old image do not count for a new one.
    yield* admin.patch(${kind}, ref, { type: "merge", body: { spec: { image: "nginx:missing" } } })
    yield* settle
    expect(yield* ready).toMatchObject({ status: "False", observedGeneration: 2 })
  }).pipe(Effect.provide(inMemory)),
)
`

/** The operator's code, by path. docs/examples/starter holds `src` as it is with the default names. */
export const sourcesOf = (names: Names): Record<string, string> => ({
  "src/resource.ts": resource(names),
  "src/controller.ts": controller(names),
  "src/main.ts": main(names),
  "src/plan.ts": PLAN,
  "src/deploy.ts": deploy(names),
  "test/controller.test.ts": test(names),
})
