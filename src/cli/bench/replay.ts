import * as HttpClient from "@effect/platform/HttpClient"
import * as Deferred from "effect/Deferred"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Stream from "effect/Stream"
import { Connection } from "../../client/Connection.js"
import { streamOfBatches } from "../../edition/effect3/streams.js"
import type { Plugin } from "../../plugin/Plugin.js"

/** What a server would send: one list, and then one watch. */
export interface Recording {
  readonly list: Uint8Array
  /** In batches, each of which wakes the informer once. */
  readonly watch: ReadonlyArray<ReadonlyArray<Uint8Array>>
}

/** A server that is only bytes in memory. */
export interface Replay {
  /** Answers every request, so it goes last among the plugins. */
  readonly plugin: Plugin
  /** Lets the watch's bytes go, and waits until the informer has taken in the last of them. */
  readonly play: Effect.Effect<void>
}

/** Stands in for the network, which a replay never reaches. */
export const offline: Layer.Layer<Connection | HttpClient.HttpClient> = Layer.merge(
  Layer.orDie(Connection.layer({ server: "http://replay.invalid" })),
  Layer.succeed(
    HttpClient.HttpClient,
    HttpClient.make(() => Effect.dieMessage("a replay makes no requests")),
  ),
)

export const makeReplay = ({ list, watch }: Recording): Effect.Effect<Replay> =>
  Effect.gen(function* () {
    const released = yield* Deferred.make<void>()
    const finished = yield* Deferred.make<void>()
    const batches = Stream.suspend(() => {
      let next = 0
      return streamOfBatches(Effect.sync(() => watch[next++]))
    })
    const events = Stream.execute(Deferred.await(released)).pipe(
      Stream.concat(batches),
      Stream.concat(Stream.execute(Effect.zipRight(Deferred.succeed(finished, undefined), Effect.never))),
    )
    return {
      plugin: {
        name: "replay",
        aroundRequest: ({ verb }) =>
          Effect.succeed({ status: 200, headers: {}, body: verb === "watch" ? events : Stream.make(list) }),
      },
      play: Effect.zipRight(Deferred.succeed(released, undefined), Deferred.await(finished)),
    }
  })
