import type { Deploy } from "effect-kube"
import { controller } from "./controller.js"
import { Database } from "./resource.js"

export default {
  name: "database",
  image: "example.com/database-operator:1",
  definitions: [Database],
  permissions: { controllers: [controller], leads: "database" },
  container: { env: [{ name: "INVENTORY_URL", value: "http://inventory.example.com" }] },
} satisfies Deploy.Options
