import * as Data from "effect/Data"
import type * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import * as Stream from "effect/Stream"
import type { DeleteOptions } from "../../client/options.js"
import { fetchJson } from "../../client/read.js"
import { sleep } from "../../internal/time.js"
import * as Kinds from "../../kinds/Kinds.js"
import type { ApiRequest } from "../../model/api.js"
import { checkDuration } from "../../model/duration.js"
import { checkCount, positiveInteger } from "../../model/input.js"
import { type ClientError, InvalidInput, type Throttled } from "../../model/KubeError.js"
import { keyOf, type ObjectRef } from "../../model/object.js"
import { streamOfSink } from "../../watch/sink.js"
import { Client } from "../../writes/Client.js"
import { targetOf, trackDeletion, uidFor } from "../requests.js"
import { followLog } from "./followLog.js"
import { readLog } from "./logRequest.js"

export { attach, CommandFailed, type ExecOptions, type ExecResult, exec, execStream } from "./exec.js"
export { type PortConnection, portForward } from "./portForward.js"
export type { Output, StreamOptions, TerminalSize } from "./session.js"

/** Options for {@link logs}. */
export interface LogOptions {
  /** Needed if the Pod has more than one. */
  readonly container?: string | undefined
  /** Goes on until the container ends, however long it is quiet. */
  readonly follow?: boolean | undefined
  /** With `false`, a followed log whose connection breaks fails with `TransportError`. By default it resumes. */
  readonly resume?: boolean | undefined
  /** Starts this many lines before the end. */
  readonly tail?: number | undefined
  /** Starts at this time, or this long ago. The server counts in whole seconds, so a little more may come. */
  readonly since?: Date | Duration.DurationInput | undefined
  /** Reads the log of the container's run before its last restart. */
  readonly previous?: boolean | undefined
  /** Starts each line with its RFC 3339 time and a space. */
  readonly timestamps?: boolean | undefined
  /** A longer line ends the Stream with `LimitExceeded`. Defaults to 1 MiB. */
  readonly maxLineBytes?: number | undefined
}

type Query = NonNullable<ApiRequest["query"]>

const sinceQuery = (since: LogOptions["since"]): Either.Either<Query, InvalidInput> => {
  if (since === undefined) return Either.right({})
  if (!(since instanceof Date)) {
    const millis = checkDuration("since", since, { positive: true, finite: true })
    return Either.map(millis, (millis) => ({ sinceSeconds: String(Math.ceil(millis / 1000)) }))
  }
  return Number.isNaN(since.getTime())
    ? Either.left(new InvalidInput({ field: "since", detail: "the date is not valid" }))
    : Either.right({ sinceTime: since.toISOString().replace(/\.\d+/, "") })
}

const flag = (on: boolean | undefined): string | undefined => (on ? "true" : undefined)

/**
 * A container's log, line by line and without the line ends. Ending the Stream aborts its request.
 * A followed log resumes after an outage, with no line lost or repeated. If the kubelet no longer has the place where it
 * stopped, it fails with `TransportError`, as any other log does when its connection breaks.
 */
export const logs = (pod: ObjectRef, options: LogOptions = {}): Stream.Stream<string, ClientError, Client> =>
  Stream.unwrap(
    Effect.gen(function* () {
      const maxLineBytes = yield* positiveInteger("maxLineBytes", options.maxLineBytes ?? 2 ** 20)
      yield* checkCount("tail", options.tail)
      const client = yield* Client
      const request: ApiRequest = {
        ...targetOf(client, Kinds.Pod, pod),
        verb: "get",
        subresource: "log",
        headers: { accept: "application/json, */*" },
        query: {
          container: options.container,
          follow: flag(options.follow),
          previous: flag(options.previous),
          timestamps: flag(options.timestamps),
          tailLines: options.tail?.toString(),
          ...(yield* sinceQuery(options.since)),
        },
      }
      return streamOfSink<string, ClientError>((sink) => {
        if (options.follow) return followLog(client, request, { maxLineBytes, resume: options.resume ?? true }, sink)
        const onLines = (lines: ReadonlyArray<string>): Effect.Effect<void> => {
          for (const line of lines) sink.pending.push(line)
          return sink.flush
        }
        return Effect.flatMap(readLog(client, request, { maxLineBytes, onLines }), onLines)
      })
    }),
  )

/** A PodDisruptionBudget, or an admission webhook that acts as one, does not allow the eviction now. Try again later. */
export class EvictionBlocked extends Data.TaggedError("EvictionBlocked")<{
  readonly namespace: string
  readonly name: string
  /** The Pod's uid, if the call was given it. */
  readonly uid: string | undefined
  /** The server's own words, which name the budget. */
  readonly detail: string
  /** How long the server asked us to wait, if it did. */
  readonly retryAfterSeconds: number | undefined
}> {
  override get message(): string {
    return `Cannot evict Pod ${JSON.stringify(keyOf(this))}: ${this.detail}`
  }
}

/** Options for {@link evict}. */
export interface EvictOptions extends Pick<DeleteOptions, "gracePeriodSeconds" | "dryRun"> {}

const MAX_RETRIES = 10

const WEBHOOK_DENIAL = /^admission webhook ".*" denied the request/
const SERVER_BUSY = /too many requests|storage is \(re\)initializing/i

/**
 * A server that is starting, stopping or shedding load answers 429 too, and so does a proxy, before anything has looked
 * at the Pod. Most of those answers are not a `Status`, and so have no reason.
 */
const isBlocked = (error: ClientError): error is Throttled =>
  error._tag === "Throttled" &&
  (error.causes.length > 0 ||
    WEBHOOK_DENIAL.test(error.detail) ||
    (error.reason !== "" && !SERVER_BUSY.test(error.detail)))

/** Retries as the client does for other requests, but never an eviction that is blocked. */
const retryUnlessBlocked = <A>(send: Effect.Effect<A, ClientError>, retries = 0): Effect.Effect<A, ClientError> =>
  Effect.catchAll(send, (error) => {
    const wait = error._tag === "Throttled" || error._tag === "ServerError" ? error.retryAfterSeconds : undefined
    if (wait === undefined || retries === MAX_RETRIES || isBlocked(error)) return Effect.fail(error)
    return Effect.zipRight(sleep(wait * 1000), retryUnlessBlocked(send, retries + 1))
  })

/** The server takes no eviction in a namespace that is being deleted. Its Pods go with it, whatever a budget says. */
const isNamespaceTerminating = (error: EvictionBlocked | ClientError): boolean =>
  error._tag === "Forbidden" && error.causes.some(({ reason }) => reason === "NamespaceTerminating")

/**
 * Asks for a Pod's deletion, if its PodDisruptionBudget allows that, and does not wait until it is gone.
 * Given a Pod that was read, it evicts only that one: a new Pod of the same name gives `Conflict`.
 */
export const evict = (
  pod: ObjectRef,
  { gracePeriodSeconds, dryRun }: EvictOptions = {},
): Effect.Effect<void, EvictionBlocked | ClientError, Client> =>
  Effect.gen(function* () {
    yield* checkCount("gracePeriodSeconds", gracePeriodSeconds)
    const client = yield* Client
    const target = targetOf(client, Kinds.Pod, pod)
    const { name = "", namespace = "" } = target
    const uid = yield* uidFor(client, target, pod)
    const request: ApiRequest = {
      ...target,
      verb: "create",
      subresource: "eviction",
      query: { dryRun: dryRun ? "All" : undefined },
      body: {
        apiVersion: "policy/v1",
        kind: "Eviction",
        metadata: { name, namespace },
        deleteOptions: { gracePeriodSeconds, preconditions: uid && { uid } },
      },
    }
    const send = retryUnlessBlocked(fetchJson(client, request, { retry: false }))
    yield* Effect.catchIf(dryRun ? send : trackDeletion(client, request, send), isBlocked, (error) => {
      const detail = [error.detail, ...error.causes.map(({ message }) => message)].join(" ")
      return new EvictionBlocked({ namespace, name, uid, detail, retryAfterSeconds: error.retryAfterSeconds })
    })
  }).pipe(Effect.catchAll((error) => (isNamespaceTerminating(error) ? Effect.void : Effect.fail(error))))
