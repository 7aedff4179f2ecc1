import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import type * as Stream from "effect/Stream"
import { forEachBatch, isStream } from "../edition/effect3/streams.js"
import { isRecord } from "../internal/json.js"
import { describeThrown } from "../internal/thrown.js"
import { Namespace } from "../kinds/Kinds.js"
import { type ClientError, InvalidInput } from "../model/KubeError.js"
import { type Id, metadataOnly } from "../model/Resource.js"
import { matchesLabels, parseLabels } from "../model/selectors.js"
import type { Namespaces } from "../model/source.js"
import type { WatchOptions } from "../watch/events.js"
import type { WatchStreamService } from "../watch/WatchStream.js"
import type { WatchHealth } from "./watchHealth.js"

type Names = ReadonlySet<string>

/** Calls `update` with the namespaces to watch, at the start and whenever they may have changed. */
export type FollowNamespaces = (
  update: (names: Names) => Effect.Effect<boolean, InvalidInput>,
  watches: WatchStreamService,
  health: WatchHealth,
) => Effect.Effect<unknown, ClientError>

const NAMESPACE_NAME = /^[a-z0-9](?:[a-z0-9-]{0,61}[a-z0-9])?$/

const invalid = (detail: string): InvalidInput => new InvalidInput({ field: "namespaces", detail })

const checkNames = (list: unknown): Either.Either<Names, InvalidInput> => {
  if (!Array.isArray(list)) return Either.left(invalid("expected a list of names, a Stream of lists, or { labels }"))
  for (const name of list)
    if (typeof name !== "string" || !NAMESPACE_NAME.test(name))
      return Either.left(invalid(`${JSON.stringify(name)} is not a namespace's name`))
  return Either.right(new Set(list))
}

const isStreamOfLists = (value: Namespaces): value is Stream.Stream<ReadonlyArray<string>, unknown> =>
  isRecord(value) && isStream(value)

/** Checks the `namespaces` option, and gives the way to follow it. */
export const resolveNamespaces = (
  resource: Id,
  namespaces: Namespaces,
  { namespace, backoff }: WatchOptions,
): Either.Either<FollowNamespaces, InvalidInput> => {
  if (namespace !== undefined) return Either.left(invalid("it cannot be given together with namespace"))
  if (!resource.namespaced) return Either.left(invalid(`${resource.kind} is cluster-scoped`))

  if (isStreamOfLists(namespaces)) {
    return Either.right((update) => {
      let last: ReadonlyArray<string> | undefined
      return forEachBatch(namespaces, (lists) => {
        if (lists.length === 0) return Effect.succeed(true)
        last = lists.at(-1)
        return Effect.flatMap(checkNames(last), update)
      }).pipe(
        Effect.mapError((error) =>
          error instanceof InvalidInput ? error : invalid(`its Stream failed: ${describeThrown(error)}`),
        ),
        Effect.flatMap(() => (last ? Effect.void : invalid("its Stream ended without a list"))),
      )
    })
  }

  if (!isRecord(namespaces) || !("labels" in namespaces) || namespaces.labels == null)
    return Either.map(checkNames(namespaces), (names) => (update) => update(names))

  // The labels are matched here and not by the server, whose watch would not show the end of a terminating Namespace
  // that has lost them.
  return Either.map(parseLabels(namespaces.labels), (selector) => (update, watches, health) => {
    let current: Set<string> | undefined
    let staged = new Set<string>()
    return forEachBatch(watches.watch(metadataOnly(Namespace), { backoff }), (events) => {
      for (const event of events) {
        if (event._tag === "Failed") health.failed(event.error)
        else health.received()
        if (event._tag === "Connected") health.connected()
        else if (event._tag === "SnapshotStart") staged = new Set()
        else if (event._tag === "SnapshotEnd") current = staged
        else if ("inSnapshot" in event) {
          const { name, labels, deletionTimestamp } = event.item.object.metadata
          const names = event.inSnapshot ? staged : current
          if (
            event._tag !== "Deleted" &&
            (matchesLabels(selector, labels) || (deletionTimestamp && current?.has(name)))
          )
            names?.add(name)
          else names?.delete(name)
        }
      }
      return current ? update(current) : Effect.succeed(true)
    })
  })
}
