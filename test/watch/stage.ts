import { Effect, Stream } from "effect"
import { WatchStream } from "effect-kube"
import { TestCluster } from "effect-kube/testing"
import { ConfigMap, record } from "../support/watching.js"

export const stream = (options) =>
  Stream.unwrap(Effect.map(WatchStream, (watches) => watches.watch(ConfigMap, options)))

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
