// Puts an operator's manifests into a cluster, apart from its Deployment and Service, and takes them out again.
// Definitions and Namespaces are never deleted, since they hold the user's objects.
import * as Data from "effect/Data"
import * as Effect from "effect/Effect"
import { getIfExists } from "../../client/read.js"
import type { ClientService } from "../../client/service.js"
import { labelsOf } from "../../deploy/workload.js"
import { failAfter } from "../../internal/race.js"
import * as Kinds from "../../kinds/Kinds.js"
import type { WebhookClientConfig } from "../../kinds/types/ApiextensionsV1.js"
import type { Unstructured } from "../../model/discovery.js"
import type { ClientError } from "../../model/KubeError.js"
import type { KubeObject } from "../../model/object.js"
import type { Resource } from "../../model/Resource.js"
import { asJson } from "../../model/resources.js"
import { mergeWithInstalled } from "../../operations/crd/versions.js"
import { resolveWhenServed } from "../../operations/manifests/definitions.js"
import type { WatchStream } from "../../watch/WatchStream.js"
import type { Client } from "../../writes/Client.js"
import type { Account } from "./account.js"

/** On what this command has made, so that a later run knows what a killed one has left. */
const MARK = "effect-kube/dev"
const APPLY = { fieldManager: "effect-kube-dev", force: true }
const SERVED_MILLIS = 30_000

const CONFIGURATIONS = [Kinds.MutatingWebhookConfiguration, Kinds.ValidatingWebhookConfiguration]
const ROLES = [Kinds.ClusterRole, Kinds.ClusterRoleBinding, Kinds.Role, Kinds.RoleBinding]

/** Going on would harm the cluster, so the command ends. */
export class Refused extends Data.TaggedError("Refused")<{ readonly message: string }> {}

interface Part {
  readonly id: string
  readonly resource: Resource<KubeObject>
  readonly ref: { readonly name: string; readonly namespace?: string | undefined }
  readonly object: KubeObject
}

const partsOf = (objects: ReadonlyArray<Unstructured>): Array<Part> =>
  objects.flatMap((object) => {
    const kind = [Kinds.ServiceAccount, ...ROLES, ...CONFIGURATIONS].find(({ kind }) => kind === object.kind)
    const { name = "", namespace } = object.metadata ?? {}
    const id = `${object.kind} ${namespace ? `${namespace}/` : ""}${name}`
    return kind ? [{ id, resource: asJson<KubeObject>(kind), ref: { name, namespace }, object }] : []
  })

const isConfiguration = ({ kind }: KubeObject): boolean => CONFIGURATIONS.some((one) => one.kind === kind)
const isDefinition = (object: KubeObject): object is Kinds.CustomResourceDefinition =>
  object.kind === Kinds.CustomResourceDefinition.kind

export const hasWebhooks = (objects: ReadonlyArray<Unstructured>): boolean => objects.some(isConfiguration)

export interface InstallationOptions {
  /** Whether the objects of an installed copy that has been scaled to 0 may be changed. */
  readonly takeOver: boolean
  readonly note: (text: string) => void
}

export class Installation {
  /** What we have applied, and whether we made it or took it over. */
  readonly #parts = new Map<string, Part & { readonly isOurs: boolean }>()
  /** For each definition that the operator converts, where its conversion goes while the operator does not run here. */
  readonly #converters = new Map<string, WebhookClientConfig>()

  constructor(
    readonly client: ClientService,
    readonly options: InstallationOptions,
  ) {}

  /** Gives the operator's ServiceAccount. Nothing is written if an installed copy is in the way. */
  apply(
    objects: ReadonlyArray<Unstructured>,
  ): Effect.Effect<Account, Refused | { readonly message: string }, Client | WatchStream> {
    return Effect.gen(this, function* () {
      const { client } = this
      const { name = "", namespace = "" } = objects.find(({ kind }) => kind === "ServiceAccount")?.metadata ?? {}
      const parts = yield* Effect.forEach(partsOf(objects), (part) =>
        Effect.map(getIfExists(client, part.resource, part.ref), (stored) => ({
          ...part,
          isNew: stored === undefined,
          isOurs: stored === undefined || stored.metadata.annotations?.[MARK] !== undefined,
        })),
      )
      yield* this.#checkAlone(
        { name, namespace },
        parts.filter(({ isOurs }) => !isOurs).map(({ id }) => id),
      )
      if (parts.some(({ id, isNew, isOurs }) => isOurs && !isNew && !this.#parts.has(id)))
        this.options.note("Taking over from another effect-kube dev, which was killed or still runs on this cluster.")
      if ((yield* getIfExists(client, Kinds.Namespace, { name: namespace })) === undefined)
        yield* client.apply(Kinds.Namespace, { metadata: { name: namespace } }, APPLY)
      const service = objects.find(({ kind }) => kind === "Service")?.metadata?.name
      for (const object of objects) if (isDefinition(object)) yield* this.#define(object, service)
      for (const part of parts) {
        const { metadata } = part.object
        const annotations = { ...metadata?.annotations, ...(part.isOurs && { [MARK]: "true" }) }
        this.#parts.set(part.id, part)
        yield* client.apply(
          part.resource,
          { ...part.object, metadata: { ...metadata, ...part.ref, annotations } },
          APPLY,
        )
      }
      yield* this.#delete((id) => !parts.some((part) => part.id === id))
      return { name, namespace }
    })
  }

  /** Leaves nothing that makes the API server call this machine. */
  unregister(): Effect.Effect<void> {
    return Effect.gen(this, function* () {
      const body: Kinds.MutatingWebhookConfiguration = { webhooks: [] }
      for (const { id, object, resource, ref } of this.#parts.values()) {
        if (!isConfiguration(object)) continue
        yield* this.#tidy(`empty ${id}`, this.client.patch(resource, ref, { type: "merge", body }))
      }
      for (const [name, before] of this.#converters)
        yield* this.#tidy(`unregister the converter of ${name}`, this.#restoreConverter(name, before))
    })
  }

  /** Deletes the account, roles and webhook configurations that we have made. */
  remove(): Effect.Effect<void> {
    return Effect.suspend(() => {
      if ([...this.#parts.values()].some(({ isOurs }) => !isOurs))
        this.options.note("To restore the installed operator, apply its manifests again and scale it up.")
      return this.#delete(() => true)
    })
  }

  #checkAlone(
    { name, namespace }: Account,
    foreign: ReadonlyArray<string>,
  ): Effect.Effect<void, Refused | ClientError> {
    return Effect.gen(this, function* () {
      const labels = labelsOf(name)
      const { items } = yield* Effect.catchTag(this.client.list(Kinds.Deployment, { labels }), "Forbidden", () =>
        this.client.list(Kinds.Deployment, { labels, namespace }),
      )
      const active = items.find(({ spec, status }) => spec?.replicas !== 0 || (status?.replicas ?? 0) > 0)?.metadata
      if (active) {
        const scale = `kubectl scale deployment/${active.name} -n ${active.namespace} --replicas 0`
        const message = `The operator runs in this cluster, as the Deployment ${active.namespace}/${active.name}, and two copies would work against each other.\nUse another cluster. Or stop that copy with ${scale}, and add --take-over.`
        return yield* new Refused({ message })
      }
      const found = [...items.map(({ metadata }) => `Deployment ${metadata.namespace}/${metadata.name}`), ...foreign]
      if (found.length === 0 || this.options.takeOver) return
      const message = `The operator is installed in this cluster (${found.join(", ")}).\nUse another cluster. Or add --take-over, to replace its definitions, role and webhooks with those of this source.`
      return yield* new Refused({ message })
    })
  }

  #define(
    wanted: Kinds.CustomResourceDefinition,
    webhookService: string | undefined,
  ): Effect.Effect<void, { readonly message: string }, Client | WatchStream> {
    return Effect.gen(this, function* () {
      const name = wanted.metadata?.name ?? ""
      const installed = yield* getIfExists(this.client, Kinds.CustomResourceDefinition, { name })
      const converter = wanted.spec.conversion?.webhook?.clientConfig
      if (converter?.service !== undefined && converter.service.name === webhookService) {
        // The webhook server installs this one, once it can convert.
        const before = installed?.spec.conversion?.webhook?.clientConfig
        this.#converters.set(name, before?.service ? before : converter)
        return
      }
      this.#converters.delete(name)
      const merged = yield* mergeWithInstalled(wanted, installed, [])
      const applied = yield* this.client.apply(Kinds.CustomResourceDefinition, merged, APPLY)
      if (applied.metadata.generation !== installed?.metadata.generation)
        this.options.note(`${installed ? "Updated" : "Installed"} the definition ${name}.`)
      const { group, names, versions } = wanted.spec
      const kind = { apiVersion: `${group}/${versions[0]?.name}`, kind: names.kind }
      yield* resolveWhenServed(applied, kind, SERVED_MILLIS)
    })
  }

  /** With no converter at all, the server would relabel objects and prune their fields. */
  #restoreConverter(name: string, before: WebhookClientConfig): Effect.Effect<void, ClientError> {
    return Effect.gen(this, function* () {
      const { spec } = yield* this.client.get(Kinds.CustomResourceDefinition, { name })
      if (spec.conversion?.webhook?.clientConfig?.url === undefined) return
      const body = { spec: { conversion: { webhook: { clientConfig: { url: null, caBundle: null, ...before } } } } }
      yield* this.client.patch(Kinds.CustomResourceDefinition, { name }, { type: "merge", body })
    })
  }

  #delete(isUnwanted: (id: string) => boolean): Effect.Effect<void> {
    return Effect.gen(this, function* () {
      for (const { id, resource, ref, isOurs } of [...this.#parts.values()].filter(({ id }) => isUnwanted(id))) {
        if (isOurs) yield* this.#tidy(`delete ${id}`, this.client.delete(resource, ref))
        this.#parts.delete(id)
      }
    })
  }

  /** One failure must not keep the rest from being tidied. */
  #tidy(what: string, request: Effect.Effect<unknown, ClientError>): Effect.Effect<void> {
    return request.pipe(
      failAfter({
        duration: "10 seconds",
        onTimeout: () => ({ _tag: "Timeout", message: "the server does not answer" }),
      }),
      Effect.asVoid,
      Effect.catchAll(({ _tag, message }) =>
        Effect.sync(() => {
          if (_tag !== "NotFound") this.options.note(`Could not ${what}: ${message}`)
        }),
      ),
    )
  }
}
