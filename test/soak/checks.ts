import { isDeepStrictEqual } from "node:util"
import { keyOf } from "effect-kube"

/** Rebuilds a cache from what one subscriber is told, and notes each step that is not forwards. */
export class Follower {
  versions = new Map()
  /** The versions of deleted keys, which nothing older may revive. */
  graves = new Map()
  violations = []
  changes = 0
  rolledBack = 0

  see(change, restoring) {
    const { _tag, key } = change
    const version = Number(change.object.metadata.resourceVersion)
    const known = this.versions.get(key)
    const last = known ?? this.graves.get(key) ?? 0
    const excused = restoring && (_tag === "Updated" ? change.rollback : change.fromSnapshot)
    const forwards = change.finalStateUnknown ? version >= last : version > last
    this.changes++
    if (change.rollback) this.rolledBack++
    if (!forwards && !excused) this.violations.push(`${_tag} ${key} went from ${last} to ${version}`)
    if (_tag === "Added" ? known !== undefined : _tag === "Updated" && known === undefined) {
      this.violations.push(`${_tag} ${key} does not follow from what came before`)
    }
    if (_tag === "Deleted") {
      this.versions.delete(key)
      this.graves.set(key, version)
    } else this.versions.set(key, version)
  }
}

export const byKey = (objects, pick = (object) => object) =>
  new Map(objects.map((object) => [keyOf(object), pick(object)]))

/** Says how two maps differ, in a list that is empty if they do not. */
export const differences = (what, expected, actual) => {
  const keys = [...new Set([...expected.keys(), ...actual.keys()])]
  const wrong = keys.filter((key) => !isDeepStrictEqual(expected.get(key), actual.get(key)))
  return wrong.length === 0 ? [] : [`${what} differs from the server at ${wrong.length} keys, such as ${wrong[0]}`]
}

const median = (values) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)]

/** The medians of the second sixth of the samples, the first being warm-up, and of the last sixth. */
export const trend = (samples) => {
  const sixth = Math.max(1, Math.floor(samples.length / 6))
  return { early: median(samples.slice(sixth, 2 * sixth)), late: median(samples.slice(-sixth)) }
}
