import type { Deploy } from "effect-kube"
import { controller } from "./controller.js"
import { Website } from "./resource.js"

export default {
  name: "website",
  image: "website:dev",
  definitions: [Website],
  permissions: { controllers: [controller], leads: "website" },
} satisfies Deploy.Options
