import * as Either from "effect/Either"
import type { CustomResourceDefinition } from "../kinds/types/ApiextensionsV1.js"
import type { Namespace } from "../kinds/types/CoreV1.js"
import type { ClusterRole, ClusterRoleBinding, PolicyRule, Role, RoleBinding } from "../kinds/types/RbacV1.js"
import { InvalidInput } from "../model/KubeError.js"
import type { KubeObject } from "../model/object.js"
import { resourceName } from "../model/resources.js"
import { type Declared, manifest } from "../operations/crdManifest.js"
import { checkHooks } from "../webhook/registration.js"
import { checkOptions } from "./check.js"
import { convertedBy, grantsFor, grantsForWebhooks } from "./grants.js"
import type { Options } from "./options.js"
import { rulesByNamespace } from "./rules.js"
import { deploymentOf, HEALTH_PORT, labelsOf, serviceOf, WEBHOOK_PORT } from "./workload.js"

export type { Options, Permissions, Target, Targets, Webhooks } from "./options.js"

const RBAC = "rbac.authorization.k8s.io"

const refuse = (field: string, detail: string): Either.Either<never, InvalidInput> =>
  Either.left(new InvalidInput({ field, detail }))

const definitionsOf = (options: Options): Either.Either<Array<CustomResourceDefinition>, InvalidInput> =>
  Either.gen(function* () {
    const manifestOf = (resource: Declared): Either.Either<CustomResourceDefinition, InvalidInput> =>
      Either.mapLeft(
        manifest(resource),
        ({ field, detail }) => new InvalidInput({ field, detail: `in ${resourceName(resource)}, ${detail}` }),
      )
    // These are only checked, since the webhook server would fail to start. No definition names this Service.
    const service = { name: "converter", namespace: "default" }
    for (const hook of options.webhooks?.hooks ?? []) {
      if (hook.type === "conversion") yield* manifestOf({ ...hook.resource, conversionWebhook: { service } })
    }
    const converted = convertedBy(options.webhooks).map(resourceName)
    const definitions = new Map<string, CustomResourceDefinition>()
    for (const [index, resource] of (options.definitions ?? []).entries()) {
      const [name, field] = [resourceName(resource), `definitions[${index}]`]
      // Its lists would fail until the converter listens, so the webhook server installs it then.
      if (converted.includes(name)) continue
      if (definitions.has(name))
        return yield* refuse(field, `${name} is listed twice; join its versions with CustomResource.versions`)
      if ((resource.spokes ?? []).length > 0 && resource.conversionWebhook === undefined)
        return yield* refuse(field, `${name} has several versions, so webhooks.hooks needs its Webhook.convert`)
      definitions.set(name, yield* manifestOf(resource))
    }
    return [...definitions.values()]
  })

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
 * roles and their bindings, the webhooks' Service, and a Deployment. `effect-kube manifests` prints them.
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

    const permissions = [options.permissions ?? []].flat()
    const grants = [
      ...permissions.flatMap((permission) => grantsFor(permission, namespace)),
      ...(webhooks === undefined ? [] : grantsForWebhooks(webhooks, namespace)),
    ]
    const roles = [...rulesByNamespace(grants, permissions, namespace)]
    const holdsLeases = permissions.some(({ leads, shards }) => (leads ?? shards) !== undefined)
    return [
      ...(createNamespace ? [namespaceOf(namespace)] : []),
      ...(yield* definitionsOf(options)),
      { apiVersion: "v1", kind: "ServiceAccount", metadata: { name, namespace, labels: labelsOf(name) } },
      ...roles.flatMap(([where, rules]) => roleAndBinding({ name, namespace }, where, rules)),
      ...(webhooks === undefined ? [] : [serviceOf(name, namespace, webhooks)]),
      deploymentOf(options, namespace, holdsLeases),
    ]
  })
