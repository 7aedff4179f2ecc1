import { formatPath } from "../../../src/internal/jsonPaths.js"

// Compares the causes that `Controller.explain` gives for a run with the changes that the audit has seen by itself.

const RESOURCES = { Widget: "widgets", ConfigMap: "configmaps", Service: "services" }

/** Each value at the end of a path, as text. */
const leavesOf = (value, path = []) =>
  typeof value === "object" && value !== null && Object.keys(value).length > 0
    ? Object.entries(value).flatMap(([key, member]) =>
        leavesOf(member, [...path, Array.isArray(value) ? Number(key) : key]),
      )
    : [[formatPath(path), JSON.stringify(value)]]

const differences = ({ states }) => {
  const [before, after] = states.map((state) => new Map(leavesOf(JSON.parse(JSON.stringify(state)))))
  return [...new Set([...before.keys(), ...after.keys()])].filter(
    (path) => before.get(path) !== after.get(path) && !/^metadata\.(resourceVersion|managedFields)/.test(path),
  )
}

const overlap = (one, other) =>
  [".", "["].some(
    (next) => `${one}${next}`.startsWith(`${other}${next}`) || `${other}${next}`.startsWith(`${one}${next}`),
  )

const typeOf = ({ _tag, rollback }) => (rollback ? "rollback" : _tag.toLowerCase())

const names = (cause, change) =>
  cause.key === change.key &&
  cause.resource.split(".")[0] === RESOURCES[change.object.kind] &&
  cause.type === typeOf(change)

/**
 * What is wrong with a run's causes, if anything. `possible` has the changes that may have woken the key since its last
 * run, and `certain` those that must have. `allows` says which other causes the audit has seen grounds for.
 */
export const faultIn = (causes, { possible, certain, allows, hasFailed }) => {
  if (causes.length === 0) return "it has no cause"
  for (const cause of causes) {
    const changes = possible.filter((change) => names(cause, change))
    if (allows(cause) || (cause.type === "retry" && hasFailed)) continue
    if (changes.length < cause.count) return `the audit has not seen "${cause.text}"`
    const changed = changes.filter(({ old }) => old).flatMap(differences)
    const invented = cause.paths.find((path) => !changed.some((other) => overlap(path, other)))
    if (invented) return `${invented} has not changed, as "${cause.text}" says`
  }
  for (const change of certain) {
    const named = causes.filter((cause) => names(cause, change))
    const what = `${change.object.kind} ${change.key} was ${typeOf(change)}`
    if (named.length === 0) return `no cause says that ${what}`
    if (!change.old || named.some(({ morePaths }) => morePaths)) continue
    const listed = named.flatMap(({ paths }) => paths)
    const missing = differences(change).find((path) => !listed.some((other) => overlap(path, other)))
    if (missing) return `no cause says that ${what} at ${missing}`
  }
  return undefined
}
