import * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import * as FiberRef from "effect/FiberRef"
import * as Runtime from "effect/Runtime"
import type * as Scope from "effect/Scope"
import * as Stream from "effect/Stream"
import { clusterOf } from "../client/cluster.js"
import type { ClientService } from "../client/service.js"
import { inheritedLabels } from "../edition/effect3/metrics.js"
import type { Informer } from "../informer/Informer.js"
import { addScopedListener } from "../informer/listener.js"
import { currentReader, type Reader } from "../informer/reader.js"
import { firstToEnd } from "../internal/race.js"
import { sleep, stopwatch } from "../internal/time.js"
import { uuid } from "../internal/uuid.js"
import type { Cluster, RunningController } from "../model/cluster.js"
import type { InvalidInput } from "../model/KubeError.js"
import { type KubeObject, splitKey } from "../model/object.js"
import type { Source } from "../model/source.js"
import { Hooks } from "../plugin/installed.js"
import { Client } from "../writes/Client.js"
import type { Synced } from "./checkpoint/capture.js"
import { type Checkpointer, openCheckpoint, type Roles, refuseWrapped } from "./checkpoint/checkpointer.js"
import { Dispatcher } from "./dispatcher.js"
import { SyncTimeout } from "./errors.js"
import {
  addOwnedHandler,
  addPrimaryHandler,
  type ControllerHandle,
  enqueueAll,
  type HandlerRegistration,
  type SubscribedEntry,
} from "./eventHandlers.js"
import { currentMakeGate } from "./gate.js"
import { HeldKeys } from "./heldKeys.js"
import { type AnyHandlers, Lifecycle } from "./lifecycle.js"
import { addWatchedHandler } from "./mappers.js"
import { controllerMetrics, measureRunning } from "./metrics.js"
import {
  type Child,
  type ResolvedOptions,
  resolveOptions,
  type Settings,
  type Sources,
  type Trigger,
  type Watch,
} from "./options.js"
import { OwnWriter } from "./own/writer.js"
import { HIGHEST_PRIORITY, LOW_PRIORITY, type ReconcileRequest, type ReconcileResult } from "./queue.js"
import { makeReconciler, type RunObserver } from "./reconcile.js"
import { entryOf, type InformerEntry } from "./sources.js"
import { StraySearch } from "./strays.js"
import { subscribeTo } from "./subscribe.js"

export type AnyOptions<A extends KubeObject> = Settings &
  AnyHandlers<A, unknown> &
  Sources<A, unknown, unknown, ReadonlyArray<Child>, ReadonlyArray<Watch>, ReadonlyArray<Trigger>, unknown, unknown>

/** A controller's parts that exist before its informers do. */
interface Starting {
  readonly settings: ResolvedOptions
  readonly client: ClientService
  readonly dispatcher: Dispatcher
  readonly writer: OwnWriter
  /** Its informers, added as they are acquired. */
  readonly sources: Array<Source>
  readonly reader: Reader
  readonly checkpointer: Checkpointer | undefined
  readonly pass: Pass | undefined
}

/** What `Controller.once` adds to a controller. */
export interface Pass extends RunObserver {
  /** Runs the workers until the pass is over. */
  run(
    controller: Synced,
    workers: Effect.Effect<never, unknown, unknown>,
    checkpointer: Checkpointer | undefined,
  ): Effect.Effect<never, unknown, unknown>
}

const syncDeadline = ({ settings, sources }: Starting, cluster: Cluster): Effect.Effect<never, SyncTimeout> =>
  Effect.flatMap(sleep(settings.syncTimeout), () => {
    // It may be waiting for an informer that is still being made, or for one that a mapper reads.
    const late = [...sources, ...cluster.informers].find((source) => !source.synced)
    const after = Duration.millis(settings.syncTimeout)
    return new SyncTimeout({
      controller: settings.name,
      resource: late?.resourceName,
      after,
      cause: late?.health().error,
    })
  })

/** Stops the controller when one of its informers stops. */
const failWith = (source: Source, dispatcher: Dispatcher): Effect.Effect<unknown, never, Scope.Scope> => {
  const onStop = (exit: NonNullable<Source["exit"]>): void => {
    if (exit._tag === "Failure") dispatcher.fail(exit.cause)
  }
  return Effect.map(addScopedListener(source, { onChange: () => {}, onStop }), () => source.exit && onStop(source.exit))
}

/** Has every informer and trigger fill the queue for as long as the scope lasts, and waits until they have synced. */
const startSources = <A extends KubeObject>(
  options: AnyOptions<A>,
  { settings, client, dispatcher, writer, sources, reader, checkpointer, pass }: Starting,
): Effect.Effect<
  {
    readonly informer: Informer<A>
    readonly source: Source<A>
    readonly lifecycle: Lifecycle<A, unknown>
    readonly heldKeys: HeldKeys
    readonly registrations: ReadonlyArray<HandlerRegistration>
  },
  unknown,
  unknown
> =>
  Effect.gen(function* () {
    const { filter } = options
    const subscribe = (field: string, entry: InformerEntry): Effect.Effect<SubscribedEntry, InvalidInput> =>
      Effect.map(subscribeTo(entry.informer, field, settings.resync), (subscription) => ({ ...entry, subscription }))

    const informer = yield* options.for
    const subscription = yield* subscribeTo(informer, "for", settings.resync)
    const lifecycle = new Lifecycle<A, unknown>(options, settings, client, subscription.source, writer)
    const primary = {
      ...entryOf(informer, { filter: filter && ((change) => filter(change) || lifecycle.mustSee(change)) }),
      subscription,
    }
    const owned = yield* Effect.forEach(options.owns ?? [], (acquire) =>
      Effect.flatMap(acquire, (child) => subscribe("owns", "entry" in child ? child.entry : entryOf(child))),
    )
    const watched = yield* Effect.forEach(options.watches ?? [], (acquire) =>
      Effect.flatMap(acquire, ({ entry, map }) =>
        Effect.map(subscribe("watches", entry), (subscribed) => ({ ...subscribed, map })),
      ),
    )
    const all: ReadonlyArray<SubscribedEntry> = [primary, ...owned, ...watched]
    sources.push(...all.map(({ subscription }) => subscription.source))
    const roles: Roles = all.map((one, at) => [at === 0 ? "for" : at <= owned.length ? "owns" : "watches", one])
    if (checkpointer || pass) yield* refuseWrapped(roles)

    const heldKeys = new HeldKeys(
      subscription.source,
      owned.map(({ subscription }) => subscription.source),
      sources,
      (key, priority) => dispatcher.add(key, priority),
    )
    yield* heldKeys.listen

    const runFork = Runtime.runFork(yield* Effect.runtime<never>())
    const controller: ControllerHandle = {
      primary: subscription.source,
      writer,
      reader,
      isPass: pass !== undefined,
      isDeleted: (key, uid) => lifecycle.departures.isDeleted(key, uid),
      enqueue: (key, priority) => dispatcher.add(key, priority),
      warn: (message, cause) => runFork(Effect.logWarning(message, cause)),
      fail: (cause) => dispatcher.fail(cause),
    }
    for (const source of sources) yield* failWith(source, dispatcher)
    for (const trigger of options.triggers ?? []) {
      const enqueue = (ref: Stream.Stream.Success<Trigger>): void =>
        ref === undefined ? enqueueAll(controller, 0) : controller.enqueue(controller.primary.keyFor(ref), 0)
      yield* Stream.runForEachChunk(trigger, (refs) => Effect.sync(() => Array.from(refs, enqueue))).pipe(
        Effect.catchAllCause((cause) => Effect.sync(() => dispatcher.fail(cause))),
        Effect.forkScoped,
      )
    }
    // What a pass has left goes first in the next, and in a controller that keeps running, live changes do.
    const duePriority = pass ? HIGHEST_PRIORITY : LOW_PRIORITY
    const resumptions = checkpointer ? yield* checkpointer.resume(roles, client, lifecycle.departures, duePriority) : []
    const resumed = (subscribed: SubscribedEntry): SubscribedEntry => ({
      ...subscribed,
      resumption: resumptions[all.indexOf(subscribed)],
    })
    const registrations = yield* Effect.all([
      addPrimaryHandler(controller, resumed(primary), (key, object) => lifecycle.departures.add(key, object)),
      ...owned.map((subscribed) => addOwnedHandler(controller, resumed(subscribed))),
      ...watched.map((subscribed) => addWatchedHandler(controller, resumed(subscribed), subscribed.map)),
    ])

    // Mappers finish the initial lists first, or each key would run once for its own and again for theirs.
    const mapped = registrations.map(({ drained }) => drained)
    yield* Effect.all([...all.map(({ informer }) => informer.synced), Effect.yieldNow(), ...mapped])
    return { informer, source: subscription.source, lifecycle, heldKeys, registrations }
  })

/** Puts a controller's parts together and runs it, in a scope of its own. */
export const start = <A extends KubeObject>(
  options: AnyOptions<A>,
  pass?: Pass,
): Effect.Effect<never, unknown, unknown> =>
  Effect.gen(function* () {
    const settings = yield* resolveOptions(options.name, options)
    const { name, ownWrites: mode, unstamped } = settings
    const client = yield* Client
    const cluster = clusterOf(client.connection)
    const labels = yield* inheritedLabels
    const metrics = yield* controllerMetrics(name, labels)
    const dispatcher = new Dispatcher(settings, metrics, yield* stopwatch)
    yield* measureRunning(name, labels, () => Array.from(dispatcher.running.values(), (at) => dispatcher.now() - at))
    const writer = new OwnWriter({ name, mode, unstamped, id: yield* uuid })
    const checkpointer = yield* openCheckpoint(name, options.checkpoint, dispatcher)
    let state: "starting" | "running" = "starting"
    /** Other informers that a handler or a mapper has had to wait for. */
    const awaited = new Set<Source>()
    const stillAwaited = (): Set<Source> => {
      for (const source of awaited) if (source.exit !== undefined) awaited.delete(source)
      return awaited
    }
    const reader: Reader = {
      namespace: undefined,
      isStarting: () => state === "starting",
      waitsFor: (source) => stillAwaited().add(source),
    }
    const starting: Starting = { settings, client, dispatcher, writer, sources: [], reader, checkpointer, pass }
    const makeGate = yield* FiberRef.get(currentMakeGate)
    const gate = makeGate && (yield* makeGate(starting))
    dispatcher.gate = gate
    const running: RunningController = {
      get sources() {
        return [...new Set([...starting.sources, ...stillAwaited()])]
      },
      health: () => ({ name, state, ...dispatcher.load, ...(gate && { sharding: gate.health() }) }),
      queueSize: () => dispatcher.queue.size,
      enqueue: (key) => dispatcher.add(key, 0),
      overlayOf: (source) => writer.overlayOf(source),
    }
    yield* Effect.acquireRelease(
      Effect.sync(() => cluster.controllers.add(running)),
      (all) =>
        Effect.sync(() => {
          all.delete(running)
          writer.close()
        }),
    )
    const givenUp = firstToEnd(syncDeadline(starting, cluster), dispatcher.failed)
    const primary = yield* Effect.interruptible(firstToEnd(startSources(options, starting), givenUp))
    state = "running"
    const { source, lifecycle } = primary
    const strays = options.cleanup && new StraySearch({ ...starting, source, departures: lifecycle.departures })
    if (strays) yield* strays.start()
    const searchForStrays = (): void => strays?.searchAll()
    if (gate) yield* gate.start((key) => lifecycle.forget(key), searchForStrays)
    else searchForStrays()
    // A pass ends once its mappers have drained, and a stray's key may still come until the search has been tried.
    const registrations = primary.registrations.map((registration, at) =>
      at === 0 && strays ? { ...registration, drained: strays.tried } : registration,
    )
    const hooks = yield* Hooks
    const synced = { ...primary, registrations, writer, dispatcher }
    const reconcile = makeReconciler({ ...synced, settings, onError: options.onError, hooks, metrics, observer: pass })
    const work = (request: ReconcileRequest): Effect.Effect<ReconcileResult, never, unknown> =>
      Effect.locally(reconcile(request), currentReader, { ...reader, namespace: splitKey(request.key).namespace })
    const workers = dispatcher.run(
      checkpointer ? (request) => Effect.flatMap(checkpointer.beforeHandler, () => work(request)) : work,
    )
    const run = pass?.run(synced, workers, checkpointer) ?? workers
    return yield* checkpointer?.around(synced, run) ?? run
  }).pipe(Effect.scoped)
