import type { ApiRequest } from "../model/api.js"
import type { Id } from "../model/Resource.js"
import { resourceName } from "../model/resources.js"

/** One request that the cluster received. */
export interface LoggedRequest {
  /** The name given to `connect`, or `"default"`. */
  readonly client: string
  /** When it arrived, in the clock's milliseconds. */
  readonly time: number
  readonly verb: ApiRequest["verb"]
  /** Such as `pods` or `deployments.apps`. For discovery it is the path, such as `/apis`. */
  readonly resource: string
  readonly namespace: string | undefined
  /** From the path or, for a create, from the body. */
  readonly name: string | undefined
  readonly subresource: string | undefined
  readonly query: Readonly<Record<string, string>>
  /** With names in lower case, and without `authorization`. */
  readonly headers: Readonly<Record<string, string>>
  readonly body: unknown
  /** What the server answered, even if that was then held or lost. `undefined` if the request has not reached it. */
  readonly status: number | undefined
}

/** Selects requests. Every field that is given has to match. */
export interface RequestMatch {
  readonly client?: string | undefined
  /** `"write"` stands for create, update, patch and delete. An apply is a patch. */
  readonly verb?: ApiRequest["verb"] | "write" | undefined
  readonly resource?: Id | undefined
  readonly namespace?: string | undefined
  readonly name?: string | undefined
  readonly subresource?: string | undefined
  /** Any further test, such as `(request) => "continue" in request.query`. */
  readonly where?: ((request: LoggedRequest) => boolean) | undefined
}

export const isRead = (verb: LoggedRequest["verb"]): boolean => verb === "get" || verb === "list" || verb === "watch"

const agrees = (wanted: string | undefined, actual: string | undefined): boolean =>
  wanted === undefined || wanted === actual

export const matches = (match: RequestMatch, request: LoggedRequest): boolean =>
  (match.verb === "write" ? !isRead(request.verb) : agrees(match.verb, request.verb)) &&
  agrees(match.client, request.client) &&
  agrees(match.resource && resourceName(match.resource), request.resource) &&
  agrees(match.namespace, request.namespace) &&
  agrees(match.name, request.name) &&
  agrees(match.subresource, request.subresource) &&
  (match.where?.(request) ?? true)
