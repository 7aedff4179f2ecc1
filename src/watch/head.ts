import { CLOSE_BRACE, COMMA, OPEN_BRACE, UNSURE } from "../model/jsonText.js"
import { detach, isKey, skipFlatArray, skipKey, skipOut, skipPlainString, skipValue } from "./scan.js"

/** The metadata that filters can read without parsing the object. */
export type HeadField = "generation" | "deletionTimestamp" | "labels" | "annotations"

/**
 * Where the parts of an object's `metadata` lie in its text. It holds positions and no strings, so it fits any copy
 * of that text. It reads as far as the identity at first, and the rest only when asked.
 * It relies on an object having no key twice, which no API server writes.
 */
export class Head {
  // Each is the position of a value, or 0 if there is none so far.
  private name = 0
  private namespace = 0
  private uid = 0
  private version = 0
  private generation = 0
  private deletionTimestamp = 0
  private labels = 0
  private annotations = 0
  private managedKey = 0
  private managedEnd = 0
  /** The next member to read, or the position after the metadata once `done`. */
  private next: number
  private done = false

  private constructor(firstMember: number) {
    this.next = firstMember
  }

  /** Reads the identity of the object that opens at `start`, or gives `undefined` if its shape is not certain. */
  static peek(text: string, start: number): Head | undefined {
    if (text.charCodeAt(start) !== OPEN_BRACE) return undefined
    for (let member = start + 1; ; ) {
      const value = skipKey(text, member)
      if (value === UNSURE) return undefined
      if (isKey(text, member, value, "metadata")) {
        if (text.charCodeAt(value) !== OPEN_BRACE) return undefined
        const head = new Head(value + 1)
        return head.read(text, false) && head.name !== 0 && head.uid !== 0 && head.version !== 0 ? head : undefined
      }
      const end = skipValue(text, value)
      if (end === UNSURE || text.charCodeAt(end) !== COMMA) return undefined
      member = end + 1
    }
  }

  /** Reads the rest of the metadata, and says whether all of it was certain. */
  finish(text: string): boolean {
    return this.read(text, true)
  }

  private read(text: string, whole: boolean): boolean {
    while (!this.done && (whole || this.name === 0 || this.namespace === 0 || this.uid === 0 || this.version === 0)) {
      const member = this.next
      const value = skipKey(text, member)
      const end = value === UNSURE ? UNSURE : this.note(text, member, value)
      if (end === UNSURE) return false
      const after = text.charCodeAt(end)
      if (after !== COMMA && after !== CLOSE_BRACE) return false
      this.done = after === CLOSE_BRACE
      this.next = end + 1
    }
    return true
  }

  /** Remembers a member if it is one of ours, and gives its end. */
  private note(text: string, member: number, value: number): number {
    if (isKey(text, member, value, "name")) this.name = value
    else if (isKey(text, member, value, "namespace")) this.namespace = value
    else if (isKey(text, member, value, "uid")) this.uid = value
    else if (isKey(text, member, value, "resourceVersion")) this.version = value
    else if (isKey(text, member, value, "managedFields")) {
      this.managedKey = member
      this.managedEnd = skipFlatArray(text, value)
      return this.managedEnd
    } else {
      if (isKey(text, member, value, "generation")) this.generation = value
      else if (isKey(text, member, value, "labels")) this.labels = value
      else if (isKey(text, member, value, "annotations")) this.annotations = value
      else if (isKey(text, member, value, "deletionTimestamp")) this.deletionTimestamp = value
      return skipValue(text, value)
    }
    const end = skipPlainString(text, value)
    return end === value + 2 ? UNSURE : end
  }

  keyIn(text: string): string {
    const name = plain(text, this.name)
    return detach(this.namespace === 0 ? name : `${plain(text, this.namespace)}/${name}`)
  }

  uidIn(text: string): string {
    return plain(text, this.uid)
  }

  versionIn(text: string): string {
    return detach(plain(text, this.version))
  }

  /** A field's JSON, or the empty string if it is absent. Needs `finish`. */
  fieldIn(text: string, field: HeadField): string {
    const start = this[field]
    return start === 0 ? "" : text.slice(start, skipValue(text, start))
  }

  /** The position after the whole object. Needs `finish`. */
  endIn(text: string): number {
    return skipOut(text, this.next, 1)
  }

  /** The text between `start` and `end`, without the `managedFields` member. Needs `finish`. */
  withoutManagedFields(text: string, start: number, end: number): string {
    if (this.managedKey === 0) return text.slice(start, end)
    // The identity is there too, so a comma stands on at least one side.
    return text.charCodeAt(this.managedEnd) === COMMA
      ? text.slice(start, this.managedKey) + text.slice(this.managedEnd + 1, end)
      : text.slice(start, this.managedKey - 1) + text.slice(this.managedEnd, end)
  }
}

const plain = (text: string, start: number): string => text.slice(start + 1, text.indexOf('"', start + 1))
