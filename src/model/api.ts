import type * as Redacted from "effect/Redacted"
import type * as Stream from "effect/Stream"
import type { TransportError } from "./KubeError.js"
import type { Id } from "./Resource.js"

/** One request to the API server, before it becomes HTTP. It never holds the connection's credentials. */
export interface ApiRequest {
  readonly verb: "get" | "list" | "watch" | "create" | "update" | "patch" | "delete"
  readonly resource: Id
  /** Leave it out for all namespaces. */
  readonly namespace?: string | undefined
  readonly name?: string | undefined
  /** Such as `status`, `scale` or `log`. */
  readonly subresource?: string | undefined
  /** Makes a `delete` address every object that the query selects. Without it, a `delete` needs a name. */
  readonly collection?: boolean | undefined
  /** The segments of a path that is no resource's, such as `["apis"]`. `resource` then only labels metrics. */
  readonly path?: ReadonlyArray<string> | undefined
  /** Parameters that are `undefined` are not sent. */
  readonly query?: Readonly<Record<string, string | undefined>> | undefined
  /** For `exec`: the program and its arguments. They may hold passwords, so they are kept out of `query`. */
  readonly command?: Redacted.Redacted<ReadonlyArray<string>> | undefined
  /** With names in lower case. */
  readonly headers?: Readonly<Record<string, string>> | undefined
  /** Sent as JSON. */
  readonly body?: unknown
}

/** A successful answer, whose body has yet to be read. A WebSocket's has the status 101, and its messages as the body. */
export interface ApiResponse {
  readonly status: number
  /** With names in lower case. */
  readonly headers: Readonly<Record<string, string>>
  readonly body: Stream.Stream<Uint8Array, TransportError>
}
