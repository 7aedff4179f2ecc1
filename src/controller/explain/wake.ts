import { formatPath } from "../../internal/jsonPaths.js"
import type { Change } from "../../model/change.js"
import { changedFields } from "../../model/changedPaths.js"
import type { CauseType, Via } from "../../model/explanation.js"
import type { Source } from "../../model/source.js"
import { managerOf } from "./managers.js"

export const MOST_PATHS = 16
const LONGEST_PATH = 400
/** How many causes a run keeps. The rest are counted. */
const MOST_CAUSES = 32

/** Why a key is put into the queue. It holds names alone, and all the keys that one change wakes share it. */
export interface Wake {
  readonly type: CauseType
  readonly count: number
  /** One more than `MOST_PATHS` says that there are others. */
  readonly paths: ReadonlyArray<string>
  /** The rest are for a change to an object. */
  readonly via?: Via
  readonly resource?: string
  readonly key?: string
  readonly at?: number
  readonly version?: string
  readonly manager?: string | undefined
  readonly writtenBy?: string | undefined
}

/** The causes of one run, in order of arrival. Lists are shared, so a cause is added to a copy. */
export type Wakes = ReadonlyArray<Wake>

const NO_PATHS: ReadonlyArray<string> = []
export const NO_WAKES: Wakes = []

const plain = new Map<CauseType, Wakes>()

/** A cause that names no object. There is one of each type, so a start with many keys allocates nothing for them. */
export const because = (type: CauseType): Wakes => {
  const wakes = plain.get(type) ?? [{ type, count: 1, paths: NO_PATHS }]
  if (!plain.has(type)) plain.set(type, wakes)
  return wakes
}

/** A cause for every key, which one informer has given. */
export const becauseOf = (type: CauseType, via: Via, { resourceName }: Source): Wakes => [
  { type, count: 1, paths: NO_PATHS, via, resource: resourceName },
]

const shortened = (path: string): string =>
  // Joined and not sliced, since a slice would keep all of the text alive.
  path.length > LONGEST_PATH ? [...path.slice(0, LONGEST_PATH), "…"].join("") : path

export const pathsBetween = (before: unknown, after: unknown): Array<string> =>
  changedFields(before, after, MOST_PATHS + 1).map((path) => shortened(formatPath(path)))

const TYPES = { Added: "added", Updated: "updated", Deleted: "deleted" } as const

export const wakeOfChange = (
  via: Via,
  source: Source,
  change: Change,
  writtenBy: string | undefined,
  wall: () => number,
): Wakes => {
  if (change._tag === "Resync") return because("resync")
  if (change._tag === "Added" && change.initial) return because("start")
  const { key, object } = change
  let paths = NO_PATHS
  let manager: string | undefined
  if (change._tag === "Updated") {
    // A path is the server's, whatever a Schema has made of the field.
    const [old, now] = [source.toServerJson(change.old), source.toServerJson(object)]
    const [before, after] = old && now ? [old, now] : [change.old, object]
    const fields = changedFields(before, after, MOST_PATHS + 1)
    paths = fields.map((path) => shortened(formatPath(path)))
    manager = managerOf(before, after, fields)
  }
  const type = change._tag === "Updated" && change.rollback ? "rollback" : TYPES[change._tag]
  const version = object.metadata.resourceVersion
  return [{ type, count: 1, paths, via, resource: source.resourceName, key, at: wall(), version, manager, writtenBy }]
}

export const isSameObject = (one: Pick<Wake, "resource" | "key">, other: Pick<Wake, "resource" | "key">): boolean =>
  one.key === other.key && one.resource === other.resource

const isSameCause = (one: Wake, other: Wake): boolean =>
  one.type === other.type &&
  isSameObject(one, other) &&
  one.via === other.via &&
  one.manager === other.manager &&
  one.writtenBy === other.writtenBy

const joined = (earlier: Wake, later: Wake): Wake => ({
  ...later,
  count: earlier.count + later.count,
  paths:
    earlier.paths === later.paths
      ? later.paths
      : [...new Set([...earlier.paths, ...later.paths])].slice(0, MOST_PATHS + 1),
})

const withWake = (all: Wakes, wake: Wake): Wakes => {
  if (wake.key === undefined && wake.type !== "more" && all.some(({ type }) => type === wake.type)) return all
  const same = all.find((other) => isSameCause(other, wake))
  if (same !== undefined) return all.map((other) => (other === same ? joined(same, wake) : other))
  // There are few causes without an object, so each of them has room.
  if (all.length < MOST_CAUSES || wake.key === undefined) return [...all, wake]
  return withWake(all, { type: "more", count: wake.count, paths: NO_PATHS })
}

/** The causes of both lists. Changes that one manager has made to one object become one cause. */
export const mergeWakes = (earlier: Wakes, later: Wakes): Wakes =>
  earlier.length === 0 ? later : later.reduce(withWake, earlier)

/** Such as `deployments.apps default/web updated by kubectl (spec.replicas)`. */
export const describeWake = ({ type, count, paths, resource, key, manager, writtenBy }: Wake): string => {
  if (type === "more") return `${count} more`
  if (key === undefined) return resource === undefined ? type : `${type} (${resource})`
  const what = type === "checkpoint" ? "changed since the checkpoint" : type === "rollback" ? "rolled back" : type
  const author = writtenBy === undefined ? manager : `the run of ${writtenBy}`
  const listed = paths.length > MOST_PATHS ? [...paths.slice(0, MOST_PATHS), "…"] : paths
  return (
    `${resource} ${key} ${what}${count > 1 ? ` ${count} times` : ""}${author === undefined ? "" : ` by ${author}`}` +
    (listed.length > 0 ? ` (${listed.join(", ")})` : "")
  )
}

export const describeWakes = (wakes: Wakes): string => wakes.map(describeWake).join("; ")
