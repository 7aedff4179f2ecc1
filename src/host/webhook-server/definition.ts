import * as Effect from "effect/Effect"
import { getIfExists } from "../../client/read.js"
import type { ClientService } from "../../client/service.js"
import * as Kinds from "../../kinds/Kinds.js"
import type { ClientError } from "../../model/KubeError.js"
import type { Live } from "../../model/object.js"
import { resourceName } from "../../model/resources.js"
import * as Crd from "../../operations/crd/Crd.js"
import type { ConversionHook } from "../../webhook/hook.js"
import { IN_MANIFESTS_ANNOTATION } from "../../webhook/installation.js"
import { Client } from "../../writes/Client.js"
import { toBase64 } from "../pem.js"
import type { Trust } from "./bundles.js"
import { clientConfigOf, pointsAt } from "./entries.js"
import { retryRaces } from "./objects.js"
import type { Address } from "./settings.js"

type Definition = Live<Kinds.CustomResourceDefinition>

const isInManifests = ({ metadata }: Definition): boolean =>
  metadata.annotations?.[IN_MANIFESTS_ANNOTATION] !== undefined

/** The manifests may be of a later release than this replica, whose schemas must then not replace theirs. */
const lacksOnlyTrust = (definition: Definition, address: Address, { resource }: ConversionHook): boolean => {
  const { conversion, versions } = definition.spec
  const wanted = [resource, ...resource.spokes.map((spoke) => spoke.resource)]
  return (
    isInManifests(definition) &&
    pointsAt(address, conversion?.webhook?.clientConfig ?? {}) &&
    wanted.every(({ version }) => versions.some(({ name }) => name === version))
  )
}

/**
 * Objects keep the `managedFields` of every version that they were written in, and cannot be applied once that version
 * has gone. An apply of the manifests drops any version that is not in `storedVersions`, so all that are served are
 * listed there, until `Crd.migrate` has run.
 */
const holdServedVersions = (client: ClientService, name: string): Effect.Effect<void, ClientError> =>
  Effect.gen(function* () {
    const { metadata, spec, status } = yield* client.get(Kinds.CustomResourceDefinition, { name })
    const stored = status?.storedVersions ?? []
    const missing = spec.versions.flatMap(({ name, served }) => (served && !stored.includes(name) ? [name] : []))
    if (missing.length === 0) return
    const storedVersions = [...stored, ...missing]
    const body = { metadata: { resourceVersion: metadata.resourceVersion }, status: { storedVersions } }
    yield* client.patch(Kinds.CustomResourceDefinition, { name }, { type: "merge", body }, { subresource: "status" })
  }).pipe(retryRaces)

/** Installs the definition that a hook converts, naming that hook. One that the manifests hold gets only its CA. */
export const installDefinition = (
  client: ClientService,
  address: Address,
  hook: ConversionHook,
  { bundle, annotations }: Trust,
): Effect.Effect<void, ClientError | Crd.NotServed> =>
  Effect.gen(function* () {
    const name = resourceName(hook.resource)
    const patch = (body: object) => client.patch(Kinds.CustomResourceDefinition, { name }, { type: "merge", body })
    const caBundle = bundle === undefined ? undefined : toBase64(bundle)
    const installed = yield* getIfExists(client, Kinds.CustomResourceDefinition, { name })
    if (installed === undefined || !lacksOnlyTrust(installed, address, hook)) {
      const conversionWebhook = clientConfigOf(address, hook.name, caBundle)
      // An apply cannot remove the other form of address if another manager has set it, and the server refuses both.
      const named = installed?.spec.conversion?.webhook?.clientConfig
      if (named !== undefined && (named.url === undefined) === "url" in address) {
        const clientConfig = { url: null, service: null, ...conversionWebhook }
        yield* patch({ spec: { conversion: { webhook: { clientConfig } } } })
      }
      yield* Crd.install({ ...hook.resource, conversionWebhook }, { force: true, waitFor: "discovery" })
    } else if (caBundle !== undefined) {
      yield* patch({ spec: { conversion: { webhook: { clientConfig: { caBundle } } } } })
    }
    if (annotations !== undefined) yield* patch({ metadata: { annotations } })
    if (installed !== undefined && isInManifests(installed)) yield* holdServedVersions(client, name)
  }).pipe(Effect.provideService(Client, client))
