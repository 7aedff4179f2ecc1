import { own, stringAt } from "../../internal/json.js"
import type { ApiRequest } from "../../model/api.js"
import type { User } from "./access.js"
import { parseExactly } from "./integers.js"
import type { Reviews } from "./reviews.js"

/** An HTTP request, read as the API server reads it. */
export interface Call {
  readonly verb: ApiRequest["verb"]
  readonly apiVersion: string
  readonly plural: string
  /** Such as `deployments.apps` or, for discovery, `/apis`. */
  readonly resource: string
  /** Present if the request is for a discovery document. */
  readonly discovery?: { readonly path: ReadonlyArray<string>; readonly aggregated: boolean } | undefined
  readonly namespace: string | undefined
  readonly name: string | undefined
  readonly subresource: string | undefined
  readonly query: Readonly<Record<string, string>>
  readonly contentType: string
  readonly metadataOnly: boolean
  readonly authorization: string | undefined
  /** The request is the handshake of a WebSocket. */
  readonly upgrade?: boolean | undefined
  /** Absent for the administrator. */
  readonly user?: User | undefined
  /** `undefined` if there is none, or it is not JSON. */
  readonly body: unknown
  /** Present if admission hooks have a say in this call. */
  readonly reviews?: Reviews | undefined
}

const WRITES = { POST: "create", PUT: "update", PATCH: "patch", DELETE: "delete" } as const

export const parseJson = (text: string, parse: (text: string) => unknown = JSON.parse): unknown => {
  try {
    return text === "" ? undefined : parse(text)
  } catch {
    return undefined
  }
}

/** An apply is read as YAML, which folds a raw U+0085 into a space and refuses the other control characters. */
const parseApplied = (text: string): unknown =>
  /[\x7f-\x84\x86-\x9f\ufffe\uffff]/.test(text) ? undefined : parseExactly(text.replaceAll("\x85", " "))

/** Gives `undefined` for a request that addresses neither a resource nor discovery. */
export const callOf = (
  method: string,
  url: URL,
  headers: Readonly<Record<string, string>>,
  text: string,
): Call | undefined => {
  const segments = url.pathname.slice(1).split("/").map(decodeURIComponent)
  const [root, ...path] = segments
  const group = root === "apis" ? path.shift() : ""
  const version = path.shift() ?? ""
  // `namespaces/x/status` is the one path of that length which is not inside a namespace.
  const namespace = path[0] === "namespaces" && path.length > 2 && path[2] !== "status" ? path[1] : undefined
  const [plural = "", name, subresource, excess] = namespace === undefined ? path : path.slice(2)
  const query = Object.fromEntries(url.searchParams)
  const aggregated = headers.accept?.includes("v=v2;as=APIGroupDiscoveryList") ?? false
  const discovery = method === "GET" && path.length === 0 ? { path: segments, aggregated } : undefined
  const read =
    discovery || name !== undefined ? "get" : query.watch === "true" || query.watch === "1" ? "watch" : "list"
  const verb = method === "GET" ? read : own<Call["verb"]>(WRITES, method)
  if ((root !== "api" && root !== "apis") || !(discovery || (version && plural)) || excess !== undefined || !verb)
    return undefined
  const contentType = headers["content-type"]?.split(";")[0] ?? ""
  const body = parseJson(text, contentType === "application/apply-patch+yaml" ? parseApplied : parseExactly)
  return {
    verb,
    apiVersion: group ? `${group}/${version}` : version,
    plural,
    discovery,
    resource: discovery ? url.pathname : group ? `${plural}.${group}` : plural,
    namespace,
    name: verb === "create" ? (name ?? stringAt(body, "metadata", "name")) : name,
    subresource,
    query,
    contentType,
    metadataOnly: headers.accept?.includes("as=PartialObjectMetadata") ?? false,
    authorization: headers.authorization,
    upgrade: "sec-websocket-protocol" in headers,
    body,
  }
}
