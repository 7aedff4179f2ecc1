import * as Cause from "effect/Cause"
import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import * as Exit from "effect/Exit"
import * as Option from "effect/Option"
import type * as Scope from "effect/Scope"
import { Client } from "../client/Client.js"
import { currentWatchObserver } from "../client/cluster.js"
import { pushSourceOf } from "../internal/push.js"
import { InformerStopped } from "../model/informerErrors.js"
import type { ClientError, DecodeError, InvalidInput } from "../model/KubeError.js"
import type { KubeObject, Live } from "../model/object.js"
import type { Resource } from "../model/Resource.js"
import { resourceName } from "../model/resources.js"
import type { Source } from "../model/source.js"
import { type Composed, Hooks } from "../plugin/hooks.js"
import { inheritedLabels } from "../plugin/metrics.js"
import { makeReporter } from "../plugin/reporter.js"
import { asDecoded, makeDecoder, PluginTransformKey } from "../store/decoder.js"
import { withDecoding } from "../store/decoding.js"
import { InformerStore, type InformerStoreService, type Store } from "../store/InformerStore.js"
import type { WatchOptions } from "../watch/events.js"
import { watchSettingsOf } from "../watch/settings.js"
import { WatchStream } from "../watch/WatchStream.js"
import { DropCounter } from "./drops.js"
import type { Options, Requirements } from "./Informer.js"
import { ResyncScheduler } from "./ResyncScheduler.js"
import { Reflector } from "./reflector.js"
import { InformerSource } from "./source.js"
import { WatchHealth } from "./watchHealth.js"

/** An informer that is running. Its store is for the informer's own reads, and everybody else gets the source. */
export interface Started<A extends KubeObject> {
  readonly source: Source<A>
  readonly store: Store<A>
}

const STARTING_TURNS = 8

/** Ends an informer because its watch has ended with this cause, which is empty if the scope was closed. */
const stop = <A extends KubeObject>(
  reflector: Reflector<A>,
  resource: string,
  cause: Cause.Cause<ClientError>,
): Effect.Effect<void> =>
  Effect.suspend(() => {
    if (reflector.exit !== undefined) return Effect.void
    if (Cause.isInterruptedOnly(cause))
      return Effect.sync(() => reflector.stop(Exit.fail(new InformerStopped({ resource }))))
    const failure = Cause.map(cause, (error) => new InformerStopped({ resource, cause: error }))
    reflector.stop(Exit.failCause(failure))
    // Before the first sync, whoever waits for it gets the failure.
    return reflector.version === undefined
      ? Effect.void
      : Effect.logError(`The informer for ${resource} has stopped`, failure)
  })

/** Joins the stages of an informer (watch, decoding, store, listeners), and runs them for as long as the scope lasts. */
export const start = <A extends KubeObject, I extends KubeObject>(
  resource: Resource<A, I>,
  options: Options<A>,
): Effect.Effect<Started<A>, InvalidInput, Requirements | Scope.Scope> =>
  Effect.gen(function* () {
    yield* watchSettingsOf(resource, options)
    const stores: InformerStoreService & { readonly [PluginTransformKey]?: Composed["transform"] } =
      yield* InformerStore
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

    const onUndecodable = (error: DecodeError): void =>
      report({ _tag: "Undecodable", resource: plural, key: error.key ?? "", error })
    const decoder = makeDecoder(resource, stores[PluginTransformKey] ?? hooks.transform, options.transform)
    const lazy = options.decode === "lazy" && decoder.isIdentity
    const storeOptions = { ...options, transform: undefined, decode: lazy ? "lazy" : "eager", onUndecodable } as const
    const bareStore = yield* stores.make(asDecoded<A>(resource), storeOptions)
    const store: Store<A> = withDecoding(bareStore, decoder, (error, json) => {
      reflector.undecodable.note({ json, error })
      onUndecodable(error)
    })
    const toServerJson = (object: Live<A>): Live | undefined =>
      !resource.metadataOnly && Either.getOrUndefined(bareStore.prepare(object)) === object
        ? decoder.originalOf(object)
        : undefined

    const watch: WatchOptions = { ...options, decode: lazy ? "lazy" : "deferred" }
    const health = new WatchHealth(name, plural, report, () => clock.unsafeCurrentTimeMillis(), labels)
    const drops = new DropCounter(plural, labels, hooks.observesLifecycle ? report : undefined)
    const reflector: Reflector<A> = new Reflector({
      resource,
      store,
      pluginFilter: hooks.filter,
      report,
      health,
      drops,
    })
    const hasPluginFilter = hooks.filter !== undefined
    const source = new InformerSource({
      name,
      resource,
      watch,
      store,
      reflector,
      health,
      scheduler,
      hasPluginFilter,
      toServerJson,
    })

    // A watch that goes through no client names no cluster, and the informer must still show in some health report.
    const nearest = Option.getOrUndefined(yield* Effect.serviceOption(Client))?.connection
    yield* Effect.acquireRelease(
      Effect.sync(() => source.reportTo(nearest)),
      () => Effect.map(stop(reflector, plural, Cause.empty), () => source.reportTo(undefined)),
    )
    yield* pushSourceOf(watches.watch(resource, watch))
      .run((events) => {
        reflector.apply(events)
        return true
      })
      .pipe(
        Effect.locally(currentWatchObserver, (watched, connection) => source.onWatch(watched, connection)),
        Effect.onExit((exit) => stop(reflector, plural, Exit.isFailure(exit) ? exit.cause : Cause.empty)),
        Effect.exit,
        Effect.interruptible,
        Effect.forkScoped,
      )
    // The watch names its cluster as it starts, which takes a turn for each fiber that it forks.
    for (let turn = 0; turn < STARTING_TURNS && source.cluster === undefined; turn++) yield* Effect.yieldNow()
    return { source, store }
  })
