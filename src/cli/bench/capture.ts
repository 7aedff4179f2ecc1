import * as Either from "effect/Either"
import { at, isRecord, type JsonRecord, stringAt } from "../../internal/json.js"
import { isObject, keyOf, type Live } from "../../model/object.js"
import * as Resource from "../../model/Resource.js"
import { groupOf } from "../../model/references.js"
import { compare } from "../../model/Version.js"
import { UsageError } from "../error.js"
import { pluralOf } from "../init/names.js"
import { makeFleet } from "./fleet.js"
import type { Recording } from "./replay.js"
import { backlogOf, lineOf } from "./wire.js"

/** Events to run filters on. */
export interface Traffic extends Recording {
  readonly resource: Resource.Resource<JsonRecord>
  readonly objects: number
  readonly events: number
}

interface Event {
  readonly type: string
  readonly object: Live
}

/** Version 0 starts from the server's cache. With no version it waits for etcd, and an old etcd makes that a 504. */
export const HOW = "kubectl get --raw '/api/v1/pods?watch=1&resourceVersion=0' > events.jsonl"
const CHANGES = ["ADDED", "MODIFIED", "DELETED"]

const resourceOf = ({ apiVersion, kind, metadata }: Live): Traffic["resource"] =>
  Resource.make({
    group: groupOf(apiVersion),
    version: apiVersion.slice(apiVersion.indexOf("/") + 1),
    kind,
    // A watch does not name its resource, so this follows English.
    plural: kind === "Endpoints" ? "endpoints" : pluralOf(kind.toLowerCase()),
    scope: metadata.namespace === undefined ? "Cluster" : "Namespaced",
  })

const trafficOf = (
  sample: Live,
  items: ReadonlyArray<Live>,
  version: string,
  lines: ReadonlyArray<string>,
): Traffic => ({
  resource: resourceOf(sample),
  objects: items.length,
  events: lines.length,
  list: Buffer.from(JSON.stringify({ metadata: { resourceVersion: version }, items })),
  watch: backlogOf(lines),
})

export const generate = (objects: number, events: number): Traffic => {
  const fleet = makeFleet({ size: objects })
  const [pods, version] = [fleet.pods(), fleet.version()]
  if (pods[0] === undefined) throw new UsageError({ message: "There must be at least one object." })
  const lines = Array.from({ length: events }, () => lineOf("MODIFIED", fleet.update()))
  return trafficOf(pods[0], pods, version, lines)
}

/** What kubectl and the terminal add when their output is saved along with the events. */
const CHATTER = /^(?:\s*$|\^C|Warning: |[IWE]\d{4} |[Ee]rror: |Error from server)/

/** The parser's message is left out, because it quotes the text, which may be a Secret's. */
const parse = (text: string): unknown => Either.getOrUndefined(Either.try(() => JSON.parse(text)))

/** The JSON values of a capture with their line numbers, whether one a line or indented, as by `jq`. */
function* valuesOf(text: string): Generator<readonly [line: number, value: unknown]> {
  const lines = text.split(/\r?\n/)
  const last = lines.findLastIndex((line) => !CHATTER.test(line))
  for (let from = 0; from <= last; from++) {
    const line = lines[from] ?? ""
    if (CHATTER.test(line)) continue
    const to = line === "{" ? lines.indexOf("}", from) : from
    const value = to < 0 ? undefined : parse(lines.slice(from, to + 1).join("\n"))
    // A watch is stopped by hand, so its last event may be cut short.
    if (value === undefined && line.startsWith("{") && (to < 0 || to === last)) return
    yield [from + 1, value]
    from = to
  }
}

/** The changes in a capture, and the server's message if it ended the watch with an error. */
const eventsOf = (name: string, text: string): { events: Array<Event>; error: string | undefined } => {
  const events: Array<Event> = []
  let error: string | undefined
  for (const [line, value] of valuesOf(text)) {
    const refuse = (detail: string): UsageError => new UsageError({ message: `${name}, line ${line}: ${detail}` })
    if (value === undefined) throw refuse(`this is not JSON. A capture is UTF-8 text, uncompressed, from:\n  ${HOW}`)
    const type = stringAt(value, "type") ?? ""
    const object = at(value, "object")
    if (type === "ERROR") error = stringAt(object, "message")
    if (isRecord(object) && (type === "BOOKMARK" || type === "ERROR")) continue
    if (!CHANGES.includes(type) || !isObject(object)) throw refuse(`this is not a watch event. Capture with:\n  ${HOW}`)
    for (const path of ["apiVersion", "kind", "metadata.name", "metadata.resourceVersion"]) {
      if (!stringAt(object, ...path.split("."))) throw refuse(`the event's object has no ${path}.`)
    }
    const kind = events[0]?.object.kind ?? object.kind
    if (object.kind !== kind) throw refuse(`a capture holds one kind, and this has both ${kind} and ${object.kind}.`)
    events.push({ type, object })
  }
  return { events, error }
}

/**
 * Reads a saved watch. It opens with an ADDED for each object that exists, in no order of version, so those become
 * the list, and what follows them is what gets timed.
 */
export const readCapture = (name: string, bytes: Uint8Array): Traffic => {
  const { events, error } = eventsOf(name, new TextDecoder().decode(bytes))
  const cause = error === undefined ? "" : ` The server ended the watch with ${JSON.stringify(error)}.`
  const tooShort = (holds: string, advice: string): UsageError =>
    new UsageError({ message: `${name} holds ${holds}.${cause} ${advice}` })
  if (events[0] === undefined) throw tooShort("no events", `Capture with:\n  ${HOW}`)
  const split = events.findIndex(({ type }) => type !== "ADDED")
  if (split < 0) throw tooShort("only the objects that existed when it began", "Capture for longer, while they change.")
  const listed = new Map(events.slice(0, split).map(({ object }) => [keyOf(object), object]))
  const version = [...listed.values()]
    .map((object) => object.metadata.resourceVersion)
    .reduce((newest, other) => (compare(other, newest) === "newer" ? other : newest), "1")
  const lines = events.slice(split).map(({ type, object }) => lineOf(type, object))
  return trafficOf(events[0].object, [...listed.values()], version, lines)
}
