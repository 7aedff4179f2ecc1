import * as Standalone from "@effect/schema/Schema"
import { Schema } from "effect"
import { CustomResource } from "effect-kube"
import { CustomResource as StandaloneResource } from "effect-kube/effect-schema"

const library = (name, group, S, C) => ({
  name,
  S,
  C,
  declare: (options) => C.make({ group, version: "v1", kind: "Widget", plural: "widgets", ...options }),
})

/** Both Schema libraries, each with its own `CustomResource` and an API group of its own. */
export const libraries = [
  library("effect/Schema", "core.example.com", Schema, CustomResource),
  library("@effect/schema", "standalone.example.com", Standalone, StandaloneResource),
]
