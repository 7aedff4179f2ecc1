import type { JsonRecord } from "../../internal/json.js"
import type { Served } from "./catalog.js"
import { asRead } from "./defaults.js"
import { type Document, sortKeys, tidyMetadata } from "./document.js"
import { stringifyExactly } from "./integers.js"

/** How a request wants its objects. */
export interface View {
  readonly served: Served
  readonly metadataOnly: boolean
}

const META = "meta.k8s.io/v1"

/** Go's encoder escapes these, and a reader that looks at bytes has to cope with it. */
export const toText = (json: unknown): string =>
  stringifyExactly(json).replace(
    /[<>&\u2028\u2029]/g,
    (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`,
  )

/** Built-in kinds are Go structs, whose fields keep their declared order. Custom resources are maps, and sort theirs. */
export const present = ({ served, metadataOnly }: View, object: Document, inList = false): unknown => {
  const { kind, apiVersion } = served
  if (served.custom && !metadataOnly) return sortKeys({ ...asRead(served, object), kind, apiVersion })
  const { kind: _kind, apiVersion: _apiVersion, metadata: given, status, ...content } = object
  const metadata = tidyMetadata({ ...given, labels: sortKeys(given.labels), annotations: sortKeys(given.annotations) })
  if (metadataOnly) return { kind: "PartialObjectMetadata", apiVersion: META, metadata }
  return inList ? { metadata, ...content, status } : { kind, apiVersion, metadata, ...content, status }
}

export const presentList = (view: View, objects: ReadonlyArray<Document>, metadata: JsonRecord): unknown => {
  const items = objects.map((object) => present(view, object, true))
  const { kind, apiVersion, custom } = view.served
  if (view.metadataOnly) {
    return { kind: "PartialObjectMetadataList", apiVersion: META, metadata, items: items.length > 0 ? items : null }
  }
  return custom
    ? { apiVersion, items, kind: `${kind}List`, metadata: sortKeys({ ...metadata, continue: metadata.continue ?? "" }) }
    : { kind: `${kind}List`, apiVersion, metadata, items }
}

export const eventLine = (type: string, object: unknown): string => `${toText({ type, object })}\n`
