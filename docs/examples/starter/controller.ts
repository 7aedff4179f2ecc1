import { Effect, Layer } from "effect"
import { Client, Conditions, Controller, Informer, Kinds, Wait } from "effect-kube"
import { Website } from "./resource.js"

const LABEL = "example.com/website"

class WebsiteInformer extends Informer.Tag<WebsiteInformer>()("WebsiteInformer", Website) {}
class OwnedDeployments extends Informer.Tag<OwnedDeployments>()("OwnedDeployments", Kinds.Deployment, {
  labels: LABEL,
}) {}

const deploymentFor = ({ metadata: { name, uid }, spec: { image, replicas } }: Website): Kinds.Deployment => {
  const labels = { [LABEL]: uid }
  const template = { metadata: { labels }, spec: { containers: [{ name: "main", image }] } }
  return { metadata: { name, labels }, spec: { replicas, selector: { matchLabels: labels }, template } }
}

const reconcile = (object: Website) =>
  Effect.gen(function* () {
    const client = yield* Client
    const deployment = yield* client.apply(Kinds.Deployment, deploymentFor(object), { owner: object })
    const { state, reason, message } = Wait.readiness(Kinds.Deployment, deployment)
    yield* Conditions.set(Website, object, {
      type: "Ready",
      status: state === "Ready" ? "True" : "False",
      reason,
      message: `Deployment ${object.metadata.name}: ${message}`,
    })
  })

export const informers = Layer.merge(WebsiteInformer.layer, OwnedDeployments.layer)
export const controller = Controller.run({ name: "website", for: WebsiteInformer, owns: [OwnedDeployments], reconcile })
