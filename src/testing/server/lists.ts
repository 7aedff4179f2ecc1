import * as Either from "effect/Either"
import * as Encoding from "effect/Encoding"
import { matchesFields, matchesLabels, parseFields, parseLabels } from "../../model/selectors.js"
import { type Call, parseJson } from "./call.js"
import type { Served } from "./catalog.js"
import { asRead } from "./defaults.js"
import { type Document, listOf } from "./document.js"
import { cause, invalid, Refusal } from "./refusals.js"
import type { Storage } from "./storage.js"
import { presentList, type View } from "./wire.js"

export type Selection = (object: Document) => boolean

export const selectionOf = (served: Served, { namespace, query }: Call): Selection => {
  const { labels, fields } = Either.getOrThrowWith(
    Either.all({ labels: parseLabels(query.labelSelector), fields: parseFields(query.fieldSelector) }),
    (error) => new Refusal(400, error.message),
  )
  for (const { path } of fields) {
    if (path === "metadata.name" || path === "metadata.namespace" || served.selectable === "any") continue
    if (!served.selectable.includes(path)) throw new Refusal(400, `field label not supported: ${path}`)
  }
  return (object) =>
    (namespace === undefined || object.metadata.namespace === namespace) &&
    matchesLabels(labels, object.metadata.labels) &&
    matchesFields(fields, served.converters && fields.length > 0 ? asRead(served, object) : object)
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
  const selects = selectionOf(view.served, call)
  const [version, after] = stale === undefined ? startOf(storage, query) : [storage.parse(stale), ""]
  if (version > storage.version) {
    throw new Refusal(504, `Too large resource version: ${storage.format(version)}`, {
      causes: [{ reason: "ResourceVersionTooLarge", message: "Too large resource version" }],
      retryAfterSeconds: 1,
    })
  }
  const rest = storage.list(view.served.name, version).filter(({ key, object }) => key > after && selects(object))
  const page = Number(query.limit) > 0 ? rest.slice(0, Number(query.limit)) : rest
  const last = page.length < rest.length ? page.at(-1) : undefined
  return presentList(
    view,
    page.map(({ object }) => object),
    {
      resourceVersion: storage.format(version),
      continue: last && tokenOf(version, last.key),
      remainingItemCount: last && !query.labelSelector && !query.fieldSelector ? rest.length - page.length : undefined,
    },
  )
}
