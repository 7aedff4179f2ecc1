import { type Digests, digestsOf, type Reader } from "../job.js"

/** Throws unless a cache holds exactly these objects. A figure from a cache that is wrong is worth nothing. */
export const verify = (held: ReadonlyArray<unknown>, expected: Digests, reader: Partial<Reader>): void => {
  const wanted = Object.entries(expected)
  if (held.length !== wanted.length) throw new Error(`the cache holds ${held.length} of ${wanted.length} objects`)
  // @kubernetes/client-node turns a listed object's times into Dates, and a Schema reorders keys.
  const compared = reader.library === "client-node" || reader.schema || reader.managedFields ? "version" : "content"
  const actual = digestsOf(held)
  for (const [uid, digest] of wanted)
    if (actual[uid]?.[compared] !== digest[compared]) throw new Error(`the cache is wrong about ${uid}`)
}
