import { appendFile, readFile, writeFile } from "node:fs/promises"
import * as Chunk from "effect/Chunk"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Stream from "effect/Stream"
import { type Resource, type WatchEvent, WatchStream } from "effect-kube"

// A recording has one JSON event a line, and holds whole objects. Treat one of Secrets as a secret.

const fileOf = (folder: string, { plural, group }: Resource.Id): string =>
  `${folder}/${plural}.${group || "core"}.jsonl`

/** Failures and dropped events do not change a store, and are not plain data. */
const toLine = <I>(event: WatchEvent<I>): string => {
  if (event._tag === "Failed" || event._tag === "Dropped") return ""
  return `${JSON.stringify(event)}\n`
}

/** Wraps the `WatchStream` that is provided to it, and writes a file for each resource. Use one informer for each. */
export const recordTo = (folder: string): Layer.Layer<WatchStream, never, WatchStream> =>
  Layer.effect(
    WatchStream,
    Effect.map(WatchStream, (watches) => ({
      watch: (resource, options) => {
        const file = fileOf(folder, resource)
        const recorded = Stream.mapChunksEffect(watches.watch(resource, options), (events) =>
          Effect.as(
            Effect.promise(() => appendFile(file, Chunk.join(Chunk.map(events, toLine), ""))),
            events,
          ),
        )
        return Stream.concat(Stream.execute(Effect.promise(() => writeFile(file, "", { mode: 0o600 }))), recorded)
      },
    })),
  )

const readEvents = async <I>(file: string): Promise<Array<WatchEvent<I>>> => {
  const lines = (await readFile(file, "utf8")).split("\n")
  // What follows the last newline is empty, or a line that the recorder did not finish.
  return lines.slice(0, -1).map((line): WatchEvent<I> => JSON.parse(line))
}

const replay = <I>(file: string): Stream.Stream<WatchEvent<I>> =>
  // An informer stops when its watch ends, so this one stays open.
  Stream.concat(Stream.fromIterableEffect(Effect.promise(() => readEvents<I>(file))), Stream.never)

/** A `WatchStream` that plays a recording back. It needs no cluster, and ignores selectors. */
export const replayFrom = (folder: string): Layer.Layer<WatchStream> =>
  Layer.succeed(WatchStream, { watch: (resource) => replay(fileOf(folder, resource)) })
