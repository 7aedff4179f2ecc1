import * as Either from "effect/Either"

/** YAML is UTF-8 unless a byte order mark says UTF-16, which is what Windows PowerShell's `>` writes. */
export const decodeText = (bytes: Uint8Array): Either.Either<string, string> => {
  const encoding = bytes[0] === 0xff ? "utf-16le" : bytes[0] === 0xfe ? "utf-16be" : "utf-8"
  return Either.try({
    try: () => new TextDecoder(encoding, { fatal: true }).decode(bytes),
    catch: () => `the bytes are not ${encoding.toUpperCase()}`,
  })
}
