import * as Either from "effect/Either"
import type * as LeaderElection from "../leader/LeaderElection.js"
import { type Settings, settingsOf } from "../leader/settings.js"
import { InvalidInput } from "../model/KubeError.js"
import { marksOf, memberLeaseName } from "./format.js"

/** Options for `Sharding.run`. The times apply to each Lease as they do in an election. */
export interface Options extends LeaderElection.Options {
  /** Replicas with the same name and namespace share the keys. It begins the Leases' names, and has at most 63 characters. */
  readonly name: string
  /** How many shards the keys fall into, from 1 to 1,024. Replicas past this number only stand by. */
  readonly shards: number
}

/** Checked options. `name` is the sharding's, from which the Leases' names are made. */
export interface ShardingSettings extends Settings {
  readonly count: number
  /** The name of this replica's own Lease. */
  readonly memberName: string
  readonly marks: NonNullable<Settings["marks"]>
}

/** Each shard costs the API server a write in every retry period. */
const MAX_SHARDS = 1024
const MAX_LABEL_VALUE = 63

export const shardingSettingsOf = (
  options: Options,
  defaultNamespace: string,
  uuid: string,
): Either.Either<ShardingSettings, InvalidInput> =>
  Either.flatMap(settingsOf(options, defaultNamespace, uuid), (settings) => {
    const { name, shards: count } = options
    if (name.length > MAX_LABEL_VALUE) {
      const detail = `${JSON.stringify(name)} is longer than ${MAX_LABEL_VALUE} characters, and has to fit in a label`
      return Either.left(new InvalidInput({ field: "name", detail }))
    }
    if (!Number.isInteger(count) || count < 1 || count > MAX_SHARDS) {
      const detail = `expected a whole number from 1 to ${MAX_SHARDS}, not ${typeof count === "string" ? JSON.stringify(count) : count}`
      return Either.left(new InvalidInput({ field: "shards", detail }))
    }
    return Either.right({ ...settings, count, memberName: memberLeaseName(name, uuid), marks: marksOf(name, count) })
  })
