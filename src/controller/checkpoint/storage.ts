import type { KeyValueStore } from "@effect/platform/KeyValueStore"
import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import { getText } from "../../edition/effect3/keyValueStore.js"
import { digest } from "../../internal/fingerprint.js"
import { uuid } from "../../internal/uuid.js"

// How a checkpoint's text lies in a store. This is a stored format, which docs/guarantees.md describes.
//
// The value under the checkpoint's key is a header line, followed by the text if that fits. A longer text is written
// first, in parts whose keys no other save uses, and the header that names them last. So a save that is cut off leaves
// the checkpoint before it whole, and two saves at once never mix.

const FORMAT = 1
const MAGIC = /^effect-kube-checkpoint (\d{1,9}) /
/** The format, the text's length and digest, and for a split text its parts' id and count. */
const HEADER = /^effect-kube-checkpoint 1 (\d+) (\w+)(?: (\w+) (\d{1,7}))?\n/
const JOURNAL_LINE = /^(\w+) (\d{1,7}) (\d+)$/gm
/** No save takes this long, so parts of this age that no header names are left over. */
const ABANDONED_AFTER = 600_000
/** So that the journal fits into the smallest value. */
const JOURNAL_LINES = 20
const READ_ATTEMPTS = 3

/** The parts of one save. */
interface Parts {
  readonly id: string
  readonly count: number
}

interface JournalEntry extends Parts {
  readonly begunAt: number
}

export interface Location {
  readonly store: KeyValueStore
  readonly key: string
  readonly maxValueBytes: number
}

export type Stored = { readonly text: string } | "missing" | "damaged" | "of a later format"

const partsNamedIn = (head: string | undefined): Parts | undefined => {
  const [, , , id, count] = HEADER.exec(head ?? "") ?? []
  return id === undefined ? undefined : { id, count: Number(count) }
}

const partKey = (key: string, { id }: Parts, index: number): string => `${key}.${id}.${index}`

const get = ({ store }: Location, key: string): Effect.Effect<string | undefined, unknown> => getText(store, key)

const readText = (location: Location, head: string): Effect.Effect<Stored, unknown> =>
  Effect.gen(function* () {
    if (Number(MAGIC.exec(head)?.[1]) > FORMAT) return "of a later format"
    const [header, length, checksum] = HEADER.exec(head) ?? []
    if (header === undefined) return "damaged"
    const parts = partsNamedIn(head)
    let text = head.slice(header.length)
    for (let index = 0; parts !== undefined && index < parts.count; index++) {
      const part = yield* get(location, partKey(location.key, parts, index))
      if (part === undefined) return "damaged"
      text += part
    }
    return text.length === Number(length) && digest(text) === checksum ? { text } : "damaged"
  })

export const read = (location: Location): Effect.Effect<Stored, unknown> =>
  Effect.gen(function* () {
    let previous: string | undefined
    for (let attempt = 0; attempt < READ_ATTEMPTS; attempt++) {
      const head = yield* get(location, location.key)
      if (head === undefined) return "missing"
      if (head === previous) break
      const stored = yield* readText(location, head)
      if (stored !== "damaged") return stored
      // Another process may have saved, and removed these parts, since the header was read.
      previous = head
    }
    return "damaged"
  })

// A store cannot list its keys. So a journal names the parts that have been written, and later saves remove those that
// a process left behind when it died.

const journalKey = ({ key }: Location): string => `${key}.parts`

const readJournal = (location: Location): Effect.Effect<Array<JournalEntry>, unknown> =>
  Effect.map(get(location, journalKey(location)), (journal = "") =>
    Array.from(journal.matchAll(JOURNAL_LINE), ([, id = "", count, begunAt]) => ({
      id,
      count: Number(count),
      begunAt: Number(begunAt),
    })),
  )

/** Notes our own parts in the journal, and removes the superseded and the abandoned ones. */
const tidy = (
  location: Location,
  now: number,
  { own, current, superseded }: Partial<Record<"own" | "current" | "superseded", Parts | undefined>>,
): Effect.Effect<void, unknown> =>
  Effect.gen(function* () {
    const { store, key } = location
    const journal = yield* readJournal(location)
    const others = journal.filter(({ id }) => id !== own?.id && id !== superseded?.id)
    const isAbandoned = ({ id, begunAt }: JournalEntry, index: number): boolean =>
      id !== current?.id && (Math.abs(now - begunAt) > ABANDONED_AFTER || index < others.length - JOURNAL_LINES)
    for (const parts of [...others.filter(isAbandoned), ...(superseded ? [superseded] : [])])
      for (let index = 0; index < parts.count; index++) {
        // Some stores fail to remove a key that they lack.
        const part = partKey(key, parts, index)
        yield* Effect.catchAll(store.remove(part), (error) =>
          Effect.flatMap(store.has(part), (exists) => (exists ? Effect.fail(error) : Effect.void)),
        )
      }
    const kept = [
      ...others.filter((entry, index) => !isAbandoned(entry, index)),
      ...(own ? [{ ...own, begunAt: now }] : []),
    ]
    const lines = kept.map(({ id, count, begunAt }) => `${id} ${count} ${begunAt}\n`)
    if (lines.length > 0) yield* store.set(journalKey(location), lines.join(""))
    else if (journal.length > 0) yield* store.remove(journalKey(location))
  })

/** `text` must be ASCII. */
export const write = (location: Location, text: string): Effect.Effect<void, unknown> =>
  Effect.gen(function* () {
    const { store, key, maxValueBytes } = location
    const now = Math.round(yield* Clock.currentTimeMillis)
    // A header that cannot be read must not keep a good one from taking its place.
    const storedParts = Effect.orElseSucceed(Effect.map(get(location, key), partsNamedIn), () => undefined)
    const header = `effect-kube-checkpoint ${FORMAT} ${text.length} ${digest(text)}`
    let head = `${header}\n${text}`
    let own: Parts | undefined
    if (head.length > maxValueBytes) {
      own = { id: (yield* uuid).slice(-12), count: Math.ceil(text.length / maxValueBytes) }
      head = `${header} ${own.id} ${own.count}\n`
      yield* tidy(location, now, { own, current: yield* storedParts })
      for (let index = 0; index < own.count; index++)
        yield* store.set(partKey(key, own, index), text.slice(index * maxValueBytes, (index + 1) * maxValueBytes))
    }
    const superseded = yield* storedParts
    yield* store.set(key, head)
    yield* tidy(location, now, { own, superseded })
  })
