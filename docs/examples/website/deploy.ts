import { type Deploy, Kinds } from "effect-kube"
import { webhooks } from "./hooks.js"
import { AllWebsites } from "./versions.js"
import { Website } from "./Website.js"

export default {
  name: "website",
  image: "example.com/website-operator:1",
  definitions: [AllWebsites],
  webhooks,
  permissions: {
    watches: [Website, Kinds.Deployment, Kinds.Service],
    applies: [Kinds.Deployment, Kinds.Service].map((resource) => ({ resource, owner: Website })),
    setsConditions: [Website],
    finalizes: [Website],
    recordsEvents: [Website],
    leads: "website",
  },
} satisfies Deploy.Options
