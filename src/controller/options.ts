import * as Duration from "effect/Duration"
import type * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import type * as Stream from "effect/Stream"
import type { Filter } from "../informer/Filter.js"
import type { Informer } from "../informer/Informer.js"
import * as Kinds from "../kinds/Kinds.js"
import { checkDuration } from "../model/duration.js"
import { positiveInteger } from "../model/input.js"
import { type ClientError, InvalidInput } from "../model/KubeError.js"
import type { KubeObject, Live, ObjectName, ObjectRef } from "../model/object.js"
import type { Codec, Id } from "../model/Resource.js"
import { isQualifiedName } from "../model/selectors.js"
import type { Checkpoint } from "./checkpoint/options.js"
import type { ChildSet } from "./children/declaration.js"
import type { ReconcileTimeout } from "./errors.js"
import type { QueueSettings } from "./queue.js"
import type { Readable } from "./references/cache.js"
import type { Owned, Watched } from "./sources.js"

/** How a controller runs. Every setting has a default. */
export interface Settings {
  /** How many keys are reconciled at once. Defaults to 1. */
  readonly concurrency?: number | undefined
  /** Interrupts a reconcile after this long, which counts as a failure. There is none by default. */
  readonly timeout?: Duration.DurationInput | undefined
  /** Retries of one key double from `initial` (5 ms) up to `max` (1,000 s), and never end. */
  readonly backoff?:
    | { readonly initial?: Duration.DurationInput | undefined; readonly max?: Duration.DurationInput | undefined }
    | undefined
  /** Runs a key once it has been quiet for `wait`, but no later than `max` after its first change. Off by default. */
  readonly debounce?: { readonly wait: Duration.DurationInput; readonly max: Duration.DurationInput } | undefined
  /** How often every object is reconciled, changed or not. Defaults to about 10 hours; zero means never. */
  readonly resync?: Duration.DurationInput | undefined
  /** How long the informers may take to sync. Defaults to 2 minutes. */
  readonly syncTimeout?: Duration.DurationInput | undefined
  /** How long running reconciles may go on once the controller is stopped. Defaults to 30 seconds. */
  readonly gracePeriod?: Duration.DurationInput | undefined
  /** The finalizer that guards `cleanup`. Defaults to `effect-kube/<name>`, so set it before renaming a controller. */
  readonly finalizer?: string | undefined
  /**
   * What becomes of an object that has the finalizer and leaves the informer's selectors, its `namespaces` or `manages`. With `"keep"`,
   * the default, a warning names it. With `"cleanup"`, `cleanup` runs and the finalizer is removed. That includes
   * one that left while the controller was down, so controllers that divide a kind need different finalizers.
   */
  readonly unselected?: "keep" | "cleanup" | undefined
  /**
   * How the controller recognises its own writes: by comparing `"versions"`, the default; by an `"annotation"`, for
   * servers whose versions are opaque; or not at all.
   */
  readonly ownWrites?: "versions" | "annotation" | "off" | undefined
  /** With `ownWrites: "annotation"`: the resources that never get it. Defaults to Deployments and StatefulSets. */
  readonly unstamped?: ReadonlyArray<Id> | undefined
}

/** An entry of `owns`: an informer's tag, any Effect that gives an informer, or the result of `Controller.owned`. */
export type Owns = Effect.Effect<Informer | Owned, unknown, unknown>

/** An entry of `watches`: the result of `Controller.watch`. */
export type Watch = Effect.Effect<Watched, unknown, unknown>

/** An entry of `triggers`. An element names the object to reconcile, and `undefined` names them all. */
// biome-ignore lint/suspicious/noConfusingVoidType: Stream.tick emits void
export type Trigger = Stream.Stream<string | ObjectRef | void, unknown, unknown>

/** The functions that do a controller's work. Each may return `Controller.requeueAfter(…)` or `requeueAt(…)`. */
export interface Handlers<A, E1, R1, E2, R2, E3, R3, E4, R4> {
  /**
   * Which objects are this controller's, whatever woke their key. Others get no handler and no finalizer.
   * Defaults to all that the informer holds. A `filter` cannot do this, since it sees only changes.
   */
  readonly manages?: ((object: Live<A>) => boolean) | undefined
  /** Makes the world match one object. It gets the current state, and never the event that woke it. */
  readonly reconcile: (object: Live<A>) => Effect.Effect<unknown, E1, R1>
  /** Runs in place of `reconcile` once the object is being deleted. A finalizer keeps the object until it succeeds. */
  readonly cleanup?: ((object: Live<A>) => Effect.Effect<unknown, E2, R2>) | undefined
  /**
   * Runs in place of `cleanup`, with the server's JSON, for an object that is being deleted, cannot be decoded, and has
   * no last good copy, as after a restart. Without it, the deletion waits until the object is mended.
   */
  readonly cleanupUndecodable?: ((json: Live) => Effect.Effect<unknown, E3, R3>) | undefined
  /** Runs once no object has the key's name: its deletion was seen, or the server says so. Unlike `cleanup`, it can be missed. */
  readonly onGone?: ((name: ObjectName) => Effect.Effect<unknown, E4, R4>) | undefined
  /**
   * Says what a failure means: `"retry"` under backoff, as by default; `"terminal"`, to wait for the next change; or
   * `"fatal"`, to stop the controller with it. Write it after the handlers, so that its argument's type is inferred.
   */
  readonly onError?:
    | ((error: NoInfer<E1 | E2 | E3 | E4> | ClientError | ReconcileTimeout) => "retry" | "terminal" | "fatal")
    | undefined
}

/** A resource, whatever its JSON form. */
export interface Reconciled<A> extends Id {
  readonly codec: Pick<Codec<A, never>, "identity" | "decode">
}

/** What a controller's handlers use, and which condition they answer for. Watches and permissions follow from it. */
export interface Relations<Children, Reads, Condition> {
  /** The sets that the handlers use through `Child`. A change to a member wakes its owner. */
  readonly children?: Children | undefined
  /** The kinds that the handlers use through `Controller.read`. */
  readonly reads?: Reads | undefined
  /**
   * A type of condition, such as `"Ready"`, that shows the outcome of each run: true after a success, and false with the
   * reason while the object is waiting, failing or being cleaned up. A handler that sets it by itself has the last word
   * unless it then fails.
   */
  readonly condition?: Condition | undefined
}

/** What a controller is for, and what wakes it. */
export interface Sources<A extends KubeObject, E, R, Owning, Watches, Triggers, E5, R5> {
  /** Names it in logs and metrics, and is the field manager of its writes. At most 63 letters, digits, `-`, `_`, `.`. */
  readonly name: string
  /** The objects to reconcile: a resource, for all of them, or else an informer's tag or any Effect that gives an informer. */
  readonly for: Reconciled<A> | Effect.Effect<Informer<A>, E, R>
  /** Which of their changes cause a reconcile. By default, all that the reconcile did not make itself. */
  readonly filter?: Filter<NoInfer<A>> | undefined
  /** Informers of objects that the handlers write with `{ owner }`. A change to one wakes the object that controls it. */
  readonly owns?: Owning | undefined
  /** Other informers, each with a mapper. */
  readonly watches?: Watches | undefined
  /** Streams from outside the cluster. One that fails stops the controller, and one that ends does not. */
  readonly triggers?: Triggers | undefined
  /** The result of `Controller.checkpoint`. Without it, every start reconciles every object. */
  readonly checkpoint?: Effect.Effect<Checkpoint, E5, R5> | undefined
}

export type AnyHandlers<A, R> = Handlers<A, unknown, R, unknown, R, unknown, R, unknown, R>

export type AnyOptions<A extends KubeObject> = Settings &
  AnyHandlers<A, unknown> &
  Relations<ReadonlyArray<ChildSet>, ReadonlyArray<Readable>, string> &
  Sources<A, unknown, unknown, ReadonlyArray<Owns>, ReadonlyArray<Watch>, ReadonlyArray<Trigger>, unknown, unknown>

/** What permissions follow from: a controller's options, as far as they say which requests it makes. */
export interface Uses extends Relations<ReadonlyArray<ChildSet>, ReadonlyArray<Readable>, string> {
  readonly name: string
  readonly for: object
  readonly owns?: ReadonlyArray<object> | undefined
  readonly watches?: ReadonlyArray<object> | undefined
  readonly cleanup?: unknown
}

/** What `Controller.run` and `Controller.once` give besides an Effect, for `Deploy`. A `pipe` of it lacks this. */
export interface Described {
  readonly uses: Uses
}

/** Settings, checked and in milliseconds. */
export interface ResolvedOptions extends QueueSettings {
  readonly name: string
  readonly concurrency: number
  readonly timeout: number
  readonly resync: number | undefined
  readonly syncTimeout: number
  readonly gracePeriod: number
  readonly finalizer: string
  readonly unselected: "keep" | "cleanup"
  readonly ownWrites: "versions" | "annotation" | "off"
  readonly unstamped: ReadonlyArray<Id>
  readonly condition: string | undefined
}

const refuse = (field: string, detail: string): Either.Either<never, InvalidInput> =>
  Either.left(new InvalidInput({ field, detail }))

export const resolveOptions = (
  name: string,
  settings: Settings & Pick<Uses, "condition">,
): Either.Either<ResolvedOptions, InvalidInput> =>
  Either.gen(function* () {
    const { backoff, debounce, resync, ownWrites = "versions", finalizer = `effect-kube/${name}` } = settings
    if (typeof name !== "string" || !isQualifiedName(`effect-kube/${name}`)) {
      const rule = 'at most 63 letters, digits, "-", "_" and ".", with a letter or digit at each end'
      return yield* refuse("name", `${JSON.stringify(name)} must be ${rule}`)
    }
    if (!finalizer.includes("/") || !isQualifiedName(finalizer)) {
      return yield* refuse("finalizer", `${JSON.stringify(finalizer)} must be a name such as "example.com/cleanup"`)
    }
    if (!["versions", "annotation", "off"].includes(ownWrites)) {
      return yield* refuse("ownWrites", 'it must be "versions", "annotation" or "off"')
    }
    const { unselected = "keep" } = settings
    if (unselected !== "keep" && unselected !== "cleanup")
      return yield* refuse("unselected", 'it must be "keep" or "cleanup"')
    const { condition } = settings
    if (condition !== undefined && (typeof condition !== "string" || !isQualifiedName(condition)))
      return yield* refuse("condition", 'it must be the type of a condition, such as "Ready"')
    const initial = yield* checkDuration("backoff.initial", backoff?.initial ?? 5, { min: 1 })
    const wait = yield* checkDuration("debounce.wait", debounce?.wait ?? 0)
    const ceiling = debounce === undefined ? 0 : yield* checkDuration("debounce.max", debounce.max, { min: wait })
    if (!Number.isFinite(ceiling)) return yield* refuse("debounce.max", "it must be finite, or a busy key would starve")
    return {
      name,
      finalizer,
      unselected,
      condition,
      ownWrites,
      unstamped: settings.unstamped ?? [Kinds.Deployment, Kinds.StatefulSet],
      concurrency: yield* positiveInteger("concurrency", settings.concurrency ?? 1),
      timeout: yield* checkDuration("timeout", settings.timeout ?? Duration.infinity, { min: 1 }),
      backoff: {
        initial,
        max: yield* checkDuration("backoff.max", backoff?.max ?? Math.max(initial, 1_000_000), { min: initial }),
      },
      debounce: { wait, max: ceiling },
      resync: resync === undefined ? undefined : yield* checkDuration("resync", resync),
      syncTimeout: yield* checkDuration("syncTimeout", settings.syncTimeout ?? "2 minutes", { min: 1 }),
      gracePeriod: yield* checkDuration("gracePeriod", settings.gracePeriod ?? "30 seconds"),
    }
  })
