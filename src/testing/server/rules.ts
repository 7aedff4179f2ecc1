// What RBAC's rules allow.
import { at } from "../../internal/json.js"
import { listOf } from "./document.js"

/** One thing that a user may or may not do. */
export type Action =
  | {
      readonly verb: string
      readonly group: string
      /** Such as `deployments` or `deployments/status`. */
      readonly resource: string
      readonly name?: string | undefined
    }
  | { readonly verb: string; readonly path: string }

const stringsAt = (rule: unknown, field: string): ReadonlyArray<string> => listOf(at(rule, field)).map(String)

const names = (rule: unknown, field: string, ...accepted: ReadonlyArray<string>): boolean =>
  stringsAt(rule, field).some((entry) => entry === "*" || accepted.includes(entry))

export const allows = (rule: unknown, action: Action): boolean => {
  if (!names(rule, "verbs", action.verb)) return false
  if ("path" in action) {
    return stringsAt(rule, "nonResourceURLs").some((url) =>
      url.endsWith("*") ? action.path.startsWith(url.slice(0, -1)) : url === action.path,
    )
  }
  const only = stringsAt(rule, "resourceNames")
  return (
    names(rule, "apiGroups", action.group) &&
    names(rule, "resources", action.resource, action.resource.replace(/^[^/]*\//, "*/")) &&
    (only.length === 0 || only.includes(action.name ?? ""))
  )
}

/** Everything that a rule grants. A wildcard stays one, so that only another wildcard allows it. */
export const actionsOf = (rule: unknown): ReadonlyArray<Action> => {
  const only = stringsAt(rule, "resourceNames")
  return stringsAt(rule, "verbs").flatMap((verb) => [
    ...stringsAt(rule, "nonResourceURLs").map((path) => ({ verb, path })),
    ...stringsAt(rule, "apiGroups").flatMap((group) =>
      stringsAt(rule, "resources").flatMap((resource) =>
        (only.length > 0 ? only : [undefined]).map((name) => ({ verb, group, resource, name })),
      ),
    ),
  ])
}

/** Actions as a real server lists them when it refuses an escalation: a line for each resource. */
export const describeActions = (actions: ReadonlyArray<Action>): string => {
  const verbs = new Map<string, Set<string>>()
  for (const action of actions) {
    const target =
      "path" in action
        ? `NonResourceURLs:["${action.path}"]`
        : `APIGroups:["${action.group}"], Resources:["${action.resource}"]${action.name ? `, ResourceNames:["${action.name}"]` : ""}`
    verbs.set(target, (verbs.get(target) ?? new Set<string>()).add(`"${action.verb}"`))
  }
  return Array.from(verbs, ([target, all]) => `{${target}, Verbs:[${[...all].join(" ")}]}`)
    .sort()
    .join("\n")
}
