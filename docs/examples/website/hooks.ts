import * as Effect from "effect/Effect"
import { Webhook } from "effect-kube/webhook"
import { AllWebsites } from "./versions.js"
import { Website } from "./Website.js"

/** A default that a Schema cannot give, since it depends on another field. */
export const defaults = Webhook.mutate({
  name: "defaults.websites.example.com",
  for: Website,
  operations: ["CREATE"],
  handle: (site) => {
    const { greeting = `Welcome to ${site.metadata.name ?? "this site"}` } = site.spec
    return Effect.succeed({ ...site, spec: { ...site.spec, greeting } })
  },
})

/** Only a changed image is judged, so a Website from before this rule can still be edited. */
export const rules = Webhook.validate({
  name: "rules.websites.example.com",
  for: Website,
  handle: ({ spec }, { oldObject }) =>
    spec.image.endsWith(":latest") && spec.image !== oldObject?.spec.image
      ? Webhook.deny("name a version, not latest", { field: "spec.image" })
      : Effect.void,
})

/** For both `WebhookServer.layer` and the manifests. */
export const webhooks = {
  name: "website",
  hooks: [defaults, rules, Webhook.convert(AllWebsites)],
  service: { name: "website-webhook" },
}
