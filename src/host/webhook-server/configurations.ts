// Finds an installation's two webhook configurations, and changes them. One operator may be installed in several namespaces.
import * as Effect from "effect/Effect"
import { getIfExists } from "../../client/read.js"
import type { ClientService } from "../../client/service.js"
import * as Kinds from "../../kinds/Kinds.js"
import type { MutatingWebhook } from "../../kinds/types/AdmissionregistrationV1.js"
import type { ClientError } from "../../model/KubeError.js"
import type { KubeObject, Live } from "../../model/object.js"
import type { Resource } from "../../model/Resource.js"
import { asJson } from "../../model/resources.js"
import type { AdmissionHook } from "../../webhook/hook.js"
import { NAMESPACE_ANNOTATION, nameInManifests, qualifiedName } from "../../webhook/installation.js"
import { certificatesIn, fromBase64 } from "../pem.js"
import { pointsAt } from "./entries.js"
import { retryRaces } from "./objects.js"
import type { Settings } from "./settings.js"

/** Both kinds of configuration have this shape. */
export type Stored = Live<Kinds.MutatingWebhookConfiguration>

/** A merge patch of a configuration. It replaces the whole list, whoever set its fields. */
export interface Change {
  readonly webhooks: Array<MutatingWebhook>
  readonly labels?: Readonly<Record<string, string>> | undefined
  readonly annotations?: Readonly<Record<string, string | null>> | undefined
}

/** This installation's mutating or validating configuration. */
export interface Configuration {
  readonly type: AdmissionHook["type"]
  readonly read: Effect.Effect<Stored | undefined, ClientError>
  /** Fails with `Conflict` if the configuration has changed since it was read. */
  readonly write: (stored: Stored, change: Change) => Effect.Effect<Stored, ClientError>
  /** Reads and writes until no other replica comes between. It creates a configuration that is missing. */
  readonly update: (change: (stored: Stored) => Change) => Effect.Effect<Stored, ClientError>
  /** Has the garbage collector delete it with the one that the manifests list, if that is another. */
  readonly tieToManifests: (stored: Stored) => Effect.Effect<void, ClientError>
}

const serviceNamespaceOf = (webhooks: ReadonlyArray<MutatingWebhook> = []): string | undefined =>
  webhooks[0]?.clientConfig.service?.namespace

const makeConfiguration = (
  client: ClientService,
  settings: Settings,
  type: AdmissionHook["type"],
  resource: Resource<Kinds.MutatingWebhookConfiguration>,
): Configuration => {
  const { name: plain, installedIn, certificates } = settings
  const qualified = qualifiedName(plain, installedIn)
  /** The name in use, under which a deleted configuration comes back. */
  let name = plain

  const isOurs = ({ metadata, webhooks = [] }: Stored): Effect.Effect<boolean, ClientError> =>
    Effect.gen(function* () {
      const owner = metadata.annotations?.[NAMESPACE_ANNOTATION] ?? serviceNamespaceOf(webhooks)
      if (owner !== undefined) return owner === installedIn
      // One that was registered by URL may have no annotation. It is ours if it calls our URL, or trusts our CA.
      const target = webhooks[0]?.clientConfig
      if (target?.url === undefined || pointsAt(yield* settings.addressAt(settings.port), target)) return true
      if ("cert" in certificates) return false
      const ref = { name: certificates.name, namespace: certificates.namespace }
      const ours = certificatesIn(fromBase64((yield* getIfExists(client, Kinds.Secret, ref))?.data?.["ca.crt"]))
      return ours.some((ca) => fromBase64(target.caBundle).includes(ca))
    })

  /** Roles need not cover this name while there is only one installation. */
  const readQualified = Effect.catchTag(getIfExists(client, resource, { name: qualified }), "Forbidden", () =>
    Effect.succeed(undefined),
  )

  const read = Effect.gen(function* () {
    const stored = yield* getIfExists(client, resource, { name: plain })
    const isFree = stored === undefined || (yield* isOurs(stored))
    if (isFree && (stored?.webhooks?.length || stored?.metadata.annotations?.[NAMESPACE_ANNOTATION])) {
      name = plain
      return stored
    }
    const other = yield* readQualified
    if (other !== undefined || !isFree) name = qualified
    return name === plain ? stored : other
  })

  const write: Configuration["write"] = (stored, { webhooks, labels, annotations }) => {
    const claim = serviceNamespaceOf(webhooks) === undefined && { [NAMESPACE_ANNOTATION]: installedIn }
    const merged = { ...annotations, ...claim }
    const metadata = {
      resourceVersion: stored.metadata.resourceVersion,
      labels,
      ...(Object.keys(merged).length > 0 && { annotations: merged }),
    }
    return client.patch(resource, { name: stored.metadata.name }, { type: "merge", body: { metadata, webhooks } })
  }

  // Unlike a `create`, an apply can be allowed for one name. It sets no field, so it is harmless if another came first.
  const createEmpty = (name: string): Effect.Effect<unknown, ClientError> =>
    client.apply(asJson<KubeObject>(resource), { metadata: { name } })
  const create = Effect.suspend(() =>
    Effect.catchTag(createEmpty(name), "Forbidden", (refusal) =>
      name === nameInManifests(plain, installedIn) || name === qualified ? refusal : createEmpty(qualified),
    ),
  )
  const readOrCreate = Effect.gen(function* () {
    // Another installation may claim the plain name just as we create it.
    for (let attempt = 0; attempt < 2; attempt++) {
      const stored = yield* read
      if (stored !== undefined) return stored
      yield* create
    }
    return yield* client.get(resource, { name })
  })

  const tieToManifests: Configuration["tieToManifests"] = ({ metadata }) =>
    Effect.gen(function* () {
      if (metadata.name !== plain || nameInManifests(plain, installedIn) === plain) return
      const uid = (yield* readQualified)?.metadata.uid
      if (uid === undefined || metadata.ownerReferences?.some((owner) => owner.uid === uid)) return
      const owner = { apiVersion: resource.apiVersion, kind: resource.kind, name: qualified, uid }
      const others = metadata.ownerReferences?.filter(({ name }) => name !== qualified) ?? []
      const body = { metadata: { ownerReferences: [...others, owner] } }
      yield* client.patch(resource, { name: plain }, { type: "merge", body })
    })

  return {
    type,
    read,
    write,
    update: (change) => retryRaces(Effect.flatMap(readOrCreate, (stored) => write(stored, change(stored)))),
    tieToManifests,
  }
}

export const configurationsOf = (client: ClientService, settings: Settings): ReadonlyArray<Configuration> => [
  makeConfiguration(client, settings, "mutating", Kinds.MutatingWebhookConfiguration),
  makeConfiguration(client, settings, "validating", asJson(Kinds.ValidatingWebhookConfiguration)),
]
