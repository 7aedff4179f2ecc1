/** About what one read from a socket gives. */
const CHUNK_BYTES = 2 ** 16

/** One line of a watch. */
export const lineOf = (type: string, object: unknown): string => `${JSON.stringify({ type, object })}\n`

/** Lines as the bytes of a body, cut without regard to where they end. */
export const chunksOf = (lines: ReadonlyArray<string>): Array<Uint8Array> => {
  const body = Buffer.concat(lines.map((line) => Buffer.from(line)))
  return Array.from({ length: Math.ceil(body.length / CHUNK_BYTES) }, (_, i) =>
    body.subarray(i * CHUNK_BYTES, (i + 1) * CHUNK_BYTES),
  )
}
