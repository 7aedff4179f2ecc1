import type { Deploy } from "effect-kube"
import { webhooks } from "./hooks.js"
import { controller } from "./operator.js"
import { AllWebsites } from "./versions.js"
import { Website } from "./Website.js"

export default {
  name: "website",
  image: "example.com/website-operator:1",
  definitions: [AllWebsites],
  webhooks,
  permissions: { controllers: [controller()], recordsEvents: [Website], leads: "website" },
} satisfies Deploy.Options
