import { own } from "../internal/json.js"
import type { Lease } from "../kinds/types/CoordinationV1.js"
import type { Settings } from "../leader/settings.js"

// The hash, the names, the label and the annotations are stored formats. Replicas of different releases must agree on them.

const SHARDING = "effect-kube/sharding"
const COUNT = "effect-kube/shards"
/** A release that changes the hash raises this, and the two releases then keep apart as two counts do. */
const FORMAT = "effect-kube/sharding-format"
const CURRENT_FORMAT = "1"

const FNV_OFFSET = 0x811c9dc5
const FNV_PRIME = 0x01000193

const hashBytes = (bytes: Uint8Array): number =>
  bytes.reduce((hash, byte) => Math.imul(hash ^ byte, FNV_PRIME), FNV_OFFSET) >>> 0

/** 32-bit FNV-1a of the UTF-8. Nearly every key is ASCII, which needs no encoding. */
export const hashOf = (key: string): number => {
  let hash = FNV_OFFSET
  for (let i = 0; i < key.length; i++) {
    const code = key.charCodeAt(i)
    if (code > 0x7f) return hashBytes(new TextEncoder().encode(key))
    hash = Math.imul(hash ^ code, FNV_PRIME)
  }
  return hash >>> 0
}

export const shardOf = (key: string, count: number): number => hashOf(key) % count

export const shardLeaseName = (sharding: string, shard: number): string => `${sharding}-shard-${shard}`

export const memberLeaseName = (sharding: string, uuid: string): string => `${sharding}-member-${uuid}`

/** What every Lease of a sharding carries. The labels select them all. */
export const marksOf = (sharding: string, count: number): NonNullable<Settings["marks"]> => ({
  labels: { [SHARDING]: sharding },
  annotations: { [COUNT]: String(count), [FORMAT]: CURRENT_FORMAT },
})

/** What a Lease is, going by its name. One that only has the label is neither, and is left alone. */
export const roleOf = (sharding: string, leaseName: string): "shard" | "member" | undefined => {
  const rest = leaseName.startsWith(`${sharding}-`) ? leaseName.slice(sharding.length + 1) : ""
  return /^shard-\d+$/.test(rest) ? "shard" : rest.startsWith("member-") ? "member" : undefined
}

/** Says how a Lease's writer divides the keys, such as `8 shards`, unless it does so as we do. */
export const otherDivisionOf = (lease: Lease | undefined, count: number): string | undefined => {
  const annotations = lease?.metadata?.annotations
  const [theirCount = String(count), format = CURRENT_FORMAT] = [own(annotations, COUNT), own(annotations, FORMAT)]
  if (format !== CURRENT_FORMAT) return `format ${format}`
  return theirCount === String(count) ? undefined : `${theirCount} shards`
}
