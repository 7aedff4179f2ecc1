import { expect } from "@effect/vitest"
import { Effect } from "effect"
import { Client, Collection, Kinds } from "effect-kube"
import { fetchText } from "../../../src/client/read.js"
import { ConfigMap, Deployment, deployment, eventually, merge, named } from "./stage.js"

const RBAC = "rbac.authorization.k8s.io"
const ACCOUNT = { kind: "ServiceAccount", namespace: "default", name: "operator" }
export const OPERATOR = "system:serviceaccount:default:operator"

/** What the `operator` client may do before a scenario grants it more. */
export const deployed = {
  name: "operator",
  image: "operator:1",
  namespace: "default",
  permissions: { namespaces: ["deployed"], applies: [ConfigMap], leads: "operator" },
}

const rule = (resource, verbs, more = {}) => ({ apiGroups: [""], resources: [resource], verbs, ...more })

const binding = (name, role = name, kind = "Role") => ({
  metadata: { name },
  roleRef: { apiGroup: RBAC, kind, name: role },
  subjects: [ACCOUNT],
})

const canI = (client, resourceAttributes) =>
  Effect.map(
    client.create(Kinds.SelfSubjectAccessReview, { metadata: {}, spec: { resourceAttributes } }),
    (it) => it.status.allowed,
  )

/** Grants rules in the scenario's namespace. Gives the operator's client, and a way to send its requests as they are. */
const granted = ({ client, namespace, operator }, ...rules) =>
  Effect.gen(function* () {
    const restricted = yield* operator
    yield* client.create(Kinds.Role, { metadata: { name: "granted" }, rules: [...rules, rule("markers", ["get"])] })
    yield* client.create(Kinds.RoleBinding, binding("granted"))
    yield* eventually(canI(restricted, { namespace, resource: "markers", verb: "get" }), Boolean)
    const ask = (request) => fetchText(restricted, { namespace, ...request }, { retry: false })
    return { restricted, ask }
  })

/** `allowed`, or else the server's own words. */
const outcome = (effect) =>
  Effect.match(effect, { onSuccess: () => "allowed", onFailure: (error) => `${error.code} ${error.detail}` })

const cannot = (subject, verb, resource, group, namespace) =>
  `403 ${subject} is forbidden: User "${OPERATOR}" cannot ${verb} resource "${resource}" in API group "${group}" ${
    namespace ? `in the namespace "${namespace}"` : "at the cluster scope"
  }`

export const access = {
  *"an operator has the roles of its manifests, and no more"({ operator, namespace }) {
    const client = yield* operator
    const apply = (namespace) => outcome(client.apply(ConfigMap, named("a", { namespace })))
    yield* eventually(apply("deployed"), (said) => said === "allowed")
    expect(yield* apply(namespace)).toBe(cannot('configmaps "a"', "patch", "configmaps", "", namespace))
    const lease = (name) => outcome(client.get(Kinds.Lease, { name, namespace: "default" }))
    yield* eventually(lease("operator"), (said) => said.startsWith("404"))
    expect(yield* lease("other")).toBe(
      cannot('leases.coordination.k8s.io "other"', "get", "leases", "coordination.k8s.io", "default"),
    )
  },

  *"a role in a namespace allows its verbs there, and nothing in the whole cluster"(stage) {
    const { namespace } = stage
    const { restricted } = yield* granted(stage, rule("configmaps", ["list", "delete"]))
    expect(yield* outcome(restricted.list(ConfigMap, { namespace }))).toBe("allowed")
    expect(yield* outcome(restricted.list(ConfigMap))).toBe(cannot("configmaps", "list", "configmaps", ""))
    expect(yield* outcome(restricted.create(ConfigMap, named("a", { namespace })))).toBe(
      cannot("configmaps", "create", "configmaps", "", namespace),
    )
    expect(
      yield* outcome(
        Effect.provideService(Collection.delete(ConfigMap, { namespace, labels: "a" }), Client, restricted),
      ),
    ).toBe(cannot("configmaps", "deletecollection", "configmaps", "", namespace))
    expect(yield* outcome(restricted.get(Kinds.Namespace, { name: namespace }))).toBe(
      cannot(`namespaces "${namespace}"`, "get", "namespaces", "", namespace),
    )
  },

  *"a subresource needs a rule of its own"(stage) {
    const apps = { apiGroups: ["apps"] }
    const { ask } = yield* granted(stage, rule("deployments", ["patch"], apps), rule("*/scale", ["get"], apps))
    yield* stage.client.create(Deployment, deployment("a"))
    const web = { resource: Deployment, name: "a" }
    expect(yield* outcome(ask({ ...web, verb: "get", subresource: "scale" }))).toBe("allowed")
    const restricted = yield* stage.operator
    const ref = { name: "a", namespace: stage.namespace }
    expect(yield* outcome(restricted.patch(Deployment, ref, merge({ spec: { replicas: 2 } })))).toBe("allowed")
    expect(yield* outcome(restricted.patch(Deployment, ref, merge({}), { subresource: "status" }))).toBe(
      cannot('deployments.apps "a"', "patch", "deployments/status", "apps", stage.namespace),
    )
  },

  *"a rule with names covers a list that selects one, and an apply, but no create"(stage) {
    const { namespace } = stage
    const { restricted } = yield* granted(stage, rule("configmaps", ["*"], { resourceNames: ["a"] }))
    const list = (fields) => outcome(restricted.list(ConfigMap, { namespace, fields }))
    expect(yield* list({ "metadata.name": "a" })).toBe("allowed")
    expect(yield* list({ "metadata.name": "b" })).toBe(cannot('configmaps "b"', "list", "configmaps", "", namespace))
    expect(yield* list(undefined)).toBe(cannot("configmaps", "list", "configmaps", "", namespace))
    expect(yield* outcome(restricted.create(ConfigMap, named("a", { namespace })))).toMatch(/^403/)
    expect(yield* outcome(restricted.apply(ConfigMap, named("a", { namespace })))).toBe("allowed")
  },

  *"an apply that creates needs the right to create"(stage) {
    const { restricted } = yield* granted(stage, rule("configmaps", ["patch"]))
    const apply = outcome(restricted.apply(ConfigMap, named("a", { namespace: stage.namespace })))
    const why = cannot('configmaps "a"', "create", "configmaps", "", stage.namespace)
    // An older server does not say why.
    expect(yield* apply).toBe(stage.minor < 34 ? why.replace(/ User .*/, "") : why)
    yield* stage.client.create(ConfigMap, named("a"))
    expect(yield* apply).toBe("allowed")
  },

  *"an owner reference needs no right to the owner's finalizers"(stage) {
    const { restricted } = yield* granted(stage, rule("secrets", ["create"]))
    const owner = yield* stage.client.create(ConfigMap, named("owner"))
    const child = { metadata: { name: "a", namespace: stage.namespace } }
    expect(yield* outcome(restricted.create(Kinds.Secret, child, { owner }))).toBe("allowed")
  },

  *"nobody grants what they do not hold"(stage) {
    const { client, namespace } = stage
    const { restricted } = yield* granted(
      stage,
      rule("configmaps", ["get"]),
      { apiGroups: [RBAC], resources: ["roles", "rolebindings"], verbs: ["create"] },
      rule("roles", ["bind"], { apiGroups: [RBAC], resourceNames: ["bindable"] }),
    )
    const role = (name, ...rules) => ({ metadata: { name, namespace }, rules })
    const bind = (name) =>
      outcome(restricted.create(Kinds.RoleBinding, { ...binding(name), metadata: { name, namespace }, subjects: [] }))
    expect(yield* outcome(restricted.create(Kinds.Role, role("held", rule("configmaps", ["get"]))))).toBe("allowed")
    const more = yield* outcome(restricted.create(Kinds.Role, role("more", rule("secrets", ["get", "list"]))))
    expect(more).toMatch(`403 roles.${RBAC} "more" is forbidden: user "${OPERATOR}" (groups=["system:serviceaccounts" `)
    expect(more).toMatch(/not currently held:\s\{APIGroups:\[""\], Resources:\["secrets"\], Verbs:\["get" "list"\]\}$/)
    for (const name of ["secret", "bindable"]) yield* client.create(Kinds.Role, role(name, rule("secrets", ["get"])))
    expect(yield* eventually(bind("secret"), (said) => !said.startsWith("404"))).toMatch(/^403 .* not currently held/)
    expect(yield* bind("bindable")).toBe("allowed")
    expect(yield* bind("absent")).toMatch(/^404/)
  },

  *"access reviews agree with the roles"(stage) {
    const { client, namespace } = stage
    const { restricted } = yield* granted(stage, rule("pods/log", ["get"]))
    const logs = { namespace, resource: "pods", subresource: "log", verb: "get" }
    expect(yield* canI(restricted, logs)).toBe(true)
    expect(yield* canI(restricted, { ...logs, subresource: undefined })).toBe(false)
    expect(yield* canI(restricted, { ...logs, namespace: undefined })).toBe(false)
    expect(yield* canI(client, { resource: "nodes", verb: "delete" })).toBe(true)
    for (const [user, allowed] of Object.entries({ [OPERATOR]: true, nobody: false })) {
      const review = yield* client.create(Kinds.SubjectAccessReview, {
        metadata: {},
        spec: { user, resourceAttributes: logs },
      })
      expect(review.status.allowed).toBe(allowed)
    }
    const { status } = yield* restricted.create(Kinds.SelfSubjectRulesReview, { metadata: {}, spec: { namespace } })
    expect(status.resourceRules).toContainEqual(rule("pods/log", ["get"]))
  },
}
