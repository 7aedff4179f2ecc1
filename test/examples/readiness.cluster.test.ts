import { expect, layer } from "@effect/vitest"
import { Effect, Layer, Logger, LogLevel } from "effect"
import { Client, Conditions, Crd, Informer, Kinds, Kube, Wait } from "effect-kube"
import { ControlPlane } from "effect-kube/control-plane"
import * as starter from "../../docs/examples/starter/controller.js"
import { Website as StarterWebsite } from "../../docs/examples/starter/resource.js"
import { controller, recorder } from "../../docs/examples/website/operator.js"
import { Website } from "../../docs/examples/website/Website.js"
import { until } from "../support/until.js"

const Live = Kube.layer().pipe(
  Layer.provideMerge(ControlPlane.layer({ controllerManager: true })),
  Layer.merge(Logger.minimumLogLevel(LogLevel.Warning)),
)

const OPERATORS = [
  ["starter", StarterWebsite, starter.controller],
  ["website", Website, Effect.provide(controller("website"), recorder)],
]

layer(Live, { excludeTestServices: true, timeout: "120 seconds" })("with a real Deployment controller", (it) => {
  for (const [namespace, resource, operator] of OPERATORS) {
    it.scoped(`the ${namespace} example is not Ready for an image whose Pod never starts, and is once mended`, () =>
      Effect.gen(function* () {
        const client = yield* Client
        const ref = { namespace, name: "blog" }
        const readyOf = (site) => Conditions.get(site, "Ready")
        const untilReady = (test) => Wait.until(resource, ref, (site) => test(readyOf(site) ?? {}))
        const setImage = (image) => client.patch(resource, ref, { type: "merge", body: { spec: { image } } })
        const podWith = (image) =>
          until(
            `there is a Pod of ${image}`,
            Effect.map(client.list(Kinds.Pod, { namespace }), ({ items }) =>
              items.find(({ spec }) => spec.containers[0].image === image),
            ),
          )
        // There is no kubelet, so the test reports a Pod as ready.
        const status = { phase: "Running", conditions: [{ type: "Ready", status: "True" }] }
        const start = (image) =>
          Effect.flatMap(podWith(image), (pod) =>
            client.patch(Kinds.Pod, pod, { type: "merge", body: { status } }, { subresource: "status" }),
          )

        yield* Crd.install(resource)
        yield* client.create(Kinds.Namespace, { metadata: { name: namespace } })
        yield* Effect.forkScoped(operator)
        yield* client.create(resource, { metadata: ref, spec: { image: "nginx:1" } })
        yield* start("nginx:1")
        yield* untilReady(({ status }) => status === "True")

        const reported = []
        const sites = yield* Informer.make(resource, { namespace })
        yield* Informer.listen(sites, ({ object }) => reported.push(readyOf(object)))
        yield* setImage("nginx:missing")
        yield* untilReady(({ observedGeneration }) => observedGeneration === 2)
        yield* Wait.until(Kinds.Deployment, ref, ({ status }) => status.replicas === 2 && status.readyReplicas === 1)
        yield* Effect.sleep("500 millis")
        const forMissing = reported.filter(({ observedGeneration }) => observedGeneration === 2)
        expect(new Set(forMissing.map(({ status }) => status))).toEqual(new Set(["False"]))

        yield* setImage("nginx:2")
        yield* start("nginx:2")
        yield* untilReady(({ status, observedGeneration }) => status === "True" && observedGeneration === 3)
        yield* client.delete(resource, ref)
        yield* Wait.deleted(resource, ref)
      }),
    )
  }
})
