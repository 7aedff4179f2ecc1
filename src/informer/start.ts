import * as Cause from "effect/Cause"
import * as Chunk from "effect/Chunk"
import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import * as Exit from "effect/Exit"
import * as Option from "effect/Option"
import type * as Scope from "effect/Scope"
import * as Stream from "effect/Stream"
import { Client } from "../client/Client.js"
import { listingOf } from "../client/pager.js"
import type { ClientError, InvalidInput } from "../model/KubeError.js"
import type { KubeObject } from "../model/object.js"
import type { Resource } from "../model/Resource.js"
import { resourceName } from "../model/resources.js"
import { Hooks } from "../plugin/hooks.js"
import { makeReporter } from "../plugin/reporter.js"
import { InformerStore } from "../store/InformerStore.js"
import type { WatchOptions } from "../watch/events.js"
import { WatchStream } from "../watch/WatchStream.js"
import { InformerStopped } from "./errors.js"
import type { Options, Requirements } from "./Informer.js"
import { ResyncScheduler } from "./ResyncScheduler.js"
import { Core, informersOn } from "./reflector.js"

/** Builds an informer's core, and feeds it from a watch for as long as the scope lasts. */
export const start = <A extends KubeObject, I extends KubeObject>(
  resource: Resource<A, I>,
  options: Options<A>,
): Effect.Effect<Core<A>, InvalidInput, Requirements | Scope.Scope> =>
  Effect.gen(function* () {
    yield* listingOf(resource, options)
    const [stores, watches, scheduler, hooks, clock] = yield* Effect.all([
      InformerStore,
      WatchStream,
      ResyncScheduler,
      Hooks,
      Effect.clock,
    ])
    const connection = Option.getOrUndefined(yield* Effect.serviceOption(Client))?.connection
    const report = yield* makeReporter
    const name = resourceName(resource)
    const store = yield* stores.make(resource, {
      ...options,
      onUndecodable: (error) => {
        const key = error.key ?? ""
        if (core.store.versionOf(key) !== undefined) core.undecodable.add(key)
        report({ _tag: "Undecodable", resource: name, key, error })
      },
    })
    const watch: WatchOptions = { ...options, decode: options.decode === "lazy" ? "lazy" : "deferred" }
    const altered = resource.metadataOnly || options.transform !== undefined || hooks.transform !== undefined
    const core: Core<A> = new Core<A>({
      name: options.name ?? name,
      resource,
      watch,
      store,
      toJson: (object) => (altered ? undefined : Either.getOrUndefined(resource.codec.encode(object))),
      connection,
      scheduler,
      filter: hooks.filter,
      report,
      epochMillis: () => clock.unsafeCurrentTimeMillis(),
    })

    const peers = connection && informersOn(connection)
    const stop = (cause: Cause.Cause<ClientError>): Effect.Effect<void> =>
      Effect.suspend(() => {
        if (core.exit !== undefined) return Effect.void
        if (Cause.isInterruptedOnly(cause))
          return Effect.sync(() => core.stop(Exit.fail(new InformerStopped({ resource: name }))))
        const failure = Cause.map(cause, (error) => new InformerStopped({ resource: name, cause: error }))
        core.stop(Exit.failCause(failure))
        // Before the first sync, whoever waits for it is told.
        return core.version === undefined
          ? Effect.void
          : Effect.logError(`The informer for ${name} has stopped`, failure)
      })
    yield* Effect.acquireRelease(
      Effect.sync(() => peers?.add(core)),
      () =>
        Effect.zipRight(
          stop(Cause.empty),
          Effect.sync(() => peers?.delete(core)),
        ),
    )
    yield* Stream.runForEachChunk(watches.watch(resource, watch), (events) => {
      core.ingest(Chunk.toReadonlyArray(events))
      // Lets subscribers take this batch, even if the next has arrived already.
      return Effect.yieldNow()
    }).pipe(
      Effect.onExit((exit) => stop(Exit.isFailure(exit) ? exit.cause : Cause.empty)),
      Effect.exit,
      Effect.interruptible,
      Effect.forkScoped,
    )
    return core
  })
