import type { Call } from "./call.js"
import { type Document, withMetadata } from "./document.js"
import { badOption, type Selection, selectionOf, tooOld } from "./lists.js"
import { Refusal } from "./refusals.js"
import type { Commit, Storage } from "./storage.js"
import { eventLine, present, type View } from "./wire.js"

export type StreamingLists = "serve" | "refuse" | "fail" | "silent"

/** One line of a watch. A bookmark has no name. */
export interface WatchEvent {
  readonly name: string | undefined
  readonly line: string
}

/** Decides what one watch is told. */
export class Watcher {
  readonly namespace: string | undefined
  private readonly selection: Selection
  private readonly query: Call["query"]
  private readonly from: number

  constructor(
    private readonly storage: Storage,
    readonly view: View,
    call: Call,
    private readonly streaming: StreamingLists,
  ) {
    this.selection = selectionOf(view.served, call)
    this.namespace = call.namespace
    this.query = call.query
    this.from = storage.parse(call.query.resourceVersion)
    const { sendInitialEvents, resourceVersionMatch } = call.query
    if (sendInitialEvents !== undefined && streaming === "refuse") {
      throw badOption("sendInitialEvents", "the WatchList feature gate is off")
    }
    if (resourceVersionMatch !== (sendInitialEvents === undefined ? undefined : "NotOlderThan")) {
      throw badOption("resourceVersionMatch", "a watch takes NotOlderThan with sendInitialEvents, and otherwise none")
    }
  }

  /** What the watch begins with, or the error that ends it. */
  opening(): ReadonlyArray<WatchEvent> | Refusal {
    const { storage, from } = this
    const { sendInitialEvents } = this.query
    const streams = sendInitialEvents === "true"
    if (streams && this.streaming === "fail") return new Refusal(500, "the storage cannot serve a streaming list")
    if (from !== 0 && !streams) {
      return from < storage.compacted ? tooOld(storage.format(from)) : storage.since(from).flatMap((c) => this.live(c))
    }
    if (sendInitialEvents === "false") return []
    const objects = storage.table(this.view.served.name).read(this.selection.range, this.selection.selects)
    const marker = streams && this.streaming === "serve" ? this.bookmark({ "k8s.io/initial-events-end": "true" }) : []
    return [...objects.map(({ object }) => this.event("ADDED", object)), ...marker]
  }

  live(commit: Commit): ReadonlyArray<WatchEvent> {
    return commit.version > this.from ? this.eventsOf(commit) : []
  }

  /** The latest events that this watch selects, even from before it began. */
  recent(count: number): ReadonlyArray<WatchEvent> {
    const events: Array<WatchEvent> = []
    for (const commit of this.storage.since(0).toReversed()) {
      if (events.length >= count) break
      events.push(...this.eventsOf(commit))
    }
    return events.reverse()
  }

  bookmark(annotations?: Readonly<Record<string, string>>): ReadonlyArray<WatchEvent> {
    const { storage } = this
    if (this.query.allowWatchBookmarks !== "true" || storage.version < this.from) return []
    return [this.event("BOOKMARK", { metadata: { resourceVersion: storage.format(storage.version), annotations } })]
  }

  private eventsOf({ resource, version, before, after }: Commit): ReadonlyArray<WatchEvent> {
    if (resource !== this.view.served.name) return []
    const was = before !== undefined && this.selection.selects(before)
    if (after && this.selection.selects(after)) return [this.event(was ? "MODIFIED" : "ADDED", after.object)]
    if (!was) return []
    return [this.event("DELETED", withMetadata(before.object, { resourceVersion: this.storage.format(version) }))]
  }

  private event(type: string, object: Document): WatchEvent {
    const { name } = object.metadata
    try {
      return { name, line: eventLine(type, present(this.view, object)) }
    } catch (thrown) {
      // A converter has failed.
      if (thrown instanceof Refusal) return { name, line: eventLine("ERROR", thrown.status) }
      throw thrown
    }
  }
}
