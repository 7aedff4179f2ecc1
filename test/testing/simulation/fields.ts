import { Effect } from "effect"
import { asRead } from "../../../src/testing/server/defaults.js"
import { CurrentWorld } from "../../../src/testing/simulation/world.js"
import { NEW_DEFAULTS } from "./definition.js"
import { WEBHOOK_SIZES } from "./webhook.js"

/**
 * Checks on the server that no field changes which its writer did not mean to change: neither its value, to the last
 * digit, nor who manages it. A write under another controller's name shows too, since that one meant other fields.
 */

const STAMP = "metadata.annotations.effect-kube/previous"
const condition = (type) => ({ Widget: [`status.conditions.${type}`] })

/** By controller or rival, and by kind: the fields that it means to write, each with all that is below it. */
const MEANT = {
  widget: {
    Widget: [
      STAMP,
      "metadata.labels.size",
      "metadata.annotations.size",
      "metadata.finalizers.effect-kube/widget",
      "status.conditions.Ready",
    ],
    ConfigMap: [STAMP, "metadata.ownerReferences", "data.size", "data.colour"],
  },
  painter: {
    Widget: [STAMP, "metadata.annotations.painted", "spec.driesAt"],
    ConfigMap: [STAMP, "metadata.ownerReferences", "data.for"],
  },
  auditor: condition("Audited"),
  prober: condition("Probed"),
}

const SERVER_KEPT = /^metadata\.(resourceVersion|generation|managedFields)$/

const isTree = (value) => typeof value === "object" && value !== null

/** A list's items go by what identifies them, so that one which only moves has not changed. */
const membersOf = (value) => {
  if (!Array.isArray(value)) return value ?? {}
  return Object.fromEntries(value.map((item, at) => [typeof item === "string" ? item : (item.type ?? at), item]))
}

/** The paths of the leaves that differ. */
const differences = (before, after, path = "") => {
  if (before === after || SERVER_KEPT.test(path)) return []
  if (![before, after].every((value) => value === undefined || isTree(value))) return [path]
  const [old, current] = [membersOf(before), membersOf(after)]
  return Object.keys({ ...old, ...current }).flatMap((key) =>
    differences(old[key], current[key], path ? `${path}.${key}` : key),
  )
}

const stepOf = (step) => {
  if (step.startsWith("f:")) return step.slice(2)
  const key = JSON.parse(step.slice(2))
  return key.type ?? key.uid ?? key
}

const pathsIn = (tree, path) =>
  Object.entries(tree).flatMap(([step, below]) => {
    if (step === ".") return [path]
    const here = path ? `${path}.${stepOf(step)}` : stepOf(step)
    return Object.keys(below).length === 0 ? [here] : pathsIn(below, here)
  })

const ownership = ({ metadata }) =>
  new Set(metadata.managedFields?.flatMap(({ manager, fieldsV1 }) => pathsIn(fieldsV1).map((at) => `${manager} ${at}`)))

const isWithin = (path, parent) => path === parent || path.startsWith(`${parent}.`)

/** Says what a write did that it was not meant to, if anything. */
const excess = (fields, writer, before, after) => {
  const meant = (path) => fields.some((field) => isWithin(path, field))
  const byWebhook = (path) => path === "spec.size" && after.spec.size > WEBHOOK_SIZES
  const changed = differences(before, after).find((path) => !meant(path) && !byWebhook(path))
  if (changed) return `changed ${changed}`

  const [had, has] = [ownership(before), ownership(after)]
  for (const entry of [...had, ...has]) {
    if (had.has(entry) === has.has(entry)) continue
    const [manager, path] = entry.split(" ")
    const related = meant(path) || fields.some((field) => isWithin(field, path))
    if (related && (had.has(entry) || manager === writer)) continue
    return had.has(entry) ? `took ${path} from ${manager}` : `gave ${path} to ${manager}`
  }
}

const hasNewDefaults = ({ served, object }) =>
  served.kind === "CustomResourceDefinition" &&
  "warranty" in object.spec.versions[0].schema.openAPIV3Schema.properties.spec.properties

/** The upgrade's defaults that a write stores, though the server no longer fills them in. */
const undoneDefaults = (before, after) =>
  Object.entries(NEW_DEFAULTS)
    .filter(([name, schema]) => before.spec?.[name] === undefined && after.spec?.[name] === schema.default)
    .map(([name]) => `spec.${name}`)

export const guardFields = Effect.map(CurrentWorld, ({ wire, journal }) => {
  const judged = new WeakSet()
  let upgradedAt = 0
  wire.listeners.push(({ key, before, after, version }, request) => {
    if (after && hasNewDefaults(after)) upgradedAt = version
    // Any further commit of one request is the garbage collector's.
    if (judged.has(request)) return
    judged.add(request)
    const { client, query } = request
    if (!before || !after || !["Widget", "ConfigMap"].includes(after.served.kind)) return
    if (!client.startsWith("replica") && !(client in MEANT)) return
    const fields = (MEANT[client] ?? MEANT[query.fieldManager])?.[after.served.kind] ?? []
    const read = asRead(after.served, before.object)
    // The server has served this very version with those defaults, before a restore undid the upgrade.
    const wasServed = wire.server.storage.parse(read.metadata.resourceVersion) < upgradedAt
    const sentBack = wasServed ? undoneDefaults(read, after.object) : []
    if (sentBack.length > 0) journal.note(client, `sends back a default that a restore has undone: ${sentBack}`)
    const what = excess([...fields, ...sentBack], query.fieldManager, read, after.object)
    const subject = `${client}, as ${query.fieldManager}, ${what} in ${after.served.kind} ${key}`
    if (what) journal.violate("only what was meant changes", subject)
  })
})
