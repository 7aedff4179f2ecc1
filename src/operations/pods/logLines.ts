import { LimitExceeded, type Operation } from "../../model/KubeError.js"

const NEWLINE = 10

export const lineTooLong = (operation: Operation, maxLineBytes: number): LimitExceeded =>
  new LimitExceeded({ operation, detail: `a line is longer than ${maxLineBytes} bytes (maxLineBytes)` })

/** Cuts a log into lines as its bytes arrive. A line ends at `\n` or `\r\n`, and a lone `\r` stays in it. */
export class LogLines {
  /** Set once a line has passed the limit. Nothing is read after that. */
  tooLong = false
  readonly #maxLineBytes: number
  readonly #decoder = new TextDecoder("utf-8", { ignoreBOM: true })
  #line = ""
  #bytes = 0

  constructor(maxLineBytes: number) {
    this.#maxLineBytes = maxLineBytes
  }

  /** Gives the lines that these bytes complete. */
  push(part: Uint8Array): Array<string> {
    const lines: Array<string> = []
    for (let start = 0; start < part.length && !this.tooLong; ) {
      const newline = part.indexOf(NEWLINE, start)
      const end = newline < 0 ? part.length : newline
      this.#bytes += end - start
      this.tooLong = this.#bytes > this.#maxLineBytes
      if (this.tooLong) break
      this.#line += this.#decoder.decode(part.subarray(start, end), { stream: true })
      if (newline >= 0) lines.push(this.#take())
      start = end + 1
    }
    return lines
  }

  /** Gives the last line, if it had no newline. */
  end(): Array<string> {
    return this.#bytes > 0 ? [this.#take()] : []
  }

  #take(): string {
    const line = this.#line + this.#decoder.decode()
    this.#line = ""
    this.#bytes = 0
    return line.endsWith("\r") ? line.slice(0, -1) : line
  }
}
