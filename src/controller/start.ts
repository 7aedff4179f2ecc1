import * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import * as Runtime from "effect/Runtime"
import * as Stream from "effect/Stream"
import { Client } from "../client/Client.js"
import type { ConnectionService } from "../client/Connection.js"
import type { Filter } from "../informer/Filter.js"
import type { Informer } from "../informer/Informer.js"
import { resolveKey } from "../informer/reads.js"
import { type Core, informersOn } from "../informer/reflector.js"
import { sleep, stopwatch } from "../internal/time.js"
import { uuid } from "../internal/uuid.js"
import type { KubeObject } from "../model/object.js"
import { Hooks } from "../plugin/hooks.js"
import { keepsField } from "../store/changes.js"
import { Dispatcher } from "./dispatcher.js"
import { SyncTimeout } from "./errors.js"
import { metersOf } from "./metrics.js"
import { type Checked, type Child, check, type Settings, type Sources, type Trigger, type Watch } from "./options.js"
import { OwnWriter } from "./own/writer.js"
import { type AnyHandlers, makeTurn } from "./reconcile.js"
import { controllersOn } from "./registry.js"
import { feedOf } from "./sources.js"
import { followOwned, followPrimary, followWatched, type Target, wakeAll } from "./triggers.js"

export type AnyOptions<A extends KubeObject> = Settings &
  AnyHandlers<A, unknown> &
  Sources<A, unknown, unknown, ReadonlyArray<Child>, ReadonlyArray<Watch>, ReadonlyArray<Trigger>>

/** A controller's parts that exist before its informers do. */
interface Base {
  readonly settings: Checked
  readonly dispatcher: Dispatcher
  readonly writer: OwnWriter
  /** Filled in as they are acquired. */
  readonly informers: Array<Core<KubeObject>>
}

const syncDeadline = (
  { settings, informers }: Base,
  connection: ConnectionService,
): Effect.Effect<never, SyncTimeout> =>
  Effect.flatMap(sleep(settings.syncTimeout), () => {
    // It may be waiting for an informer that is still being made, or for one that a mapper reads.
    const late = [...informers, ...informersOn(connection)].find((core) => core.version === undefined)
    const after = Duration.millis(settings.syncTimeout)
    return new SyncTimeout({
      controller: settings.name,
      resource: late?.resourceName,
      after,
      cause: late?.vitals.error,
    })
  })

/** Without this, a filter could keep an object from its cleanup, and so from ever being deleted. */
const orDeleting =
  <A>(filter: Filter<A>): Filter<A> =>
  (change) =>
    (change._tag === "Updated" && !keepsField(change, "deletionTimestamp")) || filter(change)

/** Has every source feed the queue for as long as the scope lasts, and waits until they have synced. */
const connect = <A extends KubeObject>(
  options: AnyOptions<A>,
  { settings, dispatcher, writer, informers }: Base,
): Effect.Effect<Informer<A>, unknown, unknown> =>
  Effect.gen(function* () {
    const { filter, cleanup } = options
    const informer = yield* options.for
    const primary = yield* feedOf(informer, { filter: filter && cleanup ? orDeleting(filter) : filter })
    const owned = yield* Effect.forEach(options.owns ?? [], (entry) =>
      Effect.flatMap(entry, (child) => ("feed" in child ? Effect.succeed(child.feed) : feedOf(child))),
    )
    const watches = yield* Effect.all(options.watches ?? [])
    informers.push(...[primary, ...owned, ...watches.map(({ feed }) => feed)].map(({ core }) => core))

    const runFork = Runtime.runFork(yield* Effect.runtime<never>())
    const target: Target = {
      primary: primary.core,
      writer,
      resync: settings.resync,
      add: (key, priority) => dispatcher.add(key, priority),
      warn: (message, cause) => runFork(Effect.logWarning(message, cause)),
    }
    const guard = (effect: Effect.Effect<unknown, unknown, unknown>) =>
      Effect.forkScoped(Effect.catchAllCause(effect, (cause) => Effect.sync(() => dispatcher.fail(cause))))
    for (const core of informers) yield* guard(core.stopped)
    for (const trigger of options.triggers ?? []) {
      const wake = (ref: Stream.Stream.Success<Trigger>): void =>
        ref === undefined ? wakeAll(target, 0) : target.add(resolveKey(primary.core, ref), 0)
      yield* guard(Stream.runForEachChunk(trigger, (refs) => Effect.sync(() => Array.from(refs, wake))))
    }
    yield* followPrimary(target, primary)
    for (const feed of owned) yield* followOwned(target, feed)
    const mapped = yield* Effect.forEach(watches, (watched) => followWatched(target, watched))

    // Mappers finish the initial lists first, or each key would run once for its own and again for theirs.
    yield* Effect.all([...informers.map((core) => core.ready), Effect.yieldNow(), ...mapped])
    return informer
  })

/** Puts a controller's parts together and runs it, in a scope of its own. */
export const start = <A extends KubeObject>(options: AnyOptions<A>): Effect.Effect<never, unknown, unknown> =>
  Effect.gen(function* () {
    const settings = yield* check(options.name, options)
    const { name, ownWrites: mode, unstamped } = settings
    const client = yield* Client
    const { connection } = client
    const meters = metersOf(name)
    const dispatcher = new Dispatcher(settings, meters, yield* stopwatch)
    const writer = new OwnWriter({ name, mode, unstamped, connection, id: yield* uuid })
    const base: Base = { settings, dispatcher, writer, informers: [] }
    const status = { name, dispatcher, informers: base.informers, started: false }
    yield* Effect.acquireRelease(
      Effect.sync(() => controllersOn(connection).add(status)),
      (all) =>
        Effect.sync(() => {
          all.delete(status)
          writer.close()
        }),
    )
    const givenUp = Effect.raceFirst(syncDeadline(base, connection), dispatcher.failed)
    const informer = yield* Effect.interruptible(Effect.raceFirst(connect(options, base), givenUp))
    status.started = true
    const hooks = yield* Hooks
    return yield* dispatcher.run(
      makeTurn({ settings, handlers: options, informer, client, hooks, writer, dispatcher, meters }),
    )
  }).pipe(Effect.scoped)
