import type { Described, Uses } from "../controller/options.js"
import type { Container, PodSpec } from "../kinds/types/CoreV1.js"
import type { PolicyRule } from "../kinds/types/RbacV1.js"
import type { Id } from "../model/Resource.js"
import type { Declared } from "../operations/crd/manifest.js"
import type { Hook } from "../webhook/hook.js"

/** A part of a resource: some of its objects, or a subresource. */
export interface Target {
  readonly resource: Id
  /** Only these objects. An informer must then select one with `fields`. RBAC cannot limit `creates` by name. */
  readonly names?: ReadonlyArray<string> | undefined
  /** Such as `status`, `scale`, `log` or `eviction`. */
  readonly subresource?: string | undefined
  /** For `applies`, `creates` and `adopts`: the resource of the `{ owner }` that the write is given. */
  readonly owner?: Id | undefined
}

/** Whole resources, or parts of them. */
export type Targets = ReadonlyArray<Id | Target>

/** What an operator does, from which its roles follow. */
export interface Permissions {
  /** Where it does so: in these namespaces, or with `"own"` in the one that it runs in. Defaults to all. */
  readonly namespaces?: ReadonlyArray<string> | "own" | undefined
  /**
   * Runs these controllers, as `Controller.run` gives them. That covers their informers, `children`, `reads`, `condition`
   * and finalizer, so the other members are only for what else the handlers call.
   */
  readonly controllers?: ReadonlyArray<Described | Uses> | undefined
  /** Runs an informer, or uses `Wait`. */
  readonly watches?: Targets | undefined
  /** Calls `client.apply`. */
  readonly applies?: Targets | undefined
  /**
   * Applies with `{ owner }` to objects that already exist without that owner. Where the cluster enforces the
   * permissions of owner references, that takes the right to delete them.
   */
  readonly adopts?: Targets | undefined
  /** Calls `Conditions.set`, or writes conditions through `ConditionMerge`. */
  readonly setsConditions?: Targets | undefined
  /** Runs a controller with a `cleanup`, and so a finalizer. */
  readonly finalizes?: Targets | undefined
  /** Records Events about objects of these resources. */
  readonly recordsEvents?: ReadonlyArray<Id> | undefined
  /** The `name` given to `LeaderElection.run`, with its `namespace` if that is not the operator's own. */
  readonly leads?: string | { readonly name: string; readonly namespace?: string | undefined } | undefined
  /** The same for `Sharding.run`. RBAC cannot narrow this to its own Leases, so it covers all in that namespace. */
  readonly shards?: Permissions["leads"]
  /** Calls `Crd.install`. */
  readonly installs?: ReadonlyArray<Id> | undefined
  /** Calls `Crd.migrate`, which works in every namespace. */
  readonly migrates?: ReadonlyArray<Id> | undefined
  /** Calls `Pods.exec` or `execStream`, `Pods.attach`, or `Pods.portForward`. It includes reading Pods. */
  readonly connectsToPods?: ReadonlyArray<"exec" | "attach" | "portForward"> | undefined
  /** Calls `client.get`. */
  readonly gets?: Targets | undefined
  /** Calls `client.list`. */
  readonly lists?: Targets | undefined
  /** Calls `client.create`. */
  readonly creates?: Targets | undefined
  /** Calls `client.update`. */
  readonly updates?: Targets | undefined
  /** Calls `client.patch`. */
  readonly patches?: Targets | undefined
  /** Calls `client.delete`. */
  readonly deletes?: Targets | undefined
  /** Anything else, in RBAC's own terms. */
  readonly rules?: ReadonlyArray<PolicyRule> | undefined
}

/** What the manifests need of the options of `WebhookServer.layer`. Give both the same object. */
export interface Webhooks {
  readonly name: string
  readonly hooks: ReadonlyArray<Hook<unknown>>
  readonly service: {
    readonly name: string
    readonly namespace?: string | undefined
    readonly port?: number | undefined
  }
  readonly port?: number | undefined
  readonly namespace?: string | undefined
  readonly certificates?: object | undefined
}

/** Describes an operator's deployment. */
export interface Options {
  /** Names the ServiceAccount and the Deployment. A DNS label. */
  readonly name: string
  /** The container image. It must name its user by number, and not be root. */
  readonly image: string
  /** Where the operator runs. Defaults to `<name>-system`. */
  readonly namespace?: string | undefined
  /** Whether the Namespace is among the objects. Defaults to true only if `namespace` is left out. */
  readonly createNamespace?: boolean | undefined
  /** The resources whose definitions are among the objects. One that `webhooks` converts must be listed. */
  readonly definitions?: ReadonlyArray<Declared> | undefined
  /** Give several if they hold in different namespaces. */
  readonly permissions?: Permissions | ReadonlyArray<Permissions> | undefined
  /** Adds the webhook server's configurations, Service, port and permissions. */
  readonly webhooks?: Webhooks | undefined
  /** Defaults to 2 if the operator `leads` or `shards`, and otherwise to 1. */
  readonly replicas?: number | undefined
  /** The port of `HealthServer.layer`. Defaults to 8081. */
  readonly healthPort?: number | undefined
  /** Fields of the container, such as `args` or `resources`. `env` and `ports` add to ours, and others replace ours. */
  readonly container?: Partial<Container> | undefined
  /** Fields of the Pod's spec, such as `imagePullSecrets` or `volumes`. `containers` add to ours, and others replace ours. */
  readonly pod?: Partial<PodSpec> | undefined
}
