import * as Either from "effect/Either"
import * as Encoding from "effect/Encoding"
import { keyOf } from "../../model/object.js"
import { matchesFields, matchesLabels, parseFields, parseLabels } from "../../model/selectors.js"
import { type Call, parseJson } from "./call.js"
import type { Served } from "./catalog.js"
import { asRead } from "./defaults.js"
import { listOf } from "./document.js"
import { cause, invalid, Refusal } from "./refusals.js"
import type { Storage, Stored } from "./storage.js"
import { ALL_KEYS, type KeyRange, keyAfter, keysIn } from "./table.js"
import { presentList, type View } from "./wire.js"

/** What a list, a watch or the deletion of a collection is about. */
export interface Selection {
  /** No selected object has its key outside this. */
  readonly range: KeyRange
  selects(stored: Stored): boolean
}

const rangeOf = (served: Served, namespace: string | undefined, name: string | undefined): KeyRange => {
  if (name === undefined || (served.namespaced && namespace === undefined))
    return namespace === undefined ? ALL_KEYS : keysIn(namespace)
  const key = keyOf({ name, namespace })
  return { from: key, to: keyAfter(key) }
}

export const selectionOf = (served: Served, { namespace, query }: Call): Selection => {
  const { labels, fields } = Either.getOrThrowWith(
    Either.all({ labels: parseLabels(query.labelSelector), fields: parseFields(query.fieldSelector) }),
    (error) => new Refusal(400, error.message),
  )
  for (const { path } of fields) {
    if (path === "metadata.name" || path === "metadata.namespace" || served.selectable === "any") continue
    if (!served.selectable.includes(path)) throw new Refusal(400, `field label not supported: ${path}`)
  }
  const required = (field: string): string | undefined =>
    fields.find(({ path, equal }) => equal && path === field)?.value
  const range = rangeOf(served, namespace ?? (required("metadata.namespace") || undefined), required("metadata.name"))
  const selects = ({ object }: Stored): boolean =>
    (namespace === undefined || object.metadata.namespace === namespace) &&
    matchesLabels(labels, object.metadata.labels) &&
    matchesFields(fields, served.converters && fields.length > 0 ? asRead(served, object) : object)
  return { range, selects }
}

export const badOption = (field: string, message: string): Refusal =>
  invalid("ListOptions", "", [cause(field, "Forbidden", message)])

export const tooOld = (version: string): Refusal => new Refusal(410, `too old resource version: ${version}`)

/** Version 0 stands for whatever is current when the token is used. */
const tokenOf = (version: number, after: string): string => Encoding.encodeBase64Url(JSON.stringify([version, after]))

const resume = (storage: Storage, token: string): readonly [version: number, after: string] => {
  const [version, after] = listOf(parseJson(Either.getOrElse(Encoding.decodeBase64UrlString(token), () => "")))
  if (typeof version !== "number" || typeof after !== "string")
    throw new Refusal(400, "the continue token is not valid")
  if (version !== 0 && version < storage.compacted) {
    throw new Refusal(410, "the continue token is too old for a consistent list", { continue: tokenOf(0, after) })
  }
  return [version || storage.version, after]
}

const startOf = (storage: Storage, query: Call["query"]): readonly [version: number, after: string] => {
  const { resourceVersion = "", resourceVersionMatch: match } = query
  const asked = storage.parse(resourceVersion)
  if (match && !resourceVersion) throw badOption("resourceVersionMatch", "it needs a resourceVersion")
  if (query.continue) {
    if (asked !== 0) throw new Refusal(400, "a resource version is not allowed along with continue")
    return resume(storage, query.continue)
  }
  const exact = asked !== 0 && (match ? match === "Exact" : Number(query.limit) > 0)
  if (exact && asked < storage.compacted) throw tooOld(resourceVersion)
  return [exact || asked > storage.version ? asked : storage.version, ""]
}

/** One page. `stale` is a version to answer from, whatever was asked for. */
export const listPage = (storage: Storage, view: View, call: Call, stale: string | undefined): unknown => {
  const { query } = call
  const { range, selects } = selectionOf(view.served, call)
  const [version, after] = stale === undefined ? startOf(storage, query) : [storage.parse(stale), ""]
  if (version > storage.version) {
    throw new Refusal(504, `Too large resource version: ${storage.format(version)}`, {
      causes: [{ reason: "ResourceVersionTooLarge", message: "Too large resource version" }],
      retryAfterSeconds: 1,
    })
  }
  const table = storage.table(view.served.name, version)
  const rest = after < range.from ? range : { ...range, from: keyAfter(after) }
  const limit = Number(query.limit) > 0 ? Number(query.limit) : Number.POSITIVE_INFINITY
  // One more than the page tells whether another page follows.
  const found = table.read(rest, selects, limit + 1)
  const page = found.slice(0, limit)
  const last = page.length < found.length ? page.at(-1) : undefined
  return presentList(
    view,
    page.map(({ object }) => object),
    {
      resourceVersion: storage.format(version),
      continue: last && tokenOf(version, last.key),
      remainingItemCount:
        last && !query.labelSelector && !query.fieldSelector ? table.count(rest) - page.length : undefined,
    },
  )
}
