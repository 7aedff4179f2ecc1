import * as Cause from "effect/Cause"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as Fiber from "effect/Fiber"
import * as Option from "effect/Option"
import type * as Scope from "effect/Scope"
import { type ClusterConnection, currentWatchObserver } from "../client/cluster.js"
import { pushStreamOf } from "../client/push.js"
import { inheritedLabels } from "../edition/effect3/metrics.js"
import { firstToEnd } from "../internal/race.js"
import { InformerStopped } from "../model/informerErrors.js"
import { type ClientError, type DecodeError, InvalidInput } from "../model/KubeError.js"
import type { KubeObject } from "../model/object.js"
import type { Id, Resource } from "../model/Resource.js"
import { resourceName } from "../model/resources.js"
import { type View, viewOf } from "../model/views.js"
import { Hooks, hooksOf, withPlugins } from "../plugin/installed.js"
import { makeReporter, type Report } from "../plugin/reporter.js"
import { asDecoded, type Decoder, makeDecoder } from "../store/decoder.js"
import { withDecoding } from "../store/decoding.js"
import { InformerStore } from "../store/InformerStore.js"
import type { WatchEvent } from "../watch/events.js"
import { GroupKey, type InformerWatchOptions, watchSettingsOf } from "../watch/settings.js"
import { type WatchPushStream, WatchStream } from "../watch/WatchStream.js"
import { Client } from "../writes/Client.js"
import { DropCounter } from "./drops.js"
import { resolveNamespaces } from "./namespaces.js"
import { ResyncScheduler } from "./ResyncScheduler.js"
import { Reflector, type ReflectorParts } from "./reflector.js"
import type { Options, Requirements } from "./service.js"
import { InformerSource } from "./source.js"
import { UndecodableObjects } from "./undecodable.js"
import { scopeLastHeard, WatchHealth } from "./watchHealth.js"
import { currentWorkerRequest, type HasEnded } from "./workerRequest.js"

/** How many of an informer's namespaces may be listing at once. */
const CONCURRENT_LISTS = 8

/** Ends an informer because a watch has ended with this cause, which is empty if the scope was closed. */
const stop = <A extends KubeObject>(source: InformerSource<A>, cause: Cause.Cause<ClientError>): Effect.Effect<void> =>
  Effect.suspend(() => {
    const resource = source.resourceName
    if (source.exit !== undefined) return Effect.void
    if (Cause.isInterruptedOnly(cause))
      return Effect.sync(() => source.stop(Exit.fail(new InformerStopped({ resource }))))
    const failure = Cause.map(cause, (error) => new InformerStopped({ resource, cause: error }))
    source.stop(Exit.failCause(failure))
    // Before the first sync, whoever waits for it gets the failure.
    return source.synced ? Effect.logError(`The informer for ${resource} has stopped`, failure) : Effect.void
  })

const FROZEN =
  "its watch ended with the worker's request that started it. Start one in each request, or keep it in a Durable Object"

const stopIfFrozen = <A extends KubeObject>(source: InformerSource<A>, hasEnded: HasEnded): Effect.Effect<void> =>
  Effect.flatMap(
    Effect.suspend(() => (source.exit === undefined ? hasEnded : Effect.succeed(false))),
    (ended) =>
      ended ? stop(source, Cause.fail(new InvalidInput({ field: "informer", detail: FROZEN }))) : Effect.void,
  )

const viewOfCache = <A extends KubeObject, I extends KubeObject>(
  resource: Resource<A, I>,
  transformers: ReadonlyArray<unknown>,
  { decode }: Decoder<A>,
  cache: { readonly source: InformerSource<A> | undefined },
): View => viewOf(resource, transformers, decode, (key) => cache.source?.get(key))

/** Joins the stages of an informer (watch, decoding, store, listeners), and runs them for as long as the scope lasts. */
export const start = <A extends KubeObject, I extends KubeObject>(
  resource: Resource<A, I>,
  { namespaces, ...options }: Options<A>,
): Effect.Effect<InformerSource<A>, InvalidInput, Requirements | Scope.Scope> =>
  Effect.gen(function* () {
    yield* watchSettingsOf(resource, options)
    const followNamespaces =
      namespaces === undefined ? undefined : yield* resolveNamespaces(resource, namespaces, options)
    const stores = yield* InformerStore
    const [watches, scheduler, hooks, clock, labels, report] = yield* Effect.all([
      WatchStream,
      ResyncScheduler,
      Hooks,
      Effect.clock,
      inheritedLabels,
      makeReporter,
    ])
    const plural = resourceName(resource)
    const name = options.name ?? plural
    yield* scopeLastHeard(name, plural, labels)

    const onUndecodable = (error: DecodeError): void =>
      report({ _tag: "Undecodable", resource: plural, key: error.key ?? "", error })
    const { plugins, transform } = withPlugins(yield* hooksOf(stores), hooks.plugins)
    const decoder = makeDecoder(resource, transform, options.transform)
    const storeOptions = { ...options, transform: undefined, onUndecodable }

    const makeReflectorParts = (namespace?: string): Effect.Effect<ReflectorParts<A>, InvalidInput> =>
      Effect.map(stores.make(asDecoded<A>(resource), storeOptions), (bareStore) => {
        const undecodable = new UndecodableObjects()
        const reportHere: Report = namespace ? (event) => report(Object.assign(event, { namespace })) : report
        return {
          namespace,
          undecodable,
          report: reportHere,
          health: new WatchHealth(name, plural, reportHere, () => clock.unsafeCurrentTimeMillis(), labels),
          store: withDecoding(bareStore, decoder, (error, json) => {
            undecodable.note({ json, error })
            onUndecodable(error)
          }),
        }
      })

    const drops = new DropCounter(plural, labels, hooks.observesLifecycle ? report : undefined)
    const source = new InformerSource(
      { name, resource, watch: options, decoder, namespaces, scheduler, pluginFilter: hooks.filter, report, drops },
      yield* makeReflectorParts(),
    )
    const requestHasEnded = yield* currentWorkerRequest
    source.stopIfFrozen = requestHasEnded && stopIfFrozen(source, requestHasEnded)
    const { main, members } = source
    const stopWith = (exit: Exit.Exit<unknown, ClientError>): Effect.Effect<void> =>
      stop(source, Exit.isFailure(exit) ? exit.cause : Cause.empty)

    // A watch that goes through no client names no cluster, and the informer must still show in some health report.
    const nearest = Option.getOrUndefined(yield* Effect.serviceOption(Client))?.connection
    // The view outlives the informer, and must not keep its cache alive.
    const cache: { source: InformerSource<A> | undefined } = { source }
    const view =
      decoder.transforms && !resource.metadataOnly
        ? viewOfCache(resource, [...plugins, options.transform], decoder, cache)
        : undefined
    const onWatch = (watched: Id, connection: ClusterConnection): void => {
      source.onWatch(watched, connection)
      if (view !== undefined) source.cluster?.writes.views.open(view)
    }
    const unregister = (): void => {
      source.reportTo(undefined)
      cache.source = undefined
      if (view !== undefined) source.cluster?.writes.views.close(view)
    }
    yield* Effect.acquireRelease(
      Effect.sync(() => source.reportTo(nearest)),
      () => Effect.map(stop(source, Cause.empty), unregister),
    )

    const runWatch = (reflector: Reflector<A>, options: InformerWatchOptions): Effect.Effect<unknown> => {
      const isWanted = (): boolean => reflector === main || members.get(options.namespace) === reflector
      const pushed: WatchPushStream<I> = pushStreamOf(watches.watch(resource, options))
      // A wrapped Stream has no origin, and names its connection through `currentWatchObserver` before its first event.
      if (pushed.origin) onWatch(pushed.origin.resource, pushed.origin.connection)
      const receive = (events: ReadonlyArray<WatchEvent>): boolean => {
        if (isWanted()) reflector.apply(events)
        return true
      }
      return pushed.run(receive, decoder.intakeFor(reflector.parts.store)).pipe(
        Effect.onExit((exit) => (isWanted() ? stopWith(exit) : Effect.void)),
        Effect.exit,
      )
    }

    const fibers = new Map<string, Fiber.Fiber<unknown>>()
    const permits = Effect.unsafeMakeSemaphore(CONCURRENT_LISTS)
    const updateNamespaces = (wanted: ReadonlySet<string>): Effect.Effect<boolean, InvalidInput> =>
      Effect.gen(function* () {
        for (const namespace of wanted) {
          if (members.has(namespace)) continue
          const reflector = new Reflector(source, yield* makeReflectorParts(namespace))
          for (const [name, indexer] of source.addedIndexes) reflector.parts.store.addIndex(name, indexer)
          members.set(namespace, reflector)
          fibers.set(
            namespace,
            yield* Effect.fork(
              runWatch(reflector, { ...options, namespace, [GroupKey]: { permits, notOlderThan: source.highestLeft } }),
            ),
          )
        }
        for (const [namespace, fiber] of fibers) {
          if (wanted.has(namespace)) continue
          fibers.delete(namespace)
          source.leave(namespace)
          yield* Fiber.interrupt(fiber)
        }
        main.settled = true
        source.checkSynced()
        source.endBatch()
        source.wake()
        return true
      })

    // The watches of the namespaces are children of the fiber that follows them, and so end when the informer stops.
    const run = followNamespaces
      ? Effect.suspend(() => followNamespaces(updateNamespaces, watches, main.parts.health)).pipe(
          Effect.zipRight(Effect.never),
          Effect.onExit(stopWith),
          firstToEnd(source.until(() => false)),
          Effect.exit,
        )
      : runWatch(main, options)
    yield* run.pipe(Effect.locally(currentWatchObserver, onWatch), Effect.interruptible, Effect.forkScoped)
    // A fixed list of namespaces is in place at the return, as a single watch is. A stop is for readers to report.
    if (Array.isArray(namespaces)) yield* Effect.exit(source.until(() => main.settled))
    return source
  })
