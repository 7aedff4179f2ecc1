import { Effect, Mailbox, Stream } from "effect"
import { WatchStream } from "effect-kube"
import { TestCluster } from "effect-kube/testing"
import { pushStreamOf } from "../../src/client/push.js"
import { ConfigMap, record } from "../support/watching.js"

/**
 * A watch's events, taken as an informer takes them: from the push stream if there is one, and else from the Stream.
 * `onEvent` is called with each before the watch goes on.
 */
export const stream = (options, onEvent = () => {}) =>
  Stream.unwrapScoped(
    Effect.gen(function* () {
      const mailbox = yield* Mailbox.make()
      const receive = (events) => {
        for (const event of events) onEvent(event)
        return mailbox.unsafeOfferAll(events).length === 0
      }
      const source = pushStreamOf((yield* WatchStream).watch(ConfigMap, options))
      yield* Effect.forkScoped(Effect.interruptible(Mailbox.into(source.run(receive), mailbox)))
      return Mailbox.toStream(mailbox)
    }),
  )

/** Starts a watch, and gives the array of its events. */
export const watch = (options) => record(stream(options))

/** Events as text, such as `Modified a`. */
export const said = (events) =>
  events.map(({ _tag, item, error }) => [_tag, item?.key.split("/")[1] ?? error?._tag].filter(Boolean).join(" "))

export const only = (tag, events) => events.filter(({ _tag }) => _tag === tag)

const kindOf = ({ verb, query }) => (query.sendInitialEvents ? "stream" : query.limit === "1" ? "probe" : verb)

/** The lists and watches so far, each with its `kind`: list, probe, watch or stream. */
export const reads = Effect.flatMap(TestCluster, (cluster) =>
  cluster.requests({ where: ({ verb }) => verb === "list" || verb === "watch" }),
).pipe(Effect.map((requests) => requests.map((request) => ({ ...request, kind: kindOf(request) }))))

export const kinds = Effect.map(reads, (requests) => requests.map(({ kind }) => kind).join(" "))
