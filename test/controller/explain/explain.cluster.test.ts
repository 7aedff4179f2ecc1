import { expect, layer } from "@effect/vitest"
import { Effect } from "effect"
import { Child, Controller, Informer, Kinds } from "effect-kube"
import { observed, onRealServer, realServer } from "../../support/realServer.js"
import { until } from "../../support/until.js"

const { ConfigMap, Deployment } = Kinds
const Server = Child.make("server", Deployment)

const deploymentOf = (name, image, rest) => ({
  metadata: { name },
  spec: {
    selector: { matchLabels: { name } },
    template: { metadata: { labels: { name } }, spec: { containers: [{ name: "app", image }] } },
    ...rest,
  },
})

/** Starts a controller of one ConfigMap, whose child is a Deployment. Gives the Effect that explains that key. */
const control = (client, name, manifestOf) =>
  Effect.gen(function* () {
    yield* client.create(ConfigMap, { metadata: { name }, data: { image: "app:0" } })
    const owners = Informer.make(ConfigMap, { fields: { "metadata.name": name } })
    const reconcile = (owner) => Child.apply(Server, manifestOf(owner))
    yield* Effect.forkScoped(Controller.run({ name, for: owners, children: [Server], reconcile, gracePeriod: 0 }))
    return Controller.explain(name, { name })
  })

const warningOf = (explain) => Effect.map(explain, ({ warnings }) => warnings[0])

layer(realServer({ controllerManager: true }), onRealServer)("explanations on a real server", (it) => {
  const test = (name, body) => it.effect(name, () => observed(body), { concurrent: true })

  test("a rival for a container's image is named, among the writes of the Deployment's controller", function* ({
    client,
    log,
  }) {
    const name = "contested"
    const explain = yield* control(client, name, () => deploymentOf(name, "app:ours"))
    const isOurs = Effect.map(
      client.get(Deployment, { name }),
      ({ spec }) => spec.template.spec.containers[0].image === "app:ours",
    )
    const body = { spec: { template: { spec: { containers: [{ name: "app", image: "app:theirs" }] } } } }
    const round = Effect.zipRight(
      until("the controller has the image", isOurs),
      client.patch(Deployment, { name }, { type: "strategic", body }, { fieldManager: "image-updater" }),
    )
    const path = "spec.template.spec.containers[0].image"
    expect(yield* until("it warns", Effect.zipRight(round, warningOf(explain)))).toMatchObject({
      type: "fight",
      key: `default/${name}`,
      object: { resource: "deployments.apps" },
      path,
      rival: "image-updater",
    })
    expect(log.filter((line) => line.startsWith("WARN"))).toEqual([
      expect.stringContaining(`image-updater keep taking ${path}`),
    ])
  })

  test("a key that changes its Deployment in each run, and is woken by its status, is a loop", function* ({ client }) {
    const name = "restless"
    let runs = 0
    const explain = yield* control(client, name, () =>
      deploymentOf(name, "app", { progressDeadlineSeconds: 600 + runs++ }),
    )
    expect(yield* until("it warns", warningOf(explain))).toMatchObject({
      type: "loop",
      path: "spec.progressDeadlineSeconds",
    })
  })

  test("rollouts warn of nothing", function* ({ client }) {
    const name = "rolling"
    const explain = yield* control(client, name, ({ data }) => deploymentOf(name, data.image))
    for (let release = 1; release <= 8; release++) {
      const image = `app:${release}`
      yield* client.patch(ConfigMap, { name }, { type: "merge", body: { data: { image } } })
      const isObserved = ({ metadata, spec, status }) =>
        spec.template.spec.containers[0].image === image && status?.observedGeneration === metadata.generation
      yield* until("the release is observed", Effect.map(client.get(Deployment, { name }), isObserved))
    }
    const { runs, warnings } = yield* explain
    expect(runs.flatMap(({ causes }) => causes.map(({ manager }) => manager))).toContain("kube-controller-manager")
    expect(warnings).toEqual([])
  })
})
