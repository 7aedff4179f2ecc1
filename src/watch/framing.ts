export const MAX_LINE_BYTES = 16 * 2 ** 20

export const NEWLINE = 10
const SMALL_BUFFER = 2 ** 16

const decoder = /* @__PURE__ */ new TextDecoder("utf-8", { ignoreBOM: true })

export const decodeUtf8 = (bytes: Uint8Array): string => decoder.decode(bytes)

/**
 * Splits bytes into lines. A chunk may end anywhere, even inside a character, so only whole lines are decoded.
 */
export class LineFramer {
  #partial = new Uint8Array(0)
  #length = 0

  /** Whether the bytes so far end in the middle of a line. */
  get midLine(): boolean {
    return this.#length > 0
  }

  /** Adds the lines that `bytes` completes to `lines`. Gives false once a line is too long, whole or not. */
  push(bytes: Uint8Array, lines: Array<string>): boolean {
    if (bytes.length > MAX_LINE_BYTES) {
      return this.push(bytes.subarray(0, MAX_LINE_BYTES), lines) && this.push(bytes.subarray(MAX_LINE_BYTES), lines)
    }
    const last = bytes[bytes.length - 1] === NEWLINE ? bytes.length - 1 : bytes.lastIndexOf(NEWLINE)
    let start = 0
    if (last >= 0 && this.#length > 0) {
      start = bytes.indexOf(NEWLINE) + 1
      if (!this.#hold(bytes.subarray(0, start - 1))) return false
      lines.push(decodeUtf8(this.#partial.subarray(0, this.#length)))
      this.#length = 0
      if (this.#partial.length > SMALL_BUFFER) this.#partial = new Uint8Array(0)
    }
    if (last >= start) this.#split(decodeUtf8(bytes.subarray(start, last)), lines)
    return last + 1 === bytes.length || this.#hold(bytes.subarray(last + 1))
  }

  #split(text: string, lines: Array<string>): void {
    // The API server sends each event as a chunk of its own, and then there is nothing to copy.
    if (!text.includes("\n")) lines.push(text)
    else for (const line of text.split("\n")) lines.push(line)
  }

  #hold(bytes: Uint8Array): boolean {
    const length = this.#length + bytes.length
    if (length > MAX_LINE_BYTES) return false
    if (length > this.#partial.length) {
      const larger = new Uint8Array(Math.min(length * 2, MAX_LINE_BYTES))
      larger.set(this.#partial.subarray(0, this.#length))
      this.#partial = larger
    }
    this.#partial.set(bytes, this.#length)
    this.#length = length
    return true
  }
}
