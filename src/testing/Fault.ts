import type { FieldCause } from "../model/KubeError.js"

/** What a failed `Status` says, and how it arrives. */
export interface StatusOptions {
  /** Defaults to the usual reason for the code, such as `Expired` for 410. */
  readonly reason?: string | undefined
  readonly message?: string | undefined
  readonly causes?: ReadonlyArray<Partial<FieldCause>> | undefined
  /** Sent in the `Status` and, unless it is in a stream, as `Retry-After`. */
  readonly retryAfterSeconds?: number | undefined
  /** Sends it as an `ERROR` event that ends a watch, and not as the HTTP status. That makes it a stream fault. */
  readonly inStream?: boolean | undefined
}

/**
 * Something that goes wrong, for `TestCluster`'s `inject`. Build one with the functions of this module.
 *
 * A *request fault* meets requests as they arrive. A *stream fault* acts on the body of an answer: at once on the
 * watches that are open or, if none is, on the next to open. It touches other verbs only if its target names them.
 */
export type Fault =
  | { readonly _tag: "Fail" | "ErrorEvent"; readonly code: number; readonly options: StatusOptions }
  | {
      readonly _tag: "Respond"
      readonly status: number
      readonly body: string
      readonly headers: Readonly<Record<string, string>>
    }
  | { readonly _tag: "Refuse" | "HoldRequest" | "HoldResponse" | "LoseResponse" | "HoldEvents" }
  | { readonly _tag: "StaleList"; readonly version: string }
  | { readonly _tag: "Cut"; readonly afterBytes: number; readonly clean: boolean }
  | { readonly _tag: "Stall"; readonly afterBytes: number }
  | { readonly _tag: "Split"; readonly bytes: number }
  | { readonly _tag: "Raw"; readonly data: string | Uint8Array }
  | { readonly _tag: "Reorder"; readonly order: ReadonlyArray<number> }
  | { readonly _tag: "Replay"; readonly count: number }

/** Request fault: answers with a failed `Status`, and does nothing. */
export const fail = (code: number, options: StatusOptions = {}): Fault => ({
  _tag: options.inStream ? "ErrorEvent" : "Fail",
  code,
  options,
})

/** Fails with 410. `TestCluster`'s `compact` causes real ones. */
export const expire = (options?: StatusOptions): Fault => fail(410, options)

/** Fails with 429, asking for a wait of 1 second unless told otherwise. */
export const throttle = (options?: StatusOptions): Fault => fail(429, { retryAfterSeconds: 1, ...options })

/** Request fault: answers with exactly this, as a proxy might, and does nothing. */
export const respond = (status: number, body: string, headers: Readonly<Record<string, string>> = {}): Fault => ({
  _tag: "Respond",
  status,
  body,
  headers,
})

/** Request fault: refuses the connection. Watches that are open stay open. */
export const refuse = (): Fault => ({ _tag: "Refuse" })

/** Request fault: the request reaches the server only on release, and never if the client has given up by then. */
export const holdRequest = (): Fault => ({ _tag: "HoldRequest" })

/** Request fault: the request takes effect, and its answer waits for release. */
export const holdResponse = (): Fault => ({ _tag: "HoldResponse" })

/** Request fault: the request takes effect, and the connection breaks before the answer. */
export const loseResponse = (): Fault => ({ _tag: "LoseResponse" })

/** Request fault: a list shows the cluster as it was at this version. Its later pages follow from the first. */
export const staleList = (resourceVersion: string): Fault => ({ _tag: "StaleList", version: resourceVersion })

/** Stream fault: breaks the connection after `afterBytes` more bytes (0), or with `clean` ends the body normally. */
export const cut = (options?: {
  readonly afterBytes?: number | undefined
  readonly clean?: boolean | undefined
}): Fault => ({ _tag: "Cut", afterBytes: options?.afterBytes ?? 0, clean: options?.clean ?? false })

/** Stream fault: after `afterBytes` more bytes (0), nothing arrives until release, not even the end of the body. */
export const stall = (options?: { readonly afterBytes?: number | undefined }): Fault => ({
  _tag: "Stall",
  afterBytes: options?.afterBytes ?? 0,
})

/** Stream fault: the rest of the body arrives in chunks of at most this many bytes. */
export const split = (bytes: number): Fault => ({ _tag: "Split", bytes })

/** Stream fault: sends these bytes as they are. End them with a newline to make a whole line of a watch. */
export const raw = (data: string | Uint8Array): Fault => ({ _tag: "Raw", data })

/**
 * Stream fault: collects a watch's next events, and sends them in this order, counting from 0.
 * `[2, 0, 1]` turns versions 1, 2, 3 into 3, 1, 2. A position that is left out is lost, and one may be repeated.
 */
export const reorder = (order: ReadonlyArray<number>): Fault => ({ _tag: "Reorder", order: [...order] })

/** Stream fault: sends again the latest `count` events that a watch selects, even from before it began. */
export const replay = (count: number): Fault => ({ _tag: "Replay", count })

/**
 * Stream fault: a watch's events wait for release, in order. If the target has a name, they flow until the first
 * event about that object. It lasts across reconnects, since its `times` defaults to `Infinity`.
 */
export const holdEvents = (): Fault => ({ _tag: "HoldEvents" })
