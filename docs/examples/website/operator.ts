import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { Client, Conditions, Controller, EventRecorder, Informer, Kinds, LeaderElection, Wait } from "effect-kube"
import { deploymentFor, serviceFor } from "./manifests.js"
import { Website } from "./Website.js"

const reconcile = (site: Website) =>
  Effect.gen(function* () {
    const client = yield* Client
    const deployment = yield* client.apply(Kinds.Deployment, deploymentFor(site), { owner: site })
    yield* client.apply(Kinds.Service, serviceFor(site), { owner: site })
    const { state, reason, message } = Wait.readiness(Kinds.Deployment, deployment)
    yield* Conditions.set(Website, site, {
      type: "Ready",
      status: state === "Ready" ? "True" : "False",
      reason,
      message: `Deployment ${site.metadata.name}: ${message}`,
    })
  })

// The garbage collector removes the children. This is the place for what lives outside the cluster, such as DNS.
const cleanup = (site: Website) => EventRecorder.record(site, { reason: "TakenDown", action: "Cleanup" })

const partsFor = (namespace?: string) => {
  class Websites extends Informer.Tag<Websites>()("website/Websites", Website, { namespace }) {}
  class Deployments extends Informer.Tag<Deployments>()("website/Deployments", Kinds.Deployment, { namespace }) {}
  class Services extends Informer.Tag<Services>()("website/Services", Kinds.Service, { namespace }) {}
  const recorder = EventRecorder.layer({ reporter: "website" })

  return {
    run: Controller.run({ name: "website", for: Websites, owns: [Deployments, Services], reconcile, cleanup }),
    layers: Layer.mergeAll(Websites.layer, Deployments.layer, Services.layer, recorder),
  }
}

/** Runs the Websites of one namespace, or of all, with no leader election. */
export const controller = (namespace?: string) => {
  const { run, layers } = partsFor(namespace)
  return Effect.provide(run, layers)
}

/** The same under leader election. The informers are outside it, so a standby's caches are warm. */
export const operator = (namespace?: string) => {
  const { run, layers } = partsFor(namespace)
  return run.pipe(LeaderElection.run({ name: "website", namespace }), Effect.provide(layers))
}
