import { sha256 } from "@noble/hashes/sha2.js"
import { bytesToHex } from "@noble/hashes/utils.js"
import * as Encoding from "effect/Encoding"
import * as Option from "effect/Option"
import type * as Redacted from "effect/Redacted"
import { revealed } from "./secretData.js"

/** One of the maps that hold the data. */
export type Values<A = string> = Readonly<Record<string, A | undefined>> | undefined

/** A ConfigMap or a Secret, as a manifest or as it is stored. */
export interface WithData {
  readonly kind?: "ConfigMap" | "Secret" | undefined
  readonly metadata?: object | undefined
  readonly data?: Values
  readonly binaryData?: Values
  readonly stringData?: Values<string | Redacted.Redacted>
}

type Entries = Array<readonly [key: string, value: string]>

/** A server takes `null` for an empty value. */
const entriesOf = <A>(values: Values<A>, stored: (value: A | string) => string): Entries =>
  Object.entries(values ?? {}).flatMap(([key, value]) => (value === undefined ? [] : [[key, stored(value ?? "")]]))

/** A server accepts base64 with line breaks, and stores it without. */
const unwrapped = (base64: string): string => base64.replace(/[\r\n]/g, "")

/** A server stores U+FFFD for half of a surrogate pair. */
const wellFormed = (text: string): string => text.replace(/\p{Cs}/gu, "\ufffd")

/** Of two entries with one key, the later is kept. */
const byKey = (entries: Entries): Entries => [...new Map(entries)].sort(([a], [b]) => (a < b ? -1 : 1))

const contentOf = ({ kind, data, binaryData, stringData }: WithData): readonly [data: Entries, binaryData: Entries] => [
  byKey([
    ...entriesOf(data, kind === "Secret" ? unwrapped : wellFormed),
    ...entriesOf(stringData, (text) => Encoding.encodeBase64(revealed(text))),
  ]),
  byKey(entriesOf(binaryData, unwrapped)),
]

/**
 * The SHA-256 of some ConfigMaps' and Secrets' data, in hex. Put it in a Pod template's annotations, and the Pods roll
 * when the data changes. Metadata and the order of keys play no part, and a manifest gives what its stored object does.
 * The order of the objects counts. Absent ones at the end do not, so adding an optional one there rolls nothing.
 *
 * Whoever can read the Pods can test guesses against it, but only guesses at all of the data at once. So pass a Secret
 * that may be weak in the same call as one that holds a long random value.
 */
export const of = (...objects: ReadonlyArray<WithData | Option.Option<WithData> | undefined>): string => {
  // This text is a stored format: a change to it would roll every Pod that carries a checksum.
  const contents = objects.map((given) => {
    const object = Option.isOption(given) ? Option.getOrUndefined(given) : given
    return object && contentOf(object)
  })
  const text = JSON.stringify(contents.slice(0, contents.findLastIndex(Boolean) + 1))
  return bytesToHex(sha256(new TextEncoder().encode(text)))
}
