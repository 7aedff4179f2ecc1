import * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import * as Runtime from "effect/Runtime"
import type * as Scope from "effect/Scope"
import * as Stream from "effect/Stream"
import { Client } from "../client/Client.js"
import type { Core } from "../informer/core.js"
import { resolveKey } from "../informer/reads.js"
import type { KubeObject } from "../model/object.js"
import { sleep, stopwatch } from "../model/time.js"
import { uuid } from "../model/uuid.js"
import { Hooks } from "../plugin/hooks.js"
import { Dispatcher } from "./dispatcher.js"
import { SyncTimeout } from "./errors.js"
import { metersOf } from "./meters.js"
import { type Checked, type Child, check, type Settings, type Sources, type Trigger, type Watch } from "./options.js"
import { OwnWriter } from "./own/writer.js"
import { controllersOn } from "./registry.js"
import { feedOf } from "./sources.js"
import { followOwned, followPrimary, followWatched, type Target, wakeAll } from "./triggers.js"
import { type AnyHandlers, makeTurn } from "./turn.js"

export type AnyOptions<A extends KubeObject> = Settings &
  AnyHandlers<A, unknown> &
  Sources<A, unknown, unknown, ReadonlyArray<Child>, ReadonlyArray<Watch>, ReadonlyArray<Trigger>>

const syncDeadline = (settings: Checked, cores: ReadonlyArray<Core<KubeObject>>): Effect.Effect<never, SyncTimeout> =>
  Effect.flatMap(sleep(settings.syncTimeout), () => {
    const late = cores.find((core) => core.version === undefined)
    if (late === undefined) return Effect.never
    const after = Duration.millis(settings.syncTimeout)
    return new SyncTimeout({ controller: settings.name, resource: late.resourceName, after, cause: late.vitals.error })
  })

/** Puts a controller's parts together and runs it. */
export const start = <A extends KubeObject>(
  options: AnyOptions<A>,
  scope: Scope.Scope,
): Effect.Effect<never, unknown, unknown> =>
  Effect.gen(function* () {
    const settings = yield* check(options.name, options)
    const { name, ownWrites: mode, unstamped, resync } = settings
    const client = yield* Client
    const { connection } = client
    const informer = yield* options.for
    const children = yield* Effect.all(options.owns ?? [])
    const watches = yield* Effect.all(options.watches ?? [])
    const primary = feedOf(informer, { filter: options.filter })
    const owned = children.map((child) => ("feed" in child ? child.feed : feedOf(child)))
    const cores = [primary, ...owned, ...watches.map(({ feed }) => feed)].map(({ core }) => core)

    const meters = metersOf(name)
    const dispatcher = new Dispatcher(settings, meters, yield* stopwatch)
    const writer = new OwnWriter({ name, mode, unstamped, connection, id: yield* uuid })
    const status = { name, dispatcher, informers: cores, started: false }
    yield* Effect.acquireRelease(
      Effect.sync(() => controllersOn(connection).add(status)),
      (all) =>
        Effect.sync(() => {
          all.delete(status)
          writer.close()
        }),
    )
    const runFork = Runtime.runFork(yield* Effect.runtime<never>())
    const target: Target = {
      primary: primary.core,
      writer,
      resync,
      add: (key, priority) => dispatcher.add(key, priority),
      warn: (message, cause) => runFork(Effect.logWarning(message, cause)),
    }

    const guard = (effect: Effect.Effect<unknown, unknown, unknown>) =>
      Effect.forkIn(
        Effect.catchAllCause(Effect.interruptible(effect), (cause) => Effect.sync(() => dispatcher.fail(cause))),
        scope,
      )
    for (const core of cores) yield* guard(core.stopped)
    for (const trigger of options.triggers ?? []) {
      const wake = (ref: Stream.Stream.Success<Trigger>): void =>
        ref === undefined ? wakeAll(target, 0) : target.add(resolveKey(primary.core, ref), 0)
      yield* guard(Stream.runForEachChunk(trigger, (refs) => Effect.sync(() => Array.from(refs, wake))))
    }
    yield* followPrimary(target, primary)
    for (const feed of owned) yield* followOwned(target, feed)
    const mapped = yield* Effect.forEach(watches, (watched) => followWatched(target, watched))

    // Mappers finish the initial lists first, or each key would run once for its own and again for theirs.
    const synced = Effect.all([...cores.map((core) => core.ready), Effect.yieldNow(), ...mapped])
    yield* Effect.interruptible(
      Effect.raceFirst(synced, Effect.raceFirst(syncDeadline(settings, cores), dispatcher.failed)),
    )
    status.started = true
    const hooks = yield* Hooks
    return yield* dispatcher.run(
      makeTurn({ settings, handlers: options, informer, client, hooks, writer, dispatcher, meters }),
    )
  })
