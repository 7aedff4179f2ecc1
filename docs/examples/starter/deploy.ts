import { type Deploy, Kinds } from "effect-kube"
import { Website } from "./resource.js"

export default {
  name: "website",
  image: "website:dev",
  definitions: [Website],
  permissions: {
    watches: [Website, Kinds.Deployment],
    applies: [{ resource: Kinds.Deployment, owner: Website }],
    setsConditions: [Website],
    leads: "website",
  },
} satisfies Deploy.Options
