import { CustomResource } from "effect-kube"
import * as Schema from "./compat/Schema.js"

const declare = (options) =>
  CustomResource.make({ group: "core.example.com", version: "v1", kind: "Widget", plural: "widgets", ...options })

export const libraries = [{ name: "effect/Schema", S: Schema, C: CustomResource, declare }]
