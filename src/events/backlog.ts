import { Bucket } from "../internal/bucket.js"
import { microTime } from "../internal/time.js"
import type { ObjectReference } from "../kinds/types/CoreV1.js"
import type { Event, EventSeries } from "../kinds/types/EventsV1.js"
import type { Live } from "../model/object.js"
import { cut, eventName } from "./text.js"

const MAX_WAITING = 1000
/** How many series, and how many rate limits, are remembered. The one that was used longest ago goes first. */
const MAX_REMEMBERED = 4096
const SERIES_WINDOW = 6 * 60_000
const BURST = 25
const PER_SECOND = 1 / 300
const MAX_NOTE_BYTES = 1024
const MAX_FIELD_BYTES = 128
const MAX_COUNT = 2 ** 31 - 1

/** What happened to an object. */
export interface EventDetails {
  /** Defaults to `"Normal"`. */
  readonly type?: "Normal" | "Warning" | undefined
  /** Why, in a word for machines, such as `ImageMissing`. Cut to 128 bytes. */
  readonly reason: string
  /** What was done or tried, such as `Deploy`. Cut to 128 bytes. */
  readonly action: string
  /** For people. Cut to 1024 bytes. Repeats keep the first one's note. */
  readonly note?: string | undefined
  /** A second object that was involved. */
  readonly related?: Live | undefined
}

/** Who records. `nonce` makes its Events' names differ from those of every other recorder. */
export interface Recorder {
  readonly reporter: string
  readonly instance: string
  readonly nonce: string
}

/** One Event and its repeats. */
export interface Entry {
  /** The first occurrence. The server lets nothing in it change. */
  readonly event: Event & { readonly metadata: { readonly name: string; readonly namespace: string } }
  /** Set from the second occurrence on. */
  series: EventSeries | undefined
  /** The last occurrence, on the monotonic clock. */
  seenAt: number
  /** Whether the Event is known to have been created. The sender owns this field. */
  created: boolean
}

const referenceTo = ({ apiVersion, kind, metadata: { name, namespace, uid, resourceVersion } }: Live) =>
  ({ apiVersion, kind, name, uid, resourceVersion, ...(namespace && { namespace }) }) satisfies ObjectReference

/** Leaves out the version, or an object that is being written could never repeat an event. */
const identify = ({ kind, metadata }: Live): ReadonlyArray<unknown> => [
  kind,
  metadata.namespace,
  metadata.name,
  metadata.uid,
]

const remember = <A>(recent: Map<string, A>, key: string, value: A): void => {
  recent.delete(key)
  recent.set(key, value)
  for (const oldest of recent.keys()) {
    if (recent.size <= MAX_REMEMBERED) break
    recent.delete(oldest)
  }
}

/** Decides which occurrences are repeats, which get written and which are dropped. All that it holds is bounded. */
export class Backlog {
  readonly #recorder: Recorder
  readonly #entries = new Map<string, Entry>()
  readonly #limits = new Map<string, Bucket>()
  /** In order of arrival. */
  readonly #waiting = new Set<Entry>()
  #named = 0

  constructor(recorder: Recorder) {
    this.#recorder = { ...recorder, instance: cut(recorder.instance, MAX_FIELD_BYTES) }
  }

  /**
   * Takes in one occurrence, at monotonic time `now` and clock time `wall`.
   * A repeat is always counted, so one that is held back shows in its series' next write.
   */
  add(object: Live, details: EventDetails, now: number, wall: number): "waiting" | "rate-limited" | "overflow" {
    const { type = "Normal", note, related } = details
    const reason = cut(details.reason, MAX_FIELD_BYTES)
    const action = cut(details.action, MAX_FIELD_BYTES)
    const subject = JSON.stringify([identify(object), type])
    const key = subject + JSON.stringify([related && identify(related), reason, action])

    const known = this.#entries.get(key)
    const repeated = known !== undefined && now - known.seenAt <= SERIES_WINDOW ? known : undefined
    if (repeated !== undefined) {
      const count = Math.min((repeated.series?.count ?? 1) + 1, MAX_COUNT)
      repeated.series = { count, lastObservedTime: microTime(wall) }
      repeated.seenAt = now
      remember(this.#entries, key, repeated)
      if (this.#waiting.has(repeated)) return "waiting"
    }

    if (this.#waiting.size >= MAX_WAITING) return "overflow"
    const limit = this.#limits.get(subject) ?? new Bucket(PER_SECOND, BURST)
    remember(this.#limits, subject, limit)
    if (!limit.tryTake(now)) return "rate-limited"

    const entry = repeated ?? {
      event: {
        metadata: {
          name: eventName(object.metadata.name, this.#recorder.nonce + (this.#named++).toString(16)),
          namespace: object.metadata.namespace || "default",
        },
        eventTime: microTime(wall),
        reportingController: this.#recorder.reporter,
        reportingInstance: this.#recorder.instance,
        regarding: referenceTo(object),
        type,
        reason,
        action,
        ...(related && { related: referenceTo(related) }),
        ...(note && { note: cut(note, MAX_NOTE_BYTES) }),
      },
      series: undefined,
      seenAt: now,
      created: false,
    }
    remember(this.#entries, key, entry)
    this.#waiting.add(entry)
    return "waiting"
  }

  /** Hands over the entry that has waited longest. A later repeat makes it wait again. */
  take(): Entry | undefined {
    const [entry] = this.#waiting
    if (entry !== undefined) this.#waiting.delete(entry)
    return entry
  }
}
