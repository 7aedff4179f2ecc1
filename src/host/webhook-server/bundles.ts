import * as Effect from "effect/Effect"
import { getIfExists } from "../../client/read.js"
import type { ClientService } from "../../client/service.js"
import * as Kinds from "../../kinds/Kinds.js"
import type { ClientError } from "../../model/KubeError.js"
import { resourceName } from "../../model/resources.js"
import type { ConversionHook } from "../../webhook/hook.js"
import { fromBase64, toBase64 } from "../pem.js"
import type { Configuration } from "./configurations.js"
import { pointsAt } from "./entries.js"
import type { Address } from "./settings.js"

/** How the API server comes to trust the server. */
export interface Trust {
  /** The CAs as PEM, unless somebody else sets them. */
  readonly bundle?: string | undefined
  readonly annotations?: Readonly<Record<string, string>> | undefined
}

/** A configuration or definition, as far as its `caBundle` goes. */
export interface BundleHolder {
  /** The bundle of each webhook in it, as PEM. */
  readonly bundles: ReadonlyArray<string>
  /** Sets them all, on condition that the object has not changed since it was read. */
  readonly set: (bundle: string) => Effect.Effect<unknown, ClientError>
}

/**
 * Reads what is registered. During a rollout that may be another release's hooks, so only the bundles are to be changed.
 * A definition that names another converter is not ours.
 */
export const readBundleHolders = (
  client: ClientService,
  configurations: ReadonlyArray<Configuration>,
  address: Address,
  converters: ReadonlyArray<ConversionHook>,
): Effect.Effect<Array<BundleHolder>, ClientError> =>
  Effect.gen(function* () {
    const holders: Array<BundleHolder> = []
    for (const { read, write } of configurations) {
      const stored = yield* read
      const installed = stored?.webhooks
      if (stored === undefined || installed === undefined) continue
      holders.push({
        bundles: installed.map(({ clientConfig }) => fromBase64(clientConfig.caBundle)),
        set: (bundle) => {
          const caBundle = toBase64(bundle)
          const webhooks = installed.map((it) => ({ ...it, clientConfig: { ...it.clientConfig, caBundle } }))
          return write(stored, { webhooks })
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
          const body = { metadata: { resourceVersion: definition.metadata.resourceVersion }, spec }
          return client.patch(Kinds.CustomResourceDefinition, ref, { type: "merge", body })
        },
      })
    }
    return holders
  })
