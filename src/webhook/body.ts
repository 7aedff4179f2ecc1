import type { Refusal } from "./request.js"

/** Bodies up to this length are always read, however many large ones are arriving. */
const SMALL_BYTES = 2 ** 20
/** The large bodies that are being read may together be this many times as long as the longest one allowed. */
const LARGE_BODIES = 4

/** A body that is arriving. */
export interface Body {
  /** Gives a refusal if the chunk takes the body past a limit. */
  readonly add: (chunk: Uint8Array) => Refusal | undefined
  readonly text: () => string
  /** Drops the chunks, which then count against no limit. */
  readonly release: () => void
}

const wholeDecoder = /* @__PURE__ */ new TextDecoder()

const decode = (parts: ReadonlyArray<Uint8Array>): string => {
  if (parts.length <= 1) return wholeDecoder.decode(parts[0])
  const whole = new Uint8Array(parts.reduce((sum, part) => sum + part.length, 0))
  let offset = 0
  for (const part of parts) {
    whole.set(part, offset)
    offset += part.length
  }
  return wholeDecoder.decode(whole)
}

export const tooLong = (maxBytes: number): Refusal => ({
  status: 413,
  message: `The body is longer than ${maxBytes} bytes`,
})

/** Gives the function that starts each of one handler's request bodies. */
export const makeBodies = (maxBytes: number): (() => Body) => {
  /** What all the bodies that are arriving hold beyond `SMALL_BYTES` each. */
  let buffered = 0

  return () => {
    let parts: Array<Uint8Array> = []
    let length = 0
    let share = 0
    return {
      add: (chunk) => {
        parts.push(chunk)
        length += chunk.length
        if (length > maxBytes) return tooLong(maxBytes)
        if (length <= SMALL_BYTES) return undefined
        buffered += length - SMALL_BYTES - share
        share = length - SMALL_BYTES
        return buffered > LARGE_BODIES * maxBytes
          ? { status: 503, message: "Too many large bodies are arriving at once" }
          : undefined
      },
      text: () => decode(parts),
      release: () => {
        parts = []
        buffered -= share
        share = 0
      },
    }
  }
}
