import { type Bounds, excess } from "../client/pager.js"
import { statusError } from "../client/status.js"
import { at } from "../internal/json.js"
import { MAX_DEPTH, nestsTooDeeply } from "../internal/jsonText.js"
import { type ClientError, DecodeError, LimitExceeded, type Operation } from "../model/KubeError.js"
import type { WatchEvent, WatchItem } from "./events.js"
import { LineFramer, MAX_LINE_BYTES, NEWLINE } from "./framing.js"
import type { ItemOptions } from "./items.js"
import { type IsReplay, type Line, type ObjectTag, readLine } from "./lines.js"
import type { Recovery } from "./recovery.js"
import { readReplayed } from "./replayed.js"

const never = (): boolean => false
const ignore = (): void => {}

// Classes, and not literals. Once V8 has seen one batch of a literal outlive a collection, it allocates the rest among
// the long-lived, where each dead event keeps its text and object from being freed young. That triples the collector's work.

class LiveEvent<I> {
  readonly _tag: ObjectTag
  readonly item: WatchItem<I>
  readonly inSnapshot = false

  constructor(tag: ObjectTag, item: WatchItem<I>) {
    this._tag = tag
    this.item = item
  }
}

class DroppedEvent<I> {
  readonly _tag = "Dropped"
  readonly item: WatchItem<I>
  readonly deleted: boolean
  readonly dismiss: () => void

  constructor(item: WatchItem<I>, deleted: boolean, dismiss: () => void) {
    this.item = item
    this.deleted = deleted
    this.dismiss = dismiss
  }
}

/** What a reader needs to know of its watch. */
interface ReaderContext {
  readonly itemOptions: ItemOptions
  readonly recovery: Recovery
  readonly operation: Operation
  readonly bounds: Bounds
  readonly now: () => number
}

/** Turns the bytes of one watch request into events. This is the hot path: plain loops, and no Effect. */
export class EventReader<I> {
  /** The snapshot of a streaming list is still coming. */
  inSnapshot: boolean
  /** This request has brought an event or a current bookmark. */
  delivered = false
  /** Live events may follow the snapshot of a streaming list. */
  goesLive = true
  /** Why no more is read: an error, a snapshot that is discarded for being older than the cache, or one that is whole. */
  stopReason: ClientError | "discard" | "listed" | undefined = undefined

  readonly #framer = new LineFramer()
  #objects = 0
  #bytes = 0
  /** The last event that passed the guard. */
  #lastTag: ObjectTag | undefined
  #lastKey = ""
  #lastVersion = ""
  /** Another event may have the same version as that one, and be news. */
  readonly #isReplay: IsReplay = (tag, { key, version }) => {
    const { recovery } = this.#context
    return recovery.isOld(version) || (key === this.#lastKey && tag === this.#lastTag && version === this.#lastVersion)
  }
  /** The last event was old or a repeat. Those come in runs, so the next is checked before its bytes are decoded. */
  #replaying = false
  /**
   * An event that is dropped for being old may be one that was reordered, and that the cache never got. So each drop
   * leads to a relist, unless the consumer dismisses it because it holds that state or a later one. This counts those
   * not dismissed. It is replaced once a relist is asked for, so that a late dismissal cannot cancel a later drop.
   */
  #drops = { undismissed: 0 }
  readonly #repeats: Recovery["repeats"]
  readonly #context: ReaderContext

  constructor(context: ReaderContext, streaming: boolean) {
    this.#context = context
    this.#repeats = streaming ? undefined : context.recovery.repeats
    this.inSnapshot = streaming
  }

  get midLine(): boolean {
    return this.#framer.midLine
  }

  push(bytes: Uint8Array, events: Array<WatchEvent<I>>): void {
    let start = 0
    while (this.#replaying && this.stopReason === undefined) {
      const end = bytes.indexOf(NEWLINE, start)
      if (end < 0) break
      const line = this.midLine
        ? undefined
        : readReplayed<I>(this.#context.itemOptions, bytes.subarray(start, end), this.#isReplay)
      if (line === undefined) this.#pushText(bytes.subarray(start, end + 1), events)
      else this.#accept(line, 0, events)
      start = end + 1
    }
    if (start < bytes.length) this.#pushText(start === 0 ? bytes : bytes.subarray(start), events)
  }

  #pushText(bytes: Uint8Array, events: Array<WatchEvent<I>>): void {
    const lines: Array<string> = []
    const fits = this.stopReason !== undefined || this.#framer.push(bytes, lines)
    for (const line of lines) if (this.stopReason === undefined) this.#read(line, events)
    if (!fits) this.stopReason ??= this.#exceeded(`a line is longer than ${MAX_LINE_BYTES} bytes`)
  }

  /** Whether an event was dropped since the last call, and not dismissed. The caller must then relist. */
  takeUndismissedDrops(): boolean {
    if (this.#drops.undismissed === 0) return false
    this.#drops = { undismissed: 0 }
    return true
  }

  /** Counts a drop, and gives the `dismiss` function that takes it off the count again. */
  #countDrop(): () => void {
    const drops = this.#drops
    let counted = true
    drops.undismissed++
    return () => {
      if (counted) drops.undismissed--
      counted = false
    }
  }

  #exceeded(detail: string): LimitExceeded {
    return new LimitExceeded({ operation: this.#context.operation, detail })
  }

  #read(text: string, events: Array<WatchEvent<I>>): void {
    if (nestsTooDeeply(text)) {
      this.stopReason = this.#exceeded(`a line is nested more than ${MAX_DEPTH} levels deep`)
      return
    }
    // A snapshot's items come in no version order, so the guard must not see them.
    this.#accept(
      readLine<I>(this.#context.itemOptions, text, this.inSnapshot ? never : this.#isReplay),
      text.length,
      events,
    )
  }

  /** Passes a line through the time-travel guard. Its `length` counts against the size of a streaming list. */
  #accept(line: Line<I>, length: number, events: Array<WatchEvent<I>>): void {
    const { recovery, operation, bounds } = this.#context
    switch (line._tag) {
      case "Blank":
        return
      case "Garbage":
        this.stopReason = new DecodeError({ resource: operation.resource, key: line.key, detail: line.detail })
        return
      case "Error": {
        const code = at(line.status, "code")
        this.stopReason = statusError(operation, typeof code === "number" ? code : 500, line.status)
        return
      }
      case "Bookmark":
        if (this.inSnapshot) {
          if (line.endsSnapshot) this.#endSnapshot(line.version, events)
        } else if (recovery.accept(line.version)) events.push({ _tag: "Bookmark", version: line.version })
        // An old bookmark is no sign of progress: the server may be behind us.
        else return
        break
      default: {
        const { _tag, item } = line
        const deletedKey = _tag === "Deleted" ? item.key : undefined
        if (deletedKey && item.version === this.#repeats?.version && this.#repeats.keys.delete(deletedKey)) return
        this.#replaying = !this.inSnapshot && recovery.isAtOrPast(item.version)
        if (this.inSnapshot) {
          this.#bytes += length
          const detail = excess(bounds, ++this.#objects, this.#bytes)
          if (detail !== undefined) this.stopReason = this.#exceeded(detail)
          else events.push({ _tag, item, inSnapshot: true })
        } else if (recovery.accept(item.version, deletedKey)) {
          this.#lastTag = _tag
          this.#lastKey = item.key
          this.#lastVersion = item.version
          events.push(new LiveEvent(_tag, item))
        } else {
          const dismiss = recovery.isCovered(item.version) ? ignore : this.#countDrop()
          events.push(new DroppedEvent(item, _tag === "Deleted", dismiss))
        }
      }
    }
    this.delivered = true
  }

  #endSnapshot(version: string, events: Array<WatchEvent<I>>): void {
    const { recovery, now } = this.#context
    const verdict = recovery.checkSnapshotVersion(version, now())
    if (verdict === "discard") {
      this.stopReason = verdict
      return
    }
    recovery.listed(version)
    this.inSnapshot = false
    events.push({ _tag: "SnapshotEnd", version, rollback: verdict === "rollback" })
    if (this.goesLive) {
      recovery.connected(now())
      events.push({ _tag: "Connected" })
    } else this.stopReason = "listed"
  }
}
