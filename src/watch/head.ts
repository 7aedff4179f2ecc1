import { CLOSE_BRACE, COMMA, OPEN_BRACE, UNSURE } from "../internal/jsonText.js"
import { detach, findMember, isKey, skipFlatArray, skipKey, skipOut, skipPlainString, skipValue } from "./scan.js"

/** How the server begins a namespaced object of a built-in kind. One match reads all of its identity. */
const USUAL_START =
  /(\{(?:"kind":"\w*","apiVersion":"[^"\\]*",)?"metadata":\{"name":"([^"\\]+)",(?:"generateName":"[^"\\]*",)?"namespace":"([^"\\]+)","uid":)"[^"\\]+","resourceVersion":"([^"\\]+)",/y

const plain = (text: string, start: number): string => text.slice(start + 1, text.indexOf('"', start + 1))

/**
 * An object's identity, and where its `managedFields` lie in its text. It shares no memory with that
 * text, and fits any copy of it. It reads as far as the identity at first, and the rest only when asked.
 * It relies on an object having no key twice, which no API server writes.
 */
export class Head {
  key = ""
  version = ""
  // Each is the position of a value, or 0 if there is none so far.
  #uid = 0
  #managedKey = 0
  #managedEnd = 0
  /** The next member to read, or the position after the metadata once `done`. */
  #next: number
  #done = false

  private constructor(next: number) {
    this.#next = next
  }

  /** Reads the identity of the object that opens at `start`, or gives `undefined` if its shape is not certain. */
  static peek(text: string, start: number): Head | undefined {
    USUAL_START.lastIndex = start
    const usual = USUAL_START.exec(text)
    if (usual === null) {
      const metadata = findMember(text, start, "metadata", OPEN_BRACE)
      return metadata === UNSURE ? undefined : new Head(metadata + 1).#search(text)
    }
    const head = new Head(USUAL_START.lastIndex)
    head.#uid = start + (usual[1]?.length ?? 0)
    return head.#identify(usual[2] ?? "", usual[3] ?? "", usual[4] ?? "")
  }

  /** Finds the identity among members in any order. */
  #search(text: string): this | undefined {
    let name = ""
    let namespace = ""
    let version = ""
    while (!this.#done && (name === "" || namespace === "" || version === "" || this.#uid === 0)) {
      const member = this.#next
      const value = skipKey(text, member)
      if (value === UNSURE) return undefined
      let identifies = true
      if (isKey(text, member, value, "name")) name = plain(text, value)
      else if (isKey(text, member, value, "namespace")) namespace = plain(text, value)
      else if (isKey(text, member, value, "resourceVersion")) version = plain(text, value)
      else if (isKey(text, member, value, "uid")) this.#uid = value
      else identifies = false
      const end = identifies ? skipPlainString(text, value) : this.#note(text, member, value)
      if ((identifies && end === value + 2) || !this.#pass(text, end)) return undefined
    }
    return name === "" || version === "" || this.#uid === 0 ? undefined : this.#identify(name, namespace, version)
  }

  #identify(name: string, namespace: string, version: string): this {
    // Joining makes a string of its own, where `+` would point at its parts.
    this.key = namespace === "" ? detach(name) : [namespace, name].join("/")
    this.version = detach(version)
    return this
  }

  /** Reads the rest of the metadata, and says whether all of it was certain. */
  finish(text: string): boolean {
    while (!this.#done) {
      const value = skipKey(text, this.#next)
      if (value === UNSURE || !this.#pass(text, this.#note(text, this.#next, value))) return false
    }
    return true
  }

  /** Gives the end of a member, and remembers where `managedFields` are. */
  #note(text: string, member: number, value: number): number {
    if (isKey(text, member, value, "managedFields")) {
      this.#managedKey = member
      this.#managedEnd = skipFlatArray(text, value)
      return this.#managedEnd
    }
    return skipValue(text, value)
  }

  /** Moves on from a member that ends at `end`, if that is certain. */
  #pass(text: string, end: number): boolean {
    const after = end === UNSURE ? UNSURE : text.charCodeAt(end)
    if (after !== COMMA && after !== CLOSE_BRACE) return false
    this.#done = after === CLOSE_BRACE
    this.#next = end + 1
    return true
  }

  uidIn(text: string): string {
    return plain(text, this.#uid)
  }

  /** The position after the whole object. Needs `finish`. */
  endIn(text: string): number {
    return skipOut(text, this.#next, 1)
  }

  /** The text without the `managedFields` member. Needs `finish`. */
  withoutManagedFields(text: string): string {
    if (this.#managedKey === 0) return text
    // The identity is there too, so a comma stands on at least one side.
    return text.charCodeAt(this.#managedEnd) === COMMA
      ? text.slice(0, this.#managedKey) + text.slice(this.#managedEnd + 1)
      : text.slice(0, this.#managedKey - 1) + text.slice(this.#managedEnd)
  }
}
