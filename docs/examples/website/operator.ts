import * as Effect from "effect/Effect"
import { Child, Controller, EventRecorder, Informer, Kinds, LeaderElection } from "effect-kube"
import { deploymentFor, serviceFor } from "./manifests.js"
import { Website } from "./Website.js"

const Deployment = Child.make("deployment", Kinds.Deployment)
const Service = Child.make("service", Kinds.Service)

const reconcile = (site: Website) =>
  Effect.gen(function* () {
    yield* Child.apply(Deployment, deploymentFor(site))
    yield* Child.apply(Service, serviceFor(site))
    yield* Child.ready(Deployment)
  })

// The garbage collector removes the children. This is the place for what lives outside the cluster, such as DNS.
const cleanup = (site: Website) => EventRecorder.record(site, { reason: "TakenDown", action: "Cleanup" })

/** For the Websites of one namespace, or of all. The children are watched where their owners are. */
export const controller = (namespace?: string) =>
  Controller.run({
    name: "website",
    for: namespace === undefined ? Website : Informer.make(Website, { namespace }),
    children: [Deployment, Service],
    condition: "Ready",
    reconcile,
    cleanup,
  })

export const recorder = EventRecorder.layer({ reporter: "website" })

/** The controller under leader election. */
export const operator = (namespace?: string) =>
  controller(namespace).pipe(LeaderElection.run({ name: "website", namespace }), Effect.provide(recorder))
