// The requests that each part of the SDK makes. A change to those requests needs a change here.
import { stringAt } from "../internal/json.js"
import * as Kinds from "../kinds/Kinds.js"
import { isBuiltIn } from "../model/groups.js"
import type { Id } from "../model/Resource.js"
import { resourceName } from "../model/resources.js"
import { nameInManifests } from "../webhook/installation.js"
import { readsObject, withSubresources } from "../webhook/subresources.js"
import type { Permissions, Target, Targets, Webhooks } from "./options.js"

/** The right to use one verb on one resource. */
export interface Grant {
  /** Absent for all namespaces, and for a cluster-scoped resource. */
  readonly namespace: string | undefined
  readonly group: string
  /** Such as `deployments` or `deployments/status`. */
  readonly resource: string
  readonly verb: string
  /** Absent for all objects. */
  readonly name: string | undefined
  /** This grant is not needed where that verb is given. */
  readonly alternative?: string
}

/** `undefined` stands for all of them. */
type Namespaces = ReadonlyArray<string> | undefined

const grant = (namespaces: Namespaces, target: Target, ...verbs: ReadonlyArray<string>): Array<Grant> => {
  const { group, plural, namespaced } = target.resource
  const resource = target.subresource === undefined ? plural : `${plural}/${target.subresource}`
  return ((namespaced && namespaces) || [undefined]).flatMap((namespace) =>
    (target.names ?? [undefined]).flatMap((name) => verbs.map((verb) => ({ namespace, group, resource, verb, name }))),
  )
}

const definitionOf = (resource: Id): Target => ({
  resource: Kinds.CustomResourceDefinition,
  names: [resourceName(resource)],
})

export const namespacesOf = ({ namespaces }: Permissions, own: string): Namespaces =>
  namespaces === "own" ? [own] : namespaces

/** `own` is the namespace that the operator runs in, and `defined` are the resources whose definitions it brings. */
export const grantsFor = (permissions: Permissions, own: string, defined: ReadonlyArray<Id>): Array<Grant> => {
  const namespaces = namespacesOf(permissions, own)
  const here = (target: Target, ...verbs: ReadonlyArray<string>): Array<Grant> => grant(namespaces, target, ...verbs)
  const each = (targets: Targets | undefined, grants: (target: Target) => Array<Grant>): Array<Grant> =>
    (targets ?? []).flatMap((target) => grants("resource" in target ? target : { resource: target }))

  // Our owner references block the owner's deletion, for which OwnerReferencesPermissionEnforcement asks this.
  const blockOwner = ({ owner }: Target): Array<Grant> =>
    owner === undefined ? [] : here({ resource: owner, subresource: "finalizers" }, "update")
  const apply = (target: Target): Array<Grant> => [
    ...here(target, ...(target.subresource === undefined ? ["create", "patch"] : ["patch"])),
    ...blockOwner(target),
    // An apply with an owner first looks at who controls the child. Where an informer runs, it does so by a list.
    ...(target.owner === undefined ? [] : here(target, "get").map((read) => ({ ...read, alternative: "watch" }))),
  ]
  const lead = ({ name, namespace = own }: Exclude<Permissions["leads"], string | undefined>): Array<Grant> => [
    ...grant([namespace], { resource: Kinds.Lease }, "create"),
    ...grant([namespace], { resource: Kinds.Lease, names: [name] }, "get", "update"),
  ]
  // Once a custom resource is not served, only its definition's absence proves that an object is gone. That read takes a
  // ClusterRole, which whoever installs nothing but Roles may be unable to create.
  const proveGone = ({ resource }: Target): Array<Grant> =>
    !isBuiltIn(resource.group) &&
    (namespaces === undefined || defined.map(resourceName).includes(resourceName(resource)))
      ? grant(undefined, definitionOf(resource), "get")
      : []
  const { leads, shards } = permissions
  const shardNamespace = (typeof shards === "object" && shards.namespace) || own

  return [
    ...each(permissions.watches, (target) => here(target, "list", "watch")),
    ...each(permissions.finalizes, (target) => here(target, "get", "patch")),
    ...each(permissions.setsConditions, (target) => [
      ...here(target, "get"),
      ...here({ ...target, subresource: "status" }, "patch"),
    ]),
    ...each(permissions.applies, apply),
    ...each(permissions.adopts, (target) => [...apply(target), ...here(target, "delete")]),
    ...each(permissions.gets, (target) => here(target, "get")),
    ...each(permissions.lists, (target) => here(target, "list")),
    ...each(permissions.creates, (target) => [...here(target, "create"), ...blockOwner(target)]),
    ...each(permissions.updates, (target) => here(target, "update")),
    ...each(permissions.patches, (target) => here(target, "patch")),
    ...each(permissions.deletes, (target) => here(target, "delete")),
    // The handshake is a GET, for which 1.35 also asks `create`. The Pod is read to compare its uid.
    ...(permissions.connectsToPods ?? []).flatMap((call) => [
      ...here({ resource: Kinds.Pod }, "get"),
      ...here({ resource: Kinds.Pod, subresource: call.toLowerCase() }, "get", "create"),
    ]),
    ...each(permissions.recordsEvents, ({ resource }) =>
      grant(resource.namespaced ? namespaces : ["default"], { resource: Kinds.Event }, "create", "patch"),
    ),
    ...(leads === undefined ? [] : lead(typeof leads === "string" ? { name: leads } : leads)),
    ...(shards === undefined
      ? []
      : grant([shardNamespace], { resource: Kinds.Lease }, "get", "list", "create", "update", "delete")),
    ...each(permissions.installs, ({ resource }) => [
      ...grant(undefined, definitionOf(resource), "get", "create", "patch"),
      ...grant([own], { resource }, "list"),
    ]),
    ...each(permissions.migrates, ({ resource }) => [
      ...grant(undefined, { resource }, "list", "patch"),
      ...grant(undefined, definitionOf(resource), "get"),
      ...grant(undefined, { ...definitionOf(resource), subresource: "status" }, "patch"),
    ]),
    ...each(permissions.watches, proveGone),
    ...each(permissions.finalizes, proveGone),
  ]
}

export const convertedBy = (webhooks: Webhooks | undefined): Array<Id> =>
  (webhooks?.hooks ?? []).filter(({ type }) => type === "conversion").map(({ resource }) => resource)

/** The webhook server reads and applies each of its objects by name. */
export const grantsForWebhooks = (webhooks: Webhooks, own: string): Array<Grant> => {
  const { name, certificates, namespace = own } = webhooks
  const secret = stringAt(certificates, "secret") ?? `${name}-webhook-tls`
  const listed = nameInManifests(name, own)
  const configurations = [Kinds.MutatingWebhookConfiguration, Kinds.ValidatingWebhookConfiguration]
  const definitions = convertedBy(webhooks).map(definitionOf)
  const targets: ReadonlyArray<Target> = [
    ...(stringAt(certificates, "cert") === undefined ? [{ resource: Kinds.Secret, names: [secret] }] : []),
    ...configurations.map((resource) => ({ resource, names: [listed] })),
    ...definitions,
  ]
  const admission = webhooks.hooks.flatMap((hook) => (hook.type === "conversion" ? [] : withSubresources(hook)))
  return [
    ...targets.flatMap((target) => grant([namespace], target, "get", "create", "patch")),
    // An installation that has the plain name keeps it, and makes the listed configuration its owner. Where the
    // permissions of owner references are enforced, that takes the right to delete.
    ...(listed === name ? [] : configurations).flatMap((resource) =>
      grant(undefined, { resource, names: [name] }, "get", "patch", "delete"),
    ),
    ...definitions.flatMap((target) => grant(undefined, { ...target, subresource: "status" }, "patch")),
    ...(admission.length === 0 ? [] : grant([own], { resource: Kinds.EndpointSlice }, "list")),
    ...admission.filter(readsObject).flatMap(({ resource }) => grant(undefined, { resource }, "get")),
  ]
}
