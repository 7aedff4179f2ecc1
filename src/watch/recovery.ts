import type { ClientError } from "../model/KubeError.js"
import { compare, isOrderable } from "../model/Version.js"
import type { ListCause } from "../plugin/Plugin.js"
import type { Backoff } from "./backoff.js"
import { Cursor } from "./cursor.js"
import { HighWaterMark } from "./highWaterMark.js"
import { isOutage } from "./reachable.js"

/** The next request. A `stream` is a watch that begins with a snapshot, and a `probe` asks where the server is. */
export type Step =
  | {
      readonly _tag: "list"
      readonly cause: ListCause
      readonly rollbackSuspected: boolean
      readonly version: string | undefined
    }
  | { readonly _tag: "stream"; readonly cause: ListCause; readonly rollbackSuspected: boolean }
  | { readonly _tag: "watch"; readonly cursor: string }
  | { readonly _tag: "probe" }

/** Where a failure came from: the request, its body's connection, or a line inside a watch's 200. */
export type FailurePhase = "request" | "body" | "event"

const WATCH_SPACING = 500
const SHORT_WATCH = 1000
/** The shortest `timeoutSeconds` that we ask for. */
export const FULL_WATCH = 300_000

const byVersion = (version: string, other: string): number | undefined => {
  const comparison = compare(version, other)
  if (comparison === "same") return isOrderable(version) ? 0 : undefined
  return comparison === "incomparable" ? undefined : comparison === "older" ? -1 : 1
}

/** The resource has no such verb. A bare 405 may be a proxy's, and may pass. */
const isUnsupported = (error: ClientError): boolean => error._tag === "Rejected" && error.reason === "MethodNotAllowed"

const isTooLarge = (error: ClientError): boolean =>
  error._tag === "ServerError" &&
  (error.causes.some((cause) => cause.reason === "ResourceVersionTooLarge") ||
    [error.detail, ...error.causes.map((cause) => cause.message)].some((text) =>
      text.includes("Too large resource version"),
    ))

/**
 * Decides what a watch does next, and when. Its driver makes the requests and says how each went.
 * Times are milliseconds on any monotonic clock.
 */
export class Recovery {
  readonly #highWaterMark = new HighWaterMark(byVersion)
  #cursor: Cursor | undefined = undefined
  #snapshotVersion = ""
  #relist: ListCause | undefined = "start"
  #probe = false
  /** The server was seen at a version before ours, so it may have been restored from a backup. */
  #rollbackSuspected = false
  /** A snapshot has been discarded as too old since the last one that was accepted. */
  #discardedSnapshot = false
  /** Streaming failed for the snapshot at hand, so it is taken in pages. */
  #fellBack = false
  #notBefore = Number.NEGATIVE_INFINITY
  /** The end of the backoff after a fault of the network or a server that is down. Only this wait can be cut short. */
  #outageUntil = Number.NEGATIVE_INFINITY
  #lastWatch = Number.NEGATIVE_INFINITY
  /** How long watches have been open without delivering anything. */
  #quiet = 0
  #streaming: boolean
  #staleFirstList: boolean
  readonly #backoff: Backoff
  readonly #random: () => number

  constructor(options: {
    streaming: boolean
    staleFirstList: boolean
    notOlderThan?: string | undefined
    backoff: Backoff
    random: () => number
  }) {
    this.#streaming = options.streaming
    this.#staleFirstList = options.staleFirstList
    this.#backoff = options.backoff
    this.#random = options.random
    if (options.notOlderThan) this.#highWaterMark.reset(options.notOlderThan)
  }

  get synced(): boolean {
    return this.#cursor !== undefined
  }

  get step(): Step {
    const cursor = this.#cursor?.resumeFrom
    const rollbackSuspected = this.#rollbackSuspected
    if (this.#relist === undefined && cursor !== undefined)
      return this.#probe ? { _tag: "probe" } : { _tag: "watch", cursor }
    const cause = this.#relist ?? "start"
    if (this.#streaming && !this.#fellBack) return { _tag: "stream", cause, rollbackSuspected }
    return { _tag: "list", cause, rollbackSuspected, version: this.#staleFirstList ? "0" : undefined }
  }

  get repeats(): Cursor["repeats"] | undefined {
    return this.#cursor?.repeats
  }

  /** How long to wait before `step`. */
  wait(now: number): number {
    const { _tag } = this.step
    const spaced = _tag === "watch" || _tag === "stream" ? this.#lastWatch + WATCH_SPACING : now
    return Math.max(0, this.#notBefore - now, this.#outageUntil - now, spaced - now)
  }

  /** How much is left of a wait that `reachable` would cut short. */
  outageWait(now: number): number {
    return Math.max(0, this.#outageUntil - now)
  }

  /** Somebody else has reached the server. The next request is due within `spread`. */
  reachable(now: number, spread: number): void {
    this.#outageUntil = Math.min(this.#outageUntil, this.#backoff.shorten(now, spread, this.#random()))
  }

  opening(now: number): void {
    this.#lastWatch = now
  }

  connected(now: number): void {
    this.#backoff.working(now)
  }

  isOld(version: string): boolean {
    return this.#highWaterMark.isOld(version)
  }

  /** Whether the watch is at or past this version, so that an event with it would be old or a repeat. */
  isAtOrPast(version: string): boolean {
    return version === this.#cursor?.version || this.#highWaterMark.isOld(version)
  }

  /** Says whether a live event or bookmark may pass, and moves the cursor to it if so. */
  accept(version: string, deletedKey?: string): boolean {
    if (!this.#highWaterMark.accept(version)) return false
    this.#cursor?.moveTo(version, deletedKey)
    return true
  }

  /** Whether the last snapshot already held whatever happened at this version. */
  isCovered(version: string): boolean {
    return (byVersion(version, this.#snapshotVersion) ?? 1) <= 0
  }

  /** Asks for a relist after a backoff. However often it is asked for, there is one. */
  requestRelist(cause: ListCause, now: number): void {
    if (this.#relist !== undefined) return
    this.#relist = cause
    this.#backOff(now)
  }

  /**
   * A snapshot older than the high-water mark may come from a lagging proxy, so it is discarded and asked for again.
   * If the next is older too, the server has really gone back, and that one is accepted as a rollback.
   */
  checkSnapshotVersion(version: string, now: number): "accept" | "rollback" | "discard" {
    if (!this.#highWaterMark.isOld(version)) return "accept"
    if (this.#discardedSnapshot) return "rollback"
    this.#discardedSnapshot = true
    this.#rollbackSuspected = true
    this.#relist = "stale-snapshot"
    this.#backOff(now)
    return "discard"
  }

  /** A snapshot is complete. */
  listed(version: string): void {
    this.#highWaterMark.reset(version)
    this.#cursor = new Cursor(version)
    this.#snapshotVersion = version
    this.#relist = undefined
    this.#probe = this.#rollbackSuspected = this.#discardedSnapshot = this.#fellBack = this.#staleFirstList = false
    this.#quiet = 0
  }

  /** The server says which version it has reached. */
  probed(version: string): void {
    this.#probe = false
    this.#quiet = 0
    if (compare(version, this.#cursor?.version ?? "") !== "older") return
    this.#relist ??= "server-behind"
    this.#rollbackSuspected = true
  }

  /** The server ended a watch normally. */
  ended(delivered: boolean, now: number): void {
    const lasted = now - this.#lastWatch
    if (!delivered && lasted < SHORT_WATCH) this.requestRelist("short-watch", now)
    // Quiet time adds up, or a proxy that closes idle watches early would hide a restored server for ever.
    this.#quiet = delivered ? 0 : this.#quiet + lasted
    if (this.#quiet >= FULL_WATCH - SHORT_WATCH) this.#wantProbe()
  }

  /** A step failed. Gives false if the watch cannot go on. */
  failed(step: Step["_tag"], error: ClientError, phase: FailurePhase, now: number): boolean {
    if (error._tag === "InvalidInput") return false
    this.#staleFirstList = false
    const asked = error._tag === "Throttled" || error._tag === "ServerError" ? error.retryAfterSeconds : undefined
    // "Too large" asks for a second in which to reach that version, which is never asked for again.
    if (asked !== undefined && !isTooLarge(error)) this.#waitUntil(now + asked * 1000)
    if (error._tag === "Throttled") {
      this.#backOff(now)
    } else if (error._tag === "Expired") {
      this.#relist ??= "expired"
      this.#backOff(now)
    } else if (isTooLarge(error)) {
      this.#relist ??= "version-too-large"
      this.#rollbackSuspected = this.synced
      // No wait the first time, but it counts as a failure, so that a server which keeps saying this is not hammered.
      if (this.#backoff.count(now) > 0) this.#backOff(now)
      else this.#backoff.next(now, 0)
    } else if (step === "stream" && !(error._tag === "TransportError" && phase === "request")) {
      this.#fellBack = true
      if (error._tag === "Invalid") this.#streaming = false
    } else if (phase === "event") {
      this.#relist ??= "bad-event"
      this.#backOff(now)
    } else if (error._tag === "Invalid" || isUnsupported(error) || (error._tag === "LimitExceeded" && !this.synced)) {
      return false
    } else if (isOutage(error)) {
      this.#wantProbe()
      this.#outageUntil = now + this.#backoff.next(now, this.#random(), true)
    } else {
      this.#backOff(now)
    }
    return true
  }

  /** A watch from a version that the server has not reached gets a 200 and silence, so we have to ask. */
  #wantProbe(): void {
    this.#probe = isOrderable(this.#cursor?.version ?? "")
  }

  #backOff(now: number): void {
    this.#waitUntil(now + this.#backoff.next(now, this.#random()))
  }

  /** A second failure never shortens the wait that the server asked for. */
  #waitUntil(time: number): void {
    this.#notBefore = Math.max(this.#notBefore, time)
  }
}
