import { type PodState, podOf } from "../../src/cli/bench/workload.js"
import { at, isRecord, sameJson } from "../../src/internal/json.js"
import { objectOf, type Reader } from "../job.js"

/** Comparing text is quicker, but a Schema may reorder keys. */
const same = (a: unknown, b: unknown): boolean => JSON.stringify(a) === JSON.stringify(b) || sameJson(a, b)

/** Throws unless a cache holds exactly these Pods. A figure from a cache that is wrong is worth nothing. */
export const verify = (
  held: ReadonlyArray<unknown>,
  expected: ReadonlyArray<PodState>,
  reader: Partial<Reader>,
  custom = false,
): void => {
  if (held.length !== expected.length) throw new Error(`the cache holds ${held.length} of ${expected.length} objects`)
  const byUid = new Map(held.map((object) => [at(object, "metadata", "uid"), object]))
  for (const state of expected) {
    const { metadata } = podOf(state)
    const actual = byUid.get(metadata.uid)
    const wanted = objectOf(state, reader.metadataOnly ? "metadata" : custom ? "custom" : "pod")
    const wantedMetadata = at(wanted, "metadata")
    if (reader.managedFields === "drop" && isRecord(wantedMetadata)) wantedMetadata.managedFields = undefined
    // @kubernetes/client-node turns a listed object's times into Dates and its parts into classes.
    const right =
      reader.library === "client-node"
        ? at(actual, "metadata", "resourceVersion") === metadata.resourceVersion
        : ["metadata", "spec", "status"].every((part) => same(at(actual, part), at(wanted, part)))
    if (!right) throw new Error(`the cache is wrong about ${metadata.name}`)
  }
}
