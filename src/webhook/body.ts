import type { Refusal } from "./request.js"

/** Bodies up to this length are always read, however many large ones are arriving. */
const SMALL_BYTES = 2 ** 20
/** The large bodies that are being read may together be this many times as long as the longest one allowed. */
const LARGE_BODIES = 4

/** A body that is being read. */
export interface Reading {
  readonly text: Promise<string | Refusal>
  /** Stops reading. What `text` then gives means nothing. */
  readonly cancel: () => void
}

const wholeDecoder = /* @__PURE__ */ new TextDecoder()

const decode = (parts: ReadonlyArray<Uint8Array>): string => {
  if (parts.length <= 1) return wholeDecoder.decode(parts[0])
  const decoder = new TextDecoder()
  return parts.map((part, i) => decoder.decode(part, { stream: i < parts.length - 1 })).join("")
}

/** Gives the function that reads one handler's request bodies. It checks the limits as a body grows. */
export const makeBodyReader = (maxBytes: number): ((request: Request) => Reading) => {
  const tooLong: Refusal = { status: 413, message: `The body is longer than ${maxBytes} bytes` }
  /** What all the bodies that are being read hold beyond `SMALL_BYTES` each. */
  let buffered = 0

  return (request) => {
    let reader: ReadableStreamDefaultReader<Uint8Array> | undefined
    let cancelled = false
    const cancel = (): void => {
      cancelled = true
      // A stream that has failed refuses to be cancelled, and has stopped anyway.
      reader?.cancel().catch(() => {})
    }
    const stop = (refusal: Refusal): Refusal => {
      cancel()
      return refusal
    }
    const read = async (): Promise<string | Refusal> => {
      const parts: Array<Uint8Array> = []
      let length = 0
      let share = 0
      try {
        reader = request.body?.getReader()
        if (reader === undefined) return ""
        if (Number(request.headers.get("content-length")) > maxBytes) return stop(tooLong)
        for (let next = await reader.read(); !next.done; next = await reader.read()) {
          parts.push(next.value)
          length += next.value.length
          if (length > maxBytes) return stop(tooLong)
          if (length <= SMALL_BYTES) continue
          buffered += length - SMALL_BYTES - share
          share = length - SMALL_BYTES
          if (buffered > LARGE_BODIES * maxBytes) {
            return stop({ status: 503, message: "Too many large bodies are arriving at once" })
          }
        }
        return cancelled ? "" : decode(parts)
      } catch {
        return { status: 400, message: "The body could not be read" }
      } finally {
        buffered -= share
      }
    }
    return { text: read(), cancel }
  }
}
