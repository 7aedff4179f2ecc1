import * as Cause from "effect/Cause"
import * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import * as FiberRef from "effect/FiberRef"
import * as Runtime from "effect/Runtime"
import { clusterOf } from "../client/cluster.js"
import { inheritedLabels } from "../edition/effect3/metrics.js"
import { logsDebug } from "../edition/effect3/runtime.js"
import { currentReader, type Reader } from "../informer/reader.js"
import { firstToEnd } from "../internal/race.js"
import { sleep, stopwatch } from "../internal/time.js"
import { uuid } from "../internal/uuid.js"
import type { Cluster, RunningController } from "../model/cluster.js"
import { type KubeObject, splitKey } from "../model/object.js"
import type { Source } from "../model/source.js"
import { Hooks } from "../plugin/installed.js"
import { Client } from "../writes/Client.js"
import type { Synced } from "./checkpoint/capture.js"
import { type Checkpointer, openCheckpoint } from "./checkpoint/checkpointer.js"
import { Dispatcher } from "./dispatcher.js"
import { SyncTimeout } from "./errors.js"
import type { HandlerRegistration } from "./eventHandlers.js"
import { Journal } from "./explain/journal.js"
import { type Asked, explanationOf, overviewOf } from "./explain/report.js"
import { because } from "./explain/wake.js"
import { currentMakeGate } from "./gate.js"
import type { HeldKeys } from "./heldKeys.js"
import { controllerMetrics, measureRunning } from "./metrics.js"
import { type AnyOptions, resolveOptions } from "./options.js"
import { OwnWriter } from "./own/writer.js"
import type { ReconcileRequest, ReconcileResult } from "./queue.js"
import { makeReconciler, type RunObserver } from "./reconcile.js"
import { type Starting, startSources } from "./startSources.js"
import { StraySearch } from "./strays.js"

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
    const clock = yield* Effect.clock
    const runFork = Runtime.runFork(yield* Effect.runtime<never>())
    const journal = new Journal({
      wall: () => clock.unsafeCurrentTimeMillis(),
      now: dispatcher.now,
      log: ({ key, message }) => runFork(Effect.annotateLogs(Effect.logWarning(message), { controller: name, key })),
    })
    dispatcher.onDone = (key) => journal.end(key)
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
    const starting: Starting = {
      settings,
      client,
      dispatcher,
      writer,
      journal,
      sources: [],
      reader,
      checkpointer,
      isPass: pass !== undefined,
    }
    let registered: ReadonlyArray<HandlerRegistration> = []
    const makeGate = yield* FiberRef.get(currentMakeGate)
    const gate = makeGate && (yield* makeGate(starting))
    dispatcher.gate = gate
    let heldKeys: HeldKeys | undefined
    const asked = (): Asked => ({ name, journal, dispatcher, sources: running.sources, heldKeys })
    const running: RunningController = {
      name,
      explain: (ref) => explanationOf(asked(), ref),
      overview: () => overviewOf(asked()),
      get sources() {
        return [...new Set([...starting.sources, ...stillAwaited()])]
      },
      health: () => ({ name, state, ...dispatcher.load, ...(gate && { sharding: gate.health() }) }),
      queueSize: () => dispatcher.queue.size,
      enqueue: (key) => dispatcher.add(key, 0, because("test")),
      overlayOf: (source) => writer.overlayOf(source),
      hasChangesInFlight: () => registered.some((registration) => registration.inFlight().length > 0),
      skipDelays: () => dispatcher.skipDelays(),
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
    registered = primary.registrations
    heldKeys = primary.heldKeys
    yield* Effect.forkScoped(Effect.interruptible(journal.watchRuns))
    const { source, lifecycle } = primary
    const strays = lifecycle.hasCleanup
      ? new StraySearch({ ...starting, source, departures: lifecycle.departures })
      : undefined
    if (strays) yield* strays.start()
    const searchForStrays = (): void => strays?.searchAll()
    if (gate) yield* gate.start((key) => lifecycle.forget(key), searchForStrays)
    else searchForStrays()
    // A pass ends once its mappers have drained, and a stray's key may still come until the search has been tried.
    const registrations = primary.registrations.map((registration, at) =>
      at === 0 && strays ? { ...registration, drained: strays.tried } : registration,
    )
    const hooks = yield* Hooks
    const synced = { ...primary, registrations, writer, dispatcher, cluster }
    const reconcile = makeReconciler({
      ...synced,
      journal,
      logsRuns: yield* logsDebug,
      settings,
      onError: options.onError,
      hooks,
      metrics,
      observer: pass,
    })
    const work = (request: ReconcileRequest): Effect.Effect<ReconcileResult, never, unknown> =>
      Effect.locally(reconcile(request), currentReader, { ...reader, namespace: splitKey(request.key).namespace })
    const workers = dispatcher.run(
      checkpointer ? (request) => Effect.flatMap(checkpointer.beforeHandler, () => work(request)) : work,
    )
    const run = pass?.run(synced, workers, checkpointer) ?? workers
    return yield* checkpointer?.around(synced, run) ?? run
  }).pipe(
    Effect.scoped,
    Effect.onError((cause) =>
      Effect.map(Client, ({ connection }) => {
        // A pass that is over ends its workers with itself as the failure.
        const why = pass !== undefined && Cause.squash(cause) === pass ? Cause.empty : cause
        for (const observer of clusterOf(connection).observers) observer.onStop(options.name, why)
      }),
    ),
  )
