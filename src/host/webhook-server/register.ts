import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import type { ClientService } from "../../client/service.js"
import * as Kinds from "../../kinds/Kinds.js"
import type { ClientError } from "../../model/KubeError.js"
import type { KubeObject } from "../../model/object.js"
import type { Resource } from "../../model/Resource.js"
import { asJson, resourceName } from "../../model/resources.js"
import * as Crd from "../../operations/Crd.js"
import type { AdmissionHook, ConversionHook } from "../../webhook/hook.js"
import { Client } from "../../writes/Client.js"
import { clientConfigOf, pointsAt, webhookOf } from "./configuration.js"
import { getIfExists, getOrCreateEmpty, retryRaces } from "./objects.js"
import { fromBase64, toBase64 } from "./pem.js"
import type { Address, Settings } from "./settings.js"

/** Both kinds of configuration have this shape. */
type Configuration = Kinds.MutatingWebhookConfiguration

const CONFIGURATIONS: ReadonlyArray<readonly [AdmissionHook["type"], Resource<Configuration>]> = [
  ["mutating", Kinds.MutatingWebhookConfiguration],
  ["validating", asJson(Kinds.ValidatingWebhookConfiguration)],
]

/** How the API server comes to trust the server. */
export interface Trust {
  /** The CAs as PEM, unless somebody else sets them. */
  readonly bundle?: string | undefined
  readonly annotations?: Readonly<Record<string, string>> | undefined
}

/** Replaces the whole list of each configuration, so that a hook which is gone leaves nothing, whoever set its fields. */
export const registerHooks = (
  client: ClientService,
  { name, skipNamespaces }: Settings,
  address: Address,
  hooks: ReadonlyArray<AdmissionHook<unknown>>,
  { bundle, annotations }: Trust,
): Effect.Effect<void, ClientError> => {
  const register = (type: AdmissionHook["type"], resource: Resource<Configuration>) =>
    Effect.gen(function* () {
      const { metadata, webhooks: installed = [] } = yield* getOrCreateEmpty(client, resource, { name })
      const entryOf = (hook: AdmissionHook<unknown>) => {
        // A new hook borrows another's bundle, so that it works before the injector has seen it.
        const injected = (installed.find((it) => it.name === hook.name) ?? installed[0])?.clientConfig.caBundle
        const caBundle = bundle === undefined ? injected : toBase64(bundle)
        return webhookOf(hook, clientConfigOf(address, hook.name, caBundle), skipNamespaces)
      }
      const webhooks = yield* Either.all(hooks.filter((hook) => hook.type === type).map(entryOf))
      const body = { metadata: { resourceVersion: metadata.resourceVersion, annotations }, webhooks }
      yield* client.patch(resource, { name }, { type: "merge", body })
    })
  return Effect.forEach(CONFIGURATIONS, ([type, resource]) => retryRaces(register(type, resource)), { discard: true })
}

/** Installs the definition that a hook converts, naming that hook. */
export const installDefinition = (
  client: ClientService,
  address: Address,
  { name, resource }: ConversionHook,
  { bundle, annotations }: Trust,
): Effect.Effect<void, ClientError | Crd.NotServed> =>
  Effect.gen(function* () {
    const conversionWebhook = clientConfigOf(address, name, bundle === undefined ? undefined : toBase64(bundle))
    yield* Crd.install({ ...resource, conversionWebhook }, { force: true, waitFor: "discovery" })
    if (annotations === undefined) return
    const patch = { type: "merge", body: { metadata: { annotations } } } as const
    yield* client.patch(Kinds.CustomResourceDefinition, { name: resourceName(resource) }, patch)
  }).pipe(Effect.provideService(Client, client))

/** A configuration or definition, as far as its `caBundle` goes. */
export interface BundleHolder {
  /** The bundle of each webhook in it, as PEM. */
  readonly bundles: ReadonlyArray<string>
  /** Sets them all, on condition that the object has not changed since it was read. */
  readonly set: (bundle: string) => Effect.Effect<unknown, ClientError>
}

/**
 * Reads what is registered. During a rollout that may be another release's hooks, so only the bundles are to be changed.
 * What has been deleted stays deleted, and a definition that names another converter is not ours.
 */
export const readBundleHolders = (
  client: ClientService,
  name: string,
  address: Address,
  converters: ReadonlyArray<ConversionHook>,
): Effect.Effect<Array<BundleHolder>, ClientError> =>
  Effect.gen(function* () {
    const holders: Array<BundleHolder> = []
    const guard = ({ metadata }: KubeObject) => ({ metadata: { resourceVersion: metadata?.resourceVersion } })
    for (const [, resource] of CONFIGURATIONS) {
      const configuration = yield* getIfExists(client, resource, { name })
      const installed = configuration?.webhooks
      if (configuration === undefined || installed === undefined) continue
      holders.push({
        bundles: installed.map(({ clientConfig }) => fromBase64(clientConfig.caBundle)),
        set: (bundle) => {
          const caBundle = toBase64(bundle)
          const webhooks = installed.map((it) => ({ ...it, clientConfig: { ...it.clientConfig, caBundle } }))
          return client.patch(resource, { name }, { type: "merge", body: { ...guard(configuration), webhooks } })
        },
      })
    }
    for (const { resource } of converters) {
      const ref = { name: resourceName(resource) }
      const definition = yield* getIfExists(client, Kinds.CustomResourceDefinition, ref)
      const clientConfig = definition?.spec.conversion?.webhook?.clientConfig
      if (definition === undefined || clientConfig === undefined || !pointsAt(address, clientConfig)) continue
      holders.push({
        bundles: [fromBase64(clientConfig.caBundle)],
        set: (bundle) => {
          const spec = { conversion: { webhook: { clientConfig: { caBundle: toBase64(bundle) } } } }
          const body = { ...guard(definition), spec }
          return client.patch(Kinds.CustomResourceDefinition, ref, { type: "merge", body })
        },
      })
    }
    return holders
  })
