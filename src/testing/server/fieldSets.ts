import { isRecord, type JsonRecord, sameJson } from "../../internal/json.js"
import { type Document, isEmpty, mapFields, recordOf } from "./document.js"
import { itemKey, type Shape } from "./shapes.js"

/** The steps of a `FieldsV1` tree, such as `f:spec`, each after a separator. */
export type Path = string

const SEPARATOR = "\0"

/** A part of an object that a manager can own. */
interface Part {
  /** `undefined` for a map or list whose members are parts of their own. */
  readonly leaf: unknown
  /** Whether applying it is owning it. A structure is otherwise owned only through its members. */
  readonly applied: boolean
  /** Whether adding it in an update is owning it. */
  readonly added: boolean
}

export type Parts = ReadonlyMap<Path, Part>

const collect = (parts: Map<Path, Part>, path: Path, value: unknown, shape: Shape, item: boolean): void => {
  if (Array.isArray(value) && shape.keys !== undefined && !item) {
    parts.set(path, { leaf: undefined, applied: false, added: true })
    for (const member of value) collect(parts, path + SEPARATOR + itemKey(shape, member), member, shape, true)
  } else if (isRecord(value) && !shape.atomic) {
    parts.set(path, { leaf: undefined, applied: item || shape.unnamed || isEmpty(value), added: !shape.given })
    for (const key of Object.keys(value)) {
      collect(parts, `${path}${SEPARATOR}f:${key}`, value[key], shape.field(key), false)
    }
  } else if (value !== undefined) parts.set(path, { leaf: value, applied: true, added: true })
}

/** Everything that can be owned, which leaves out an object's identity and what the server keeps for itself. */
export const partsOf = (object: Document | undefined, shape: Shape): Parts => {
  const parts = new Map<Path, Part>()
  if (object === undefined) return parts
  const { generateName, labels, annotations, finalizers, ownerReferences } = object.metadata
  const metadata = { generateName, labels, annotations, finalizers, ownerReferences }
  collect(parts, "", { ...object, kind: undefined, apiVersion: undefined, metadata }, shape, false)
  parts.delete("")
  parts.delete(`${SEPARATOR}f:metadata`)
  return parts
}

/** What is new or different in `after`. */
export const changedParts = (before: Parts, after: Parts): ReadonlySet<Path> => {
  const changed = new Set<Path>()
  for (const [path, { leaf, added }] of after) {
    const old = before.get(path)
    if (old === undefined ? added : !sameJson(old.leaf, leaf)) changed.add(path)
  }
  return changed
}

/** The paths, and every named field on the way to one. */
export const withParents = (paths: Iterable<Path>): ReadonlySet<Path> => {
  const all = new Set<Path>()
  for (const path of paths) {
    let parent = ""
    for (const step of path.split(SEPARATOR).slice(1)) {
      parent += SEPARATOR + step
      if (step.startsWith("f:")) all.add(parent)
    }
    all.add(path)
  }
  return all
}

export const without = (value: unknown, shape: Shape, drops: (path: Path) => boolean, path: Path = ""): unknown => {
  const keep = (member: unknown, memberShape: Shape, step: string): unknown => {
    const memberPath = path + SEPARATOR + step
    return drops(memberPath) ? undefined : without(member, memberShape, drops, memberPath)
  }
  if (Array.isArray(value) && shape.keys !== undefined) {
    return value.map((item) => keep(item, shape, itemKey(shape, item))).filter((item) => item !== undefined)
  }
  if (!isRecord(value) || shape.atomic) return value
  return mapFields(value, (member, key) => keep(member, shape.field(key), `f:${key}`))
}

export const isUnder = (path: Path, field: string): boolean =>
  `${path}${SEPARATOR}`.startsWith(`${SEPARATOR}f:${field}${SEPARATOR}`)

export const fromFieldsV1 = (tree: unknown, path: Path = ""): ReadonlyArray<Path> => {
  const steps = Object.entries(recordOf(tree))
  if (steps.length === 0) return path === "" ? [] : [path]
  return steps.flatMap(([step, below]) => (step === "." ? [path] : fromFieldsV1(below, path + SEPARATOR + step)))
}

export const toFieldsV1 = (paths: ReadonlySet<Path>): JsonRecord => {
  const root: JsonRecord = {}
  for (const path of [...paths].sort()) {
    let node = root
    let parent = ""
    for (const step of path.split(SEPARATOR).slice(1)) {
      if (paths.has(parent)) node["."] = {}
      const known = Object.hasOwn(node, step) ? node[step] : undefined
      const child = isRecord(known) ? known : {}
      node[step] = child
      node = child
      parent += SEPARATOR + step
    }
  }
  return root
}

/** A path as a conflict names it, such as `.spec.containers[name="web"].image`. */
export const describePath = (path: Path): string =>
  path
    .split(SEPARATOR)
    .slice(1)
    .map((step) => {
      const text = step.slice(2)
      if (step.startsWith("f:")) return `.${text}`
      if (step.startsWith("v:")) return `[=${text}]`
      const keys = Object.entries(recordOf(JSON.parse(text)))
      return `[${keys.map(([key, value]) => `${key}=${JSON.stringify(value)}`).join(",")}]`
    })
    .join("")
