import * as Either from "effect/Either"
import { at, sameJson, stringAt } from "../../internal/json.js"
import { parseFields } from "../../model/selectors.js"
import type { Call } from "./call.js"
import { type Document, listOf } from "./document.js"
import { Refusal } from "./refusals.js"
import { type Action, actionsOf, allows, describeActions } from "./rules.js"
import type { Storage } from "./storage.js"

export interface User {
  readonly name: string
  readonly groups: ReadonlyArray<string>
}

/** The service account that an operator runs as. */
export interface Account {
  readonly namespace: string
  readonly user: User
  /** Its roles and bindings are among these. They count besides those that are stored, and no list shows them. */
  readonly manifests: ReadonlyArray<Document>
}

const RBAC = "rbac.authorization.k8s.io"

/** What every cluster lets anybody do who has logged in, besides discovery. */
const BASIC_RULES = [
  {
    verbs: ["create"],
    apiGroups: ["authorization.k8s.io"],
    resources: ["selfsubjectaccessreviews", "selfsubjectrulesreviews"],
  },
  { verbs: ["create"], apiGroups: ["authentication.k8s.io"], resources: ["selfsubjectreviews"] },
]

const pluralOf = (kind: string): string => `${kind.toLowerCase()}s`

const isSubject = (subject: unknown, binding: Document, user: User): boolean => {
  const name = stringAt(subject, "name") ?? ""
  const kind = at(subject, "kind")
  if (kind === "Group") return user.groups.includes(name)
  if (kind === "User") return user.name === name
  return user.name === `system:serviceaccount:${stringAt(subject, "namespace") || binding.metadata.namespace}:${name}`
}

/** A create has no name yet, and a list or a watch has one if it selects it. */
const nameOf = ({ verb, name, subresource, query }: Call): string | undefined => {
  if (verb === "create") return subresource === undefined ? undefined : name
  const fields = Either.getOrUndefined(parseFields(query.fieldSelector)) ?? []
  return name ?? fields.find(({ path, equal }) => path === "metadata.name" && equal)?.value
}

const forbidden = ({ resource }: Call, name: string | undefined, why: string): Refusal =>
  new Refusal(403, `${resource}${name ? ` "${name}"` : ""} is forbidden: ${why}`, { lacksPermission: true })

/** For a binding to a role that every real cluster has. */
const adviceOn = (resource: string, name = ""): string =>
  resource === "clusterroles" && /^(view|edit|admin|cluster-admin|system:.+)$/.test(name)
    ? `: TestCluster does not model built-in roles. Allow the operator the verb "bind" on the ClusterRole "${name}", or create that role first, with the rules that the test needs: (yield* TestCluster).admin.create(Kinds.ClusterRole, { metadata: { name: "${name}" }, rules })`
    : ""

/** RBAC. The administrator, who is no `User`, may do anything. */
export class Access {
  constructor(
    private readonly storage: Storage,
    readonly account: Account | undefined,
  ) {}

  /** The rules that hold for a user in a namespace, or without one in the whole cluster. */
  rulesOf(user: User, namespace: string | undefined): ReadonlyArray<unknown> {
    const bindings = [...this.all("ClusterRoleBinding", undefined), ...this.all("RoleBinding", namespace)]
    const granted = bindings
      .filter((binding) => listOf(binding.subjects).some((subject) => isSubject(subject, binding, user)))
      .flatMap((binding) => listOf(this.roleOf(binding)?.rules))
    return user.groups.includes("system:authenticated") ? [...granted, ...BASIC_RULES] : granted
  }

  may(user: User | undefined, namespace: string | undefined, action: Action): boolean {
    if (user === undefined || user.groups.includes("system:masters")) return true
    return this.rulesOf(user, namespace).some((rule) => allows(rule, action))
  }

  /** Comes before all else, so a user who may not ask does not learn whether the object exists. */
  authorize(call: Call): void {
    if (call.user === undefined) return
    this.require(call, call.verb === "delete" && call.name === undefined ? "deletecollection" : call.verb)
  }

  /** An apply or an update that creates needs the right to create, and nobody may grant what they do not hold. */
  authorizeWrite(call: Call, object: Document, old: Document | undefined): void {
    const { user, namespace, plural } = call
    if (user === undefined) return
    if (old === undefined && call.verb !== "create") this.require(call, "create")
    if (call.resource !== `${plural}.${RBAC}`) return
    // Changes of owners and finalizers are let through, for the garbage collector's sake.
    const grants = ({ metadata: { labels, annotations }, ...content }: Document) => [labels, annotations, content]
    if (old !== undefined && sameJson(grants(object), grants(old))) return

    const isBinding = plural.endsWith("bindings")
    const name = isBinding ? stringAt(object.roleRef, "name") : nameOf(call)
    const resource = isBinding ? pluralOf(stringAt(object.roleRef, "kind") ?? "") : plural
    if (this.may(user, namespace, { verb: isBinding ? "bind" : "escalate", group: RBAC, resource, name })) return
    const role = isBinding ? this.roleOf(object) : object
    if (role === undefined) throw new Refusal(404, `${call.resource} "${name}" not found${adviceOn(resource, name)}`)
    const held = this.rulesOf(user, namespace)
    const missing = listOf(role.rules)
      .flatMap(actionsOf)
      .filter((action) => !held.some((rule) => allows(rule, action)))
    if (missing.length === 0) return
    const who = `user "${user.name}" (groups=[${user.groups.map((group) => `"${group}"`).join(" ")}])`
    const why = `${who} is attempting to grant RBAC permissions not currently held:\n${describeActions(missing)}`
    throw forbidden(call, object.metadata.name, why)
  }

  private require(call: Call, verb: string): void {
    const { user, plural, subresource, apiVersion } = call
    const group = apiVersion.includes("/") ? apiVersion.slice(0, apiVersion.indexOf("/")) : ""
    const resource = subresource === undefined ? plural : `${plural}/${subresource}`
    const name = nameOf(call)
    // A Namespace counts as being inside itself.
    const namespace = call.resource === "namespaces" && call.verb !== "create" ? call.name : call.namespace
    if (this.may(user, namespace, { verb, group, resource, name })) return
    const where = namespace === undefined ? "at the cluster scope" : `in the namespace "${namespace}"`
    throw forbidden(
      call,
      name,
      `User "${user?.name}" cannot ${verb} resource "${resource}" in API group "${group}" ${where}`,
    )
  }

  private all(kind: string, namespace: string | undefined): ReadonlyArray<Document> {
    const stored = this.storage.list(`${pluralOf(kind)}.${RBAC}`).map(({ object }) => object)
    return [...stored, ...(this.account?.manifests ?? [])].filter(
      (object) => object.kind === kind && object.metadata.namespace === namespace,
    )
  }

  private roleOf({ roleRef, metadata }: Document): Document | undefined {
    const kind = stringAt(roleRef, "kind") ?? ""
    const roles = this.all(kind, kind === "Role" ? metadata.namespace : undefined)
    return roles.find((role) => role.metadata.name === at(roleRef, "name"))
  }
}
