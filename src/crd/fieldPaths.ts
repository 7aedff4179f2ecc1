// Checks the paths of `selectableFields` and `scale` against a structural schema. The server accepts a scale path that
// leads nowhere, and then prunes whatever is written through it.
import * as Either from "effect/Either"
import { own } from "../internal/json.js"
import type { JSONSchemaProps } from "../kinds/types/ApiextensionsV1.js"
import type { InvalidInput } from "../model/KubeError.js"
import type { Definition } from "./declaration.js"
import { refuse } from "./paths.js"

const MAX_SELECTABLE_FIELDS = 8

interface PathRule {
  /** The option that holds the path. */
  readonly field: string
  readonly path: string
  readonly roots: ReadonlyArray<"spec" | "status">
  readonly types: ReadonlyArray<string>
  /** Whether the path may lead into a value that the server stores without a schema. */
  readonly allowUnknown: boolean
}

const checkPath = (schema: JSONSchemaProps, rule: PathRule): Either.Either<void, InvalidInput> => {
  const { field, path, roots, types } = rule
  const quoted = JSON.stringify(path)
  if (!/^(\.[^.[\]\s]+){2,}$/.test(path) || !roots.some((root) => path.startsWith(`.${root}.`))) {
    const starts = roots.map((root) => `".${root}."`).join(" or ")
    return refuse(field, `expected a path that starts with ${starts} and has no brackets, not ${quoted}`)
  }
  let node = schema
  for (const key of path.split(".").slice(1)) {
    const values = typeof node.additionalProperties === "object" ? node.additionalProperties : undefined
    const next = own(node.properties, key) ?? values
    if (next === undefined && rule.allowUnknown && node["x-kubernetes-preserve-unknown-fields"]) return Either.void
    if (next === undefined) return refuse(field, `the Schema has no field ${quoted}`)
    node = next
  }
  if (node.type === undefined ? rule.allowUnknown : types.includes(node.type)) return Either.void
  return refuse(field, `${quoted} has type ${node.type ?? "unknown"}, but must have type ${types.join(" or ")}`)
}

export const checkFieldPaths = (
  { selectableFields = [], scale }: Definition,
  schema: JSONSchemaProps,
): Either.Either<void, InvalidInput> =>
  Either.gen(function* () {
    if (selectableFields.length > MAX_SELECTABLE_FIELDS) {
      return yield* refuse("selectableFields", `a version can have at most ${MAX_SELECTABLE_FIELDS}`)
    }
    for (const [index, path] of selectableFields.entries()) {
      const field = `selectableFields[${index}]`
      if (selectableFields.indexOf(path) < index) return yield* refuse(field, `${JSON.stringify(path)} is listed twice`)
      const types = ["string", "integer", "boolean"]
      yield* checkPath(schema, { field, path, roots: ["spec", "status"], types, allowUnknown: false })
    }
    if (scale === undefined) return
    const check = (name: string, path: string, roots: PathRule["roots"], type: string) =>
      checkPath(schema, { field: `scale.${name}`, path, roots, types: [type], allowUnknown: true })
    yield* check("specReplicasPath", scale.specReplicasPath, ["spec"], "integer")
    yield* check("statusReplicasPath", scale.statusReplicasPath, ["status"], "integer")
    if (scale.labelSelectorPath !== undefined) {
      yield* check("labelSelectorPath", scale.labelSelectorPath, ["spec", "status"], "string")
    }
  })
