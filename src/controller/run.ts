import * as Cause from "effect/Cause"
import * as Context from "effect/Context"
import * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import * as FiberRef from "effect/FiberRef"
import * as Option from "effect/Option"
import type { ClientService } from "../client/service.js"
import { InvalidInput } from "../model/KubeError.js"
import type { Live } from "../model/object.js"
import type { Id } from "../model/Resource.js"
import type { Source } from "../model/source.js"
import { isSecret } from "../writes/secrets.js"
import { currentWriter } from "../writes/writer.js"
import type { ChildCache } from "./children/cache.js"
import type { Postponements } from "./children/postponements.js"
import type { OwnWriter } from "./own/writer.js"
import type { ReferenceCache } from "./references/cache.js"
import { requeueAfter } from "./requeue.js"

/** A controller, as the calls inside its handlers see it. */
export interface Handling {
  readonly name: string
  readonly client: ClientService
  readonly writer: OwnWriter
  readonly primary: Source
  readonly children: ReadonlyArray<ChildCache>
  readonly references: ReadonlyArray<ReferenceCache>
  readonly postponements: Postponements
}

/** Ends a run that can go no further for now. It travels as a defect, so that a handler's `catchAll` lets it pass. */
export class Waiting {
  readonly _tag = "Waiting"
  /** For the controller's condition, which is left as it is without one. */
  readonly reason: string | undefined
  readonly message: string
  /** When to run again if no change comes. */
  readonly after: Duration.DurationInput

  constructor(reason: string | undefined, message: string, after: Duration.DurationInput = Duration.infinity) {
    this.reason = reason
    this.message = message
    this.after = after
  }
}

/** A child that a run has asked for. */
export interface Given {
  readonly set: string
  /** What the server holds, once it has answered. */
  stored?: Live
}

/** One run of a key, from before its handler until its outcome is known. */
export class Run {
  readonly controller: Handling
  readonly key: string
  /** The object that `reconcile` or `cleanup` was called for. Writes know it as the subject of `currentWriter`. */
  owner: Live | undefined
  isCleanup = false
  waiting: Waiting | undefined
  /** By resource name and key. */
  readonly given = new Map<string, Given>()
  /** The keys that `Child.set` has made the only members of each set. */
  readonly replaced = new Map<string, ReadonlySet<string>>()
  /** The version that `Controller.read` gave for each key, which is `undefined` for an absent object. */
  readonly read = new Map<ReferenceCache, Map<string, string | undefined>>()
  /** The data of the Secrets that the handler has been given, which no report of its failure may repeat. */
  readonly secretValues: Array<unknown> = []
  /** The types of the owner's conditions that the handler has set by itself. */
  conditionTypes: ReadonlySet<string> | undefined

  constructor(controller: Handling, key: string) {
    this.controller = controller
    this.key = key
  }

  noteValues(resource: Id, object: object): void {
    if (isSecret(resource))
      this.secretValues.push({ ...object, apiVersion: null, kind: null, metadata: null, type: null })
  }
}

export class CurrentRun extends Context.Tag("effect-kube/Controller/Run")<CurrentRun, Run>() {}

/** The run of the handler that a fiber works for, with the object that it was called for. */
export const inHandler = <A, E>(
  call: string,
  use: (run: Run, owner: Live) => Effect.Effect<A, E>,
): Effect.Effect<A, E | InvalidInput> =>
  Effect.flatMap(Effect.serviceOption(CurrentRun), (found): Effect.Effect<A, E | InvalidInput> => {
    const run = Option.getOrUndefined(found)
    return run?.owner
      ? use(run, run.owner)
      : new InvalidInput({ field: "call", detail: `${call} works only inside a controller's reconcile or cleanup` })
  })

const waitingIn = (cause: Cause.Cause<unknown>): Waiting | undefined => {
  const all = [...Cause.failures(cause), ...Cause.defects(cause)]
  const waits = all.filter((one) => one instanceof Waiting)
  // Of steps that run side by side, one that has failed counts, or else the one that wants to run again by itself.
  return waits.length === all.length ? (waits.find(({ reason }) => reason === undefined) ?? waits[0]) : undefined
}

/** Calls a handler for an object. One that waits has not failed, and asks to run again, which keeps a finalizer on. */
export const callHandler = <R>(
  owner: Live,
  isCleanup: boolean,
  handler: () => Effect.Effect<unknown, unknown, R>,
): Effect.Effect<unknown, unknown, R | CurrentRun> =>
  Effect.flatMap(Effect.zip(CurrentRun, FiberRef.get(currentWriter)), ([run, writer]) => {
    run.owner = owner
    run.noteValues(run.controller.primary.resource, owner)
    run.conditionTypes = writer?.subject?.conditionTypes
    run.isCleanup = isCleanup
    const handled = Effect.catchAllCause(Effect.suspend(handler), (cause) => {
      run.waiting = waitingIn(cause)
      return run.waiting ? Effect.succeed(requeueAfter(run.waiting.after)) : Effect.failCause(cause)
    })
    return Effect.map(handled, (result) => {
      // Only a wait for fresher caches has no reason.
      if (run.waiting === undefined || run.waiting.reason !== undefined) run.controller.postponements.forget(run.key)
      return result
    })
  })
