import * as Arr from "effect/Array"
import type { PolicyRule } from "../kinds/types/RbacV1.js"
import { type Grant, namespacesOf } from "./grants.js"
import type { Permissions } from "./options.js"

const VERBS = ["get", "list", "watch", "create", "update", "patch", "delete"]

const idOf = ({ namespace, group, resource, verb, name }: Grant): string =>
  JSON.stringify([namespace, group, resource, verb, name])

/** Leaves out each grant that a wider one covers. */
const withoutRedundant = (grants: ReadonlyArray<Grant>): Array<Grant> => {
  const coveredBy = (ids: ReadonlySet<string>, grant: Grant): Array<string> =>
    [grant.namespace, undefined]
      .flatMap((namespace) => [grant.name, undefined].map((name) => idOf({ ...grant, namespace, name })))
      .filter((id) => ids.has(id))
  const all = new Set(grants.map(idOf))
  const needed = grants.filter(
    (grant) => grant.alternative === undefined || coveredBy(all, { ...grant, verb: grant.alternative }).length === 0,
  )
  const ids = new Set(needed.map(idOf))
  return needed.filter((grant) => coveredBy(ids, grant).every((id) => id === idOf(grant)))
}

const groupBy = (grants: ReadonlyArray<Grant>, keyOf: (grant: Grant) => unknown): Array<Arr.NonEmptyArray<Grant>> =>
  Object.values(Arr.groupBy(grants, (grant) => JSON.stringify([keyOf(grant)])))

/** The rules of each role, by its namespace. Those of the ClusterRole are under `undefined`. */
export const rulesByNamespace = (
  grants: ReadonlyArray<Grant>,
  permissions: ReadonlyArray<Permissions>,
  own: string,
): Map<string | undefined, Array<PolicyRule>> => {
  const roles = new Map<string | undefined, Array<PolicyRule>>()
  const add = (namespace: string | undefined, rule: PolicyRule): void =>
    void roles.set(namespace, [...(roles.get(namespace) ?? []), rule])
  for (const same of groupBy(withoutRedundant(grants), (grant) => idOf({ ...grant, verb: "" }))) {
    const [{ namespace, group, resource, name }] = same
    add(namespace, {
      apiGroups: [group],
      resources: [resource],
      ...(name !== undefined && { resourceNames: [name] }),
      verbs: VERBS.filter((verb) => same.some((grant) => grant.verb === verb)),
    })
  }
  for (const permission of permissions) {
    for (const rule of permission.rules ?? []) {
      // Only a ClusterRole can grant a URL.
      const namespaces = rule.nonResourceURLs === undefined ? namespacesOf(permission, own) : undefined
      for (const namespace of new Set(namespaces ?? [undefined])) add(namespace, rule)
    }
  }
  return roles
}
