/** The longest timestamp that a kubelet puts before a line, with its space. */
export const MAX_STAMP_BYTES = 36

const STAMP = /^(\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d)(?:\.\d{1,9})?(Z|[+-]\d\d:\d\d) /

/** A line's timestamp with its space, or the empty string. */
export const stampOf = (line: string): string => STAMP.exec(line)?.[0] ?? ""

const secondOf = (stamp: string): number => Date.parse(stamp.replace(STAMP, "$1$2"))

/** Times in a log are not quite in order, since stdout and stderr are stamped apart. */
const DISORDER_MILLIS = 1000

/**
 * A place in a log whose lines have timestamps. `sinceTime` counts in whole seconds and times can be equal, so the place
 * is not a time. It is the last line itself, which the server is asked to send again. A log without that line is
 * another one: the file was rotated, the container has restarted, or the Pod was replaced.
 */
export class LogCursor {
  last: string | undefined
  #stamp = ""
  /** How often each line with that timestamp has come. */
  readonly #copies = new Map<string, number>()
  #latestSecond = Number.NEGATIVE_INFINITY

  /** False after a line without a timestamp, as from a kubelet that gives none. */
  get canResume(): boolean {
    return this.last === undefined || this.#stamp !== ""
  }

  /** Where to ask from. Needs a last line. */
  get sinceTime(): string {
    return new Date(secondOf(this.#stamp) - DISORDER_MILLIS).toISOString().replace(".000", "")
  }

  moveTo(line: string): void {
    const stamp = stampOf(line)
    if (stamp !== this.#stamp || stamp === "") this.#copies.clear()
    if (stamp !== "" && stamp.slice(0, 19) !== this.#stamp.slice(0, 19))
      this.#latestSecond = Math.max(this.#latestSecond, secondOf(stamp))
    this.#stamp = stamp
    this.last = line
    this.#copies.set(line, (this.#copies.get(line) ?? 0) + 1)
  }

  /** Starts to read the answer to a request from `sinceTime`. */
  seek(): LogSeek {
    const { last = "" } = this
    return new LogSeek(last, this.#copies.get(last) ?? 0, this.#latestSecond + DISORDER_MILLIS)
  }
}

/** Passes over the lines of an answer that have come before. */
export class LogSeek {
  /** A line has come that is too late to stand before the one sought. */
  missed = false
  #left: number

  constructor(
    private readonly line: string,
    copies: number,
    private readonly notAfter: number,
  ) {
    this.#left = copies
  }

  get found(): boolean {
    return this.#left === 0
  }

  isNew(line: string): boolean {
    if (this.found) return true
    if (line === this.line) this.#left--
    else this.missed ||= secondOf(stampOf(line)) > this.notAfter
    return false
  }
}
