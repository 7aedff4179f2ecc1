import * as Arr from "effect/Array"

/** About what one read from a socket gives. */
const CHUNK_BYTES = 2 ** 16

/** How many reads Node makes in one turn of its event loop, which the transport hands over at once. */
const BATCH = 32

/** One line of a watch. */
export const lineOf = (type: string, object: unknown): string => `${JSON.stringify({ type, object })}\n`

/** Lines as the bytes of a body, cut without regard to where they end. */
export const chunksOf = (lines: ReadonlyArray<string>): Array<Uint8Array> => {
  const body = Buffer.concat(lines.map((line) => Buffer.from(line)))
  return Array.from({ length: Math.ceil(body.length / CHUNK_BYTES) }, (_, i) =>
    body.subarray(i * CHUNK_BYTES, (i + 1) * CHUNK_BYTES),
  )
}

/** Lines as a reader gets them when the server is ahead of it. */
export const backlogOf = (lines: ReadonlyArray<string>): Array<Array<Uint8Array>> =>
  Arr.chunksOf(chunksOf(lines), BATCH)
