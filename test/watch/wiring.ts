import { Backoff } from "../../src/watch/backoff.js"
import { EventReader } from "../../src/watch/reader.js"
import { Recovery } from "../../src/watch/recovery.js"

const resource = { group: "", version: "v1", apiVersion: "v1", kind: "ConfigMap", plural: "configmaps" }

export const itemOptionsOf = (dropManagedFields, intake) => ({ resource, dropManagedFields, intake })

/** The reader of a watch that resumes from version 1. */
export const readerOf = (itemOptions) => {
  const recovery = new Recovery({
    streaming: false,
    staleFirstList: false,
    backoff: new Backoff(1, 1),
    random: () => 0,
  })
  recovery.listed("1")
  const operation = { verb: "watch", resource: "configmaps" }
  return new EventReader(
    { itemOptions, recovery, operation, bounds: { maxObjects: 1000, maxBytes: 2 ** 30 }, now: () => 0 },
    false,
  )
}
