import { immutableJSONPatch, type JSONPatchDocument } from "immutable-json-patch"
import { at, isRecord, type JsonRecord, own, sameJson } from "../../internal/json.js"
import type { Write } from "../../writes/writer.js"
import { managedFieldsOf, SERVER_KEPT, without } from "./matcher.js"

// Is an echo only what we asked for? A mutating webhook can change anything inside our write, and the controller must
// then see that change. Each answer here errs towards delivering the echo. Only updates are checked, since what a
// webhook adds to a new object cannot be told from a default.

/** How a body is to be read. */
interface Reading {
  /** What leaving a field out means: remove it, leave it alone, or remove it if our manager had applied it. */
  readonly omitted: "removes" | "keeps" | "releases"
  /** Whether a list in the body stands for the whole list. */
  readonly replacesLists: boolean
  /** Whether the states are the server's JSON, whose values can be compared with the body's. */
  readonly exact: boolean
}

const DEEPEST = 200

/** The members by which Kubernetes tells the items of its lists apart, most telling first. */
const ITEM_KEYS = ["uid", "mountPath", "name", "type", "key", "ip", "containerPort", "port"]

/** The server stores neither `null` nor, for built-in kinds, an empty map or list. */
const isEmpty = (value: unknown): boolean =>
  value === undefined ||
  value === null ||
  (typeof value === "object" && !(value instanceof Date) && Object.keys(value).length === 0)

const counterpartOf = (item: unknown, others: ReadonlyArray<unknown>): unknown => {
  const key = ITEM_KEYS.find((name) => at(item, name) !== undefined)
  return others.find((other) => (key === undefined ? sameJson(other, item) : at(other, key) === at(item, key)))
}

/** Whether a new value holds all that was sent. Whatever else it holds is taken for defaults. */
const holds = (after: unknown, sent: unknown, reading: Reading, depth: number): boolean => {
  if (isEmpty(sent) || !reading.exact) return true
  if (depth > DEEPEST) return false
  if (Array.isArray(sent)) {
    return (
      Array.isArray(after) &&
      after.length === sent.length &&
      sent.every((item, i) => holds(after[i], item, reading, depth + 1))
    )
  }
  if (!isRecord(sent)) return after === sent
  return Object.keys(sent).every((key) => key.startsWith("$") || holds(at(after, key), sent[key], reading, depth + 1))
}

const listAskedFor = (
  before: ReadonlyArray<unknown>,
  after: ReadonlyArray<unknown>,
  sent: ReadonlyArray<unknown>,
  reading: Reading,
  depth: number,
): boolean => {
  if (reading.replacesLists) {
    const whole: Reading = { ...reading, omitted: "removes" }
    return (
      !sameJson(before, sent) &&
      after.length === sent.length &&
      after.every((item, i) => askedFor(counterpartOf(sent[i], before), item, sent[i], undefined, whole, depth + 1))
    )
  }
  const wasAskedFor = (item: unknown): boolean => {
    const [old, asked] = [counterpartOf(item, before), counterpartOf(item, sent)]
    if (old !== undefined || asked !== undefined) return askedFor(old, item, asked, undefined, reading, depth + 1)
    // An item with no key of its own can only be told by what it holds.
    return sent.some((other) => holds(item, other, reading, depth + 1))
  }
  // An apply removes the items that it leaves out, and a strategic patch those that it names in a directive.
  const mayGo = (item: unknown): boolean => {
    const asked = counterpartOf(item, sent)
    return reading.omitted === "releases" ? asked === undefined : at(asked, "$patch") !== undefined
  }
  return after.every(wasAskedFor) && before.every((item) => counterpartOf(item, after) !== undefined || mayGo(item))
}

/** `owned` is what our manager had applied at this place: `null` for nothing, and `undefined` if that is not known. */
const askedFor = (
  before: unknown,
  after: unknown,
  sent: unknown,
  owned: unknown,
  reading: Reading,
  depth: number,
): boolean => {
  if (sameJson(before, after) || (isEmpty(before) && isEmpty(after))) return true
  if (depth > DEEPEST) return false
  if (sent === undefined && (reading.omitted === "keeps" || owned === null)) return false
  if (isEmpty(after) && isEmpty(sent)) return true
  if (isRecord(before) && isRecord(after) && !(before instanceof Date) && (sent === undefined || isRecord(sent))) {
    return [...new Set([...Object.keys(before), ...Object.keys(after)])].every((key) => {
      const ownedHere = isEmpty(owned) ? (owned === null ? null : undefined) : (at(owned, `f:${key}`) ?? null)
      return askedFor(own(before, key), own(after, key), own(sent, key), ownedHere, reading, depth + 1)
    })
  }
  if (Array.isArray(before) && Array.isArray(after))
    return listAskedFor(before, after, Array.isArray(sent) ? sent : [], reading, depth)
  if (isRecord(before) && isEmpty(after) && isRecord(sent)) return askedFor(before, {}, sent, owned, reading, depth + 1)
  return sent !== undefined && !sameJson(before, sent) && holds(after, sent, reading, depth)
}

const contentOf = (object: unknown): JsonRecord => ({
  ...without(object, ["apiVersion", "kind"]),
  metadata: without(at(object, "metadata"), SERVER_KEPT),
})

const isPatchDocument = (body: unknown): body is JSONPatchDocument => Array.isArray(body)

/** The object that a JSON Patch asks for. */
const patched = (before: unknown, body: unknown): unknown => {
  try {
    return isPatchDocument(body)
      ? immutableJSONPatch(
          before,
          body.filter(({ op }) => op !== "test"),
        )
      : before
  } catch {
    return before
  }
}

/**
 * Whether all that differs between two successive states of an object is what a write asked for. Metadata that the
 * server keeps does not count, nor do the defaults that an added field gains.
 * `exact` says that the states are the server's JSON, and not what a Schema or a transform has made of it.
 */
export const isOnlyWhatWasSent = (
  { kind, request }: Write,
  before: unknown,
  after: unknown,
  exact: boolean,
): boolean => {
  const whole = kind === "update" || kind === "json"
  const reading: Reading = {
    omitted: whole ? "removes" : kind === "apply" ? "releases" : "keeps",
    replacesLists: whole || kind === "merge",
    exact,
  }
  const manager = { manager: request.query?.fieldManager, subresource: request.subresource }
  const known = kind === "apply" && at(before, "metadata", "managedFields") !== undefined
  const owned = known
    ? (at(managedFieldsOf(before, request.resource.apiVersion, manager), "fieldsV1") ?? null)
    : undefined
  const [old, now] = [contentOf(before), contentOf(after)]
  const sent = contentOf(kind === "json" ? patched(before, request.body) : request.body)
  // A cache that lacks the spec still shows by the generation that a write of metadata alone has changed more.
  const rose = at(before, "metadata", "generation") !== at(after, "metadata", "generation")
  if (!exact && rose && Object.keys(sent).length === 1 && at(sent, "metadata", "annotations") === undefined)
    return false
  return askedFor(old, now, sent, owned, reading, 0)
}
