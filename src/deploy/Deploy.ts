import * as Either from "effect/Either"
import type { Namespace } from "../kinds/types/CoreV1.js"
import type { ClusterRole, ClusterRoleBinding, PolicyRule, Role, RoleBinding } from "../kinds/types/RbacV1.js"
import { refuse } from "../model/input.js"
import type { InvalidInput } from "../model/KubeError.js"
import type { KubeObject } from "../model/object.js"
import { NAMESPACE_ANNOTATION, nameInManifests } from "../webhook/installation.js"
import { checkHooks } from "../webhook/registration.js"
import { checkOptions } from "./check.js"
import { withControllers } from "./controllers.js"
import { definitionsOf } from "./definitions.js"
import { grantsFor, grantsForWebhooks } from "./grants.js"
import type { Options, Webhooks } from "./options.js"
import { rulesByNamespace } from "./rules.js"
import { deploymentOf, HEALTH_PORT, labelsOf, serviceOf, WEBHOOK_PORT } from "./workload.js"

export type { Options, Permissions, Target, Targets, Webhooks } from "./options.js"

const RBAC = "rbac.authorization.k8s.io"

/** They are empty, and the webhook server adds its hooks. They are listed so that deleting the manifests deletes them. */
const configurationsOf = (operator: string, namespace: string, webhooks: Webhooks): Array<KubeObject> =>
  ["MutatingWebhookConfiguration", "ValidatingWebhookConfiguration"].map((kind) => ({
    apiVersion: "admissionregistration.k8s.io/v1",
    kind,
    metadata: {
      name: nameInManifests(webhooks.name, namespace),
      labels: labelsOf(operator),
      annotations: { [NAMESPACE_ANNOTATION]: namespace },
    },
  }))

const namespaceOf = (name: string): Namespace => ({
  apiVersion: "v1",
  kind: "Namespace",
  metadata: { name, labels: { "pod-security.kubernetes.io/enforce": "restricted" } },
})

const roleAndBinding = (
  account: { readonly name: string; readonly namespace: string },
  namespace: string | undefined,
  rules: Array<PolicyRule>,
): [Role | ClusterRole, RoleBinding | ClusterRoleBinding] => {
  const kind = namespace === undefined ? "ClusterRole" : "Role"
  // The same operator may be installed in several namespaces.
  const name = `${account.namespace}:${account.name}`
  const metadata = { name, ...(namespace !== undefined && { namespace }), labels: labelsOf(account.name) }
  const subjects = [{ kind: "ServiceAccount", ...account }]
  return [
    { apiVersion: `${RBAC}/v1`, kind, metadata, rules },
    { apiVersion: `${RBAC}/v1`, kind: `${kind}Binding`, metadata, roleRef: { apiGroup: RBAC, kind, name }, subjects },
  ]
}

/**
 * The objects that deploy an operator, in the order in which to apply them: its Namespace, definitions, ServiceAccount,
 * roles and their bindings, the webhooks' configurations and Service, and a Deployment.
 * `effect-kube manifests` prints them.
 */
export const manifests = (options: Options): Either.Either<ReadonlyArray<KubeObject>, InvalidInput> =>
  Either.gen(function* () {
    yield* checkOptions(options)
    const { name, webhooks, healthPort = HEALTH_PORT, createNamespace = options.namespace === undefined } = options
    yield* checkHooks(webhooks?.hooks ?? [])
    const namespace = options.namespace ?? `${name}-system`
    if (namespace.length > 63) return yield* refuse("name", "with -system added it is too long; set namespace")
    if (webhooks !== undefined && (webhooks.port ?? WEBHOOK_PORT) === healthPort)
      return yield* refuse("webhooks.port", `${healthPort} is also the port of the probes`)
    const serviceNamespace = webhooks?.service.namespace ?? webhooks?.namespace ?? namespace
    if (serviceNamespace !== namespace) {
      const detail = `it would be in ${serviceNamespace}, but a Service must be with its Pods, which are in ${namespace}`
      return yield* refuse("webhooks.service", detail)
    }

    const permissions = yield* withControllers([options.permissions ?? []].flat())
    const grants = [
      ...permissions.flatMap((permission) => grantsFor(permission, namespace, options.definitions ?? [])),
      ...(webhooks === undefined ? [] : grantsForWebhooks(webhooks, namespace)),
    ]
    const roles = [...rulesByNamespace(grants, permissions, namespace)]
    const holdsLeases = permissions.some(({ leads, shards }) => (leads ?? shards) !== undefined)
    return [
      ...(createNamespace ? [namespaceOf(namespace)] : []),
      ...(yield* definitionsOf(options, namespace)),
      { apiVersion: "v1", kind: "ServiceAccount", metadata: { name, namespace, labels: labelsOf(name) } },
      ...roles.flatMap(([where, rules]) => roleAndBinding({ name, namespace }, where, rules)),
      ...(webhooks === undefined
        ? []
        : [...configurationsOf(name, namespace, webhooks), serviceOf(name, namespace, webhooks)]),
      deploymentOf(options, namespace, holdsLeases),
    ]
  })
