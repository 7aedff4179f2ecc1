import { at, sameJson } from "../../src/internal/json.js"
import { childDataOf, READY, type WidgetSpec } from "./job.js"

/** The `resourceVersion` of each object, by key. */
export type Versions = Readonly<Record<string, unknown>>

const keyOf = (object: unknown): string => `${at(object, "metadata", "namespace")}/${at(object, "metadata", "name")}`

export const versionsOf = (objects: ReadonlyArray<unknown>): Versions =>
  Object.fromEntries(objects.map((object) => [keyOf(object), at(object, "metadata", "resourceVersion")]))

/** Throws unless a cache holds exactly the versions that the server lists. */
export const verifyCache = (name: string, cached: Versions, listed: Versions): void => {
  for (const key of Object.keys({ ...listed, ...cached })) {
    if (cached[key] === listed[key]) continue
    const [held, wanted] = [cached[key] ?? "nothing", listed[key] ?? "nothing"]
    throw new Error(`the cache of ${name} is stale: it has ${held} for ${key}, and the server has ${wanted}`)
  }
}

export const verifyUpdates = (name: string, delivered: number, expected: number): void => {
  if (delivered !== expected) throw new Error(`${name} was told of ${delivered} updates, and not ${expected}`)
}

export const isReady = (widget: unknown): boolean => {
  const conditions = at(widget, "status", "conditions")
  return Array.isArray(conditions) && conditions.some((one) => one.type === READY.type && one.status === READY.status)
}

/** Throws unless every Widget has its condition, and controls two children with the right data. */
export const verifyWidgets = (
  name: string,
  { widgets, configMaps, secrets }: Record<"widgets" | "configMaps" | "secrets", ReadonlyArray<unknown>>,
  spec: WidgetSpec,
): void => {
  const data = childDataOf(spec)
  for (const [kind, children, wanted] of [
    ["ConfigMap", configMaps, data.configMap],
    ["Secret", secrets, data.secret],
  ] as const) {
    const byKey = new Map(children.map((child) => [keyOf(child), child]))
    for (const widget of widgets) {
      const child = byKey.get(keyOf(widget))
      const owners = at(child, "metadata", "ownerReferences")
      const owned = Array.isArray(owners) && owners[0]?.controller && owners[0].uid === at(widget, "metadata", "uid")
      if (!owned || !sameJson(at(child, "data"), wanted))
        throw new Error(`${name} left ${keyOf(widget)} without its ${kind}`)
    }
  }
  const unready = widgets.find((widget) => !isReady(widget))
  if (unready !== undefined) throw new Error(`${name} left ${keyOf(unready)} without its condition`)
}
