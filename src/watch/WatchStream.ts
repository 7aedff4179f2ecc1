import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import type * as Layer from "effect/Layer"
import type * as Stream from "effect/Stream"
import type { ClusterConnection } from "../client/cluster.js"
import { type PushStream, withPushStream } from "../client/push.js"
import type { ClientService } from "../client/service.js"
import { layerPerCluster } from "../edition/effect3/runtime.js"
import { firstToEnd } from "../internal/race.js"
import type { ClientError } from "../model/KubeError.js"
import type { KubeObject } from "../model/object.js"
import type { Id, Resource } from "../model/Resource.js"
import { Client } from "../writes/Client.js"
import { listAndWatch } from "./driver.js"
import type { WatchEvent, WatchOptions } from "./events.js"
import type { Intake } from "./items.js"
import type { InformerWatchOptions } from "./settings.js"
import { CallbackSink, streamOfSink } from "./sink.js"

/** Lists and then watches a resource, without end, and never back in time. */
export interface WatchStreamService {
  /**
   * A snapshot, then live events. It recovers from every fault that can heal, and says so with a `Failed` event;
   * it fails only on one that cannot, such as a bad selector. Ending the stream aborts the request.
   * Objects are the server's JSON: a resource's Schema is applied later, before the store.
   */
  readonly watch: <A extends KubeObject, I extends KubeObject>(
    resource: Resource<A, I>,
    options?: WatchOptions,
  ) => Stream.Stream<WatchEvent<I>, ClientError>
}

/** The push stream of a watch. Only that of the default `WatchStream`, unwrapped, has an `origin` and uses the `intake`. */
export interface WatchPushStream<I> extends PushStream<WatchEvent<I>, ClientError> {
  readonly origin?: { readonly resource: Id; readonly connection: ClusterConnection }
  run(receive: (events: ReadonlyArray<WatchEvent<I>>) => boolean, intake?: Intake): Effect.Effect<void, ClientError>
}

const watch = <I>(
  client: ClientService,
  resource: Id,
  options: InformerWatchOptions,
): Stream.Stream<WatchEvent<I>, ClientError> => {
  // It takes no intake: whoever wraps the Stream gets objects of their own, which they may change.
  const pulled = streamOfSink<WatchEvent<I>, ClientError>((sink) => listAndWatch(client, resource, options, sink))
  const pushed: WatchPushStream<I> = {
    origin: { resource, connection: client.connection },
    run: (receive, intake) =>
      Effect.suspend(() => {
        const stopped = Effect.unsafeMakeLatch()
        const sink = new CallbackSink<WatchEvent<I>>((events) => {
          if (!receive(events)) stopped.unsafeOpen()
          intake?.delivered(events)
        })
        return firstToEnd(listAndWatch(client, resource, options, sink, intake), stopped.await)
      }),
  }
  return withPushStream(pulled, pushed)
}

const make = (client: ClientService): WatchStreamService => ({
  watch: (resource, options = {}) => watch(client, resource, options),
})

/** Turns the bytes of lists and watches into events. */
export class WatchStream extends Context.Tag("effect-kube/WatchStream")<WatchStream, WatchStreamService>() {
  /** The default watch stream. `Kube.layer` includes it. */
  static readonly layer: Layer.Layer<WatchStream, never, Client> = layerPerCluster(
    WatchStream,
    Effect.map(Client, make),
  )
}
