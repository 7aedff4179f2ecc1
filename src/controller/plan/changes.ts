// From the answers to dry runs to the changes of a plan. Each dry run starts from the stored object, and not from the last.
import * as Either from "effect/Either"
import * as Encoding from "effect/Encoding"
import { at, isRecord, stringAt } from "../../internal/json.js"
import { formatPath, valueAt } from "../../internal/jsonPaths.js"
import { changedFields } from "../../model/changedPaths.js"
import { keyOf, type Live } from "../../model/object.js"
import type { Id } from "../../model/Resource.js"
import { resourceName } from "../../model/resources.js"
import { isSecret } from "../../writes/secrets.js"
import { SERVER_KEPT, without } from "../own/matcher.js"
import { STAMP } from "../own/stamp.js"
import type { PlannedChange, PlannedField } from "./result.js"

const HIDDEN = "<hidden>"
/** Shorter values of Secrets would turn up inside ordinary words. */
const SHORTEST_SECRET = 4

/** What one write would have done. A new object has no `old`, and a deleted one no `now`. */
export interface Outcome {
  readonly resource: Id
  readonly old: Live | undefined
  readonly now: Live | undefined
}

/** An object without what the server and the own-write annotation change by themselves. */
const contentOf = (object: Live | undefined): unknown => {
  // By type, since each dry run puts its condition into the stored list, and so two may have the same position.
  const conditions = at(object, "status", "conditions")
  const byType = Array.isArray(conditions) && Object.fromEntries(conditions.map((one) => [at(one, "type"), one]))
  const status = byType ? { ...without(at(object, "status"), []), conditions: byType } : at(object, "status")
  const annotations = without(object?.metadata.annotations, [STAMP])
  const metadata = { ...without(object?.metadata, SERVER_KEPT), labels: object?.metadata.labels ?? {}, annotations }
  return { ...without(object, ["apiVersion", "kind"]), metadata, status }
}

const fieldsBetween = (old: Live | undefined, now: Live): Array<PlannedField> => {
  const [before, after] = [contentOf(old), contentOf(now)]
  const fields = changedFields(before, after, Number.POSITIVE_INFINITY)
  return fields.map((path) => ({ path: formatPath(path), old: valueAt(before, path), new: valueAt(after, path) }))
}

/** Whether the controller of a workload replaces its Pods after these changes, and how many. */
const rolledPodsOf = ({ resource, old, now }: Outcome, fields: ReadonlyArray<PlannedField>): number | undefined => {
  const isWorkload = resource.group === "apps" && /^(?:Deployment|StatefulSet|DaemonSet)$/.test(resource.kind)
  if (!isWorkload || old === undefined || !fields.some(({ path }) => path.startsWith("spec.template"))) return undefined
  if (at(now, "spec", "paused") || stringAt(now, "spec", "updateStrategy", "type") === "OnDelete") return undefined
  const pods = Number(at(old, "status", "desiredNumberScheduled") ?? at(old, "spec", "replicas") ?? 1)
  return Math.max(0, pods - Number(at(now, "spec", "updateStrategy", "rollingUpdate", "partition") ?? 0))
}

const decoded = (base64: string): string => Either.getOrElse(Encoding.decodeBase64String(base64), () => "")

/** A Secret's values as they are stored, as they are meant, and as JSON and URLs escape them. */
const valuesIn = (secret: unknown): Array<string> =>
  [at(secret, "data"), at(secret, "stringData")]
    .flatMap((data) => (isRecord(data) ? Object.values(data) : []))
    .filter((value) => typeof value === "string")
    .flatMap((value) => [value, decoded(value)])
    // A file is often indented where it is put into another.
    .flatMap((value) => [value.trim(), ...value.split("\n").map((line) => line.trim())])
    .flatMap((value) => [
      value,
      JSON.stringify(value).slice(1, -1),
      Either.getOrElse(
        Either.try(() => encodeURIComponent(value)),
        () => "",
      ),
    ])

/** Gives the function that hides each text which holds a value of these Secrets, as in a ConfigMap or an `env`. */
const hiding = (secrets: ReadonlyArray<unknown>): ((value: unknown) => unknown) => {
  const values = [...new Set(secrets.flatMap(valuesIn))].filter(({ length }) => length >= SHORTEST_SECRET)
  const hide = (value: unknown): unknown => {
    if (typeof value === "string") {
      // Such as the credentials of a header for basic authentication.
      const texts = [value, ...(value.match(/[A-Za-z0-9+/]{8,}={0,2}/g) ?? []).map(decoded)]
      return values.some((secret) => texts.some((text) => text.includes(secret))) ? HIDDEN : value
    }
    if (Array.isArray(value)) return value.map(hide)
    return isRecord(value) ? Object.fromEntries(Object.entries(value).map(([key, one]) => [key, hide(one)])) : value
  }
  return hide
}

/** An annotation of a Secret may hold a copy of it. */
const isPrivate = (resource: Id, path: string): boolean =>
  isSecret(resource) && /^(?:data|metadata\.annotations)/.test(path)

/** The changes that the writes of one run make together. `secrets` are those that the run was given. */
export const changesOf = (outcomes: ReadonlyArray<Outcome>, secrets: ReadonlyArray<unknown>): Array<PlannedChange> => {
  const written = outcomes.flatMap(({ resource, old, now }) => (isSecret(resource) ? [old, now] : []))
  const hide = hiding([...secrets, ...written])
  return outcomes.flatMap((outcome): Array<PlannedChange> => {
    const { resource, old, now } = outcome
    const object = now ?? old
    const fields = (now ? fieldsBetween(old, now) : []).map((field): PlannedField => {
      // A text that held a Secret's last value says as much as one that holds its next.
      const isHidden = isPrivate(resource, field.path) || hide(field.new) === HIDDEN
      const show = (value: unknown): unknown => (isHidden && value !== undefined ? HIDDEN : hide(value))
      return { path: field.path, old: show(field.old), new: show(field.new) }
    })
    const verb = now === undefined ? "delete" : old === undefined ? "create" : "update"
    if (object === undefined || (verb === "update" && fields.length === 0)) return []
    const rolledPods = rolledPodsOf(outcome, fields)
    const named = { resource: resourceName(resource), kind: resource.kind, key: keyOf(object) }
    return [{ verb, ...named, paths: fields.map(({ path }) => path), fields, ...(rolledPods && { rolledPods }) }]
  })
}

/** One change for each object, or two if it is deleted and made again. A later write of a field replaces an earlier one. */
export const mergeChanges = (changes: ReadonlyArray<PlannedChange>): Array<PlannedChange> => {
  const merged = new Map<string, PlannedChange>()
  for (const change of changes) {
    const id = `${change.resource} ${change.key}`
    const earlier = merged.get(id)
    if (earlier === undefined || change.verb === "delete") merged.set(id, change)
    // The dry run of the later write still found the object, so it cannot say what the new one would hold.
    else if (earlier.verb === "delete") merged.set(`${id} again`, { ...earlier, verb: "create" })
    else {
      const byPath = new Map([...earlier.fields, ...change.fields].map((field) => [field.path, field]))
      merged.set(id, { ...earlier, ...change, paths: [...byPath.keys()], fields: [...byPath.values()] })
    }
  }
  return [...merged].sort(([one], [other]) => (one < other ? -1 : 1)).map(([, change]) => change)
}
