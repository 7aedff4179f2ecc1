import { Backoff } from "../../src/watch/backoff.js"
import { Recovery } from "../../src/watch/recovery.js"
import { Session } from "../../src/watch/session.js"

const resource = { group: "", version: "v1", apiVersion: "v1", kind: "ConfigMap", plural: "configmaps" }

export const sourceOf = (decode, dropManagedFields) => ({ resource, decode, dropManagedFields, onBroken: () => {} })

/** The reader of a watch that resumes from version 1. */
export const sessionOf = (source) => {
  const recovery = new Recovery({
    streaming: false,
    staleFirstList: false,
    backoff: new Backoff(1, 1),
    random: () => 0,
  })
  recovery.listed("1")
  const operation = { verb: "watch", resource: "configmaps" }
  return new Session(
    { source, recovery, operation, bounds: { maxObjects: 1000, maxBytes: 2 ** 30 }, now: () => 0 },
    false,
  )
}
