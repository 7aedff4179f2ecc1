import { Effect } from "effect"
import { Child, Controller, Kinds } from "effect-kube"
import { Website } from "./resource.js"

const OwnedDeployment = Child.make("deployment", Kinds.Deployment)

const deploymentFor = ({ metadata: { name, uid }, spec: { image, replicas } }: Website): Kinds.Deployment => {
  const labels = { "example.com/website": uid }
  const template = { metadata: { labels }, spec: { containers: [{ name: "main", image }] } }
  return { metadata: { name, labels }, spec: { replicas, selector: { matchLabels: labels }, template } }
}

export const controller = Controller.run({
  name: "website",
  for: Website,
  children: [OwnedDeployment],
  condition: "Ready",
  reconcile: (object) =>
    Effect.gen(function* () {
      yield* Child.apply(OwnedDeployment, deploymentFor(object))
      yield* Child.ready(OwnedDeployment)
    }),
})
