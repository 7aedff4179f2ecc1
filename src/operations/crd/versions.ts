// An apply replaces a definition's whole list of versions, and removes a conversion webhook that it leaves out. So what
// is to be applied is first merged with what is installed.
import * as Either from "effect/Either"
import type {
  CustomResourceConversion,
  CustomResourceDefinition,
  CustomResourceDefinitionVersion,
} from "../../kinds/types/ApiextensionsV1.js"
import { refuse } from "../../model/input.js"
import type { InvalidInput } from "../../model/KubeError.js"

type Versions = Array<CustomResourceDefinitionVersion>

/** A declaration of one version changes only that version, and leaves the storage version where it is. */
const mergeOne = (
  name: string,
  ours: CustomResourceDefinitionVersion,
  kept: Versions,
): Either.Either<Versions, InvalidInput> => {
  const storage = kept.find((version) => version.storage)?.name ?? ours.name
  if (!kept.some((version) => version.name === ours.name)) {
    if (storage === ours.name) return Either.right([ours, ...kept])
    // Stored under another version's schema, whatever is new in ours would be pruned.
    return refuse(
      "version",
      `${name} is stored as ${storage}, and an install does not add ${ours.name} beside it. Declare both with CustomResource.versions`,
    )
  }
  const replace = ({ deprecated, deprecationWarning }: CustomResourceDefinitionVersion) => ({
    ...ours,
    storage: storage === ours.name,
    ...(deprecated !== undefined && { deprecated }),
    ...(deprecationWarning !== undefined && { deprecationWarning }),
  })
  return Either.right(kept.map((version) => (version.name === ours.name ? replace(version) : version)))
}

/** A declaration of several versions makes its hub the storage version, so it must convert whatever is stored. */
const mergeSeveral = (
  name: string,
  ours: Versions,
  kept: Versions,
  stored: ReadonlyArray<string>,
): Either.Either<Versions, InvalidInput> => {
  const isOurs = (wanted: string): boolean => ours.some((version) => version.name === wanted)
  const unknown = stored.find((version) => !isOurs(version))
  if (unknown !== undefined) {
    return refuse(
      "spokes",
      `objects of ${name} may be stored as ${unknown}, which has no converter. Keep a spoke for ${unknown} until Crd.migrate has run`,
    )
  }
  const others = kept.filter((version) => !isOurs(version.name))
  return Either.right([...ours, ...others.map((version) => ({ ...version, storage: false }))])
}

/** The installed webhook stays unless another is named, and its `caBundle` unless another is given. */
const mergeConversion = (
  wanted: CustomResourceConversion | undefined,
  installed: CustomResourceConversion | undefined,
): CustomResourceConversion | undefined => {
  if (installed?.strategy !== "Webhook") return wanted
  if (wanted?.webhook === undefined) return installed
  const caBundle = wanted.webhook.clientConfig?.caBundle ?? installed.webhook?.clientConfig?.caBundle
  const clientConfig = { ...wanted.webhook.clientConfig, ...(caBundle !== undefined && { caBundle }) }
  return { ...wanted, webhook: { ...wanted.webhook, clientConfig } }
}

/** The definition to apply. The first version of `wanted` is its hub. Only the versions named in `drop` go. */
export const mergeWithInstalled = (
  wanted: CustomResourceDefinition,
  installed: CustomResourceDefinition | undefined,
  drop: ReadonlyArray<string>,
): Either.Either<CustomResourceDefinition, InvalidInput> =>
  Either.gen(function* () {
    const [hub, ...spokes] = wanted.spec.versions
    if (hub === undefined) return wanted
    const name = wanted.metadata?.name ?? ""
    const stays = (version: string): boolean => version === hub.name || !drop.includes(version)
    const stored = installed?.status?.storedVersions ?? []
    const unmigrated = stored.find((version) => !stays(version))
    if (unmigrated !== undefined) {
      return yield* refuse(
        "dropVersions",
        `objects of ${name} may still be stored as ${unmigrated}. Migrate them first: make ${hub.name} the storage version, ` +
          `and run Crd.migrate, which removes ${unmigrated} from the definition's status.storedVersions`,
      )
    }
    const ours = wanted.spec.versions.filter((version) => stays(version.name))
    const kept = installed?.spec.versions.filter((version) => stays(version.name)) ?? []
    const versions = yield* spokes.length === 0 ? mergeOne(name, hub, kept) : mergeSeveral(name, ours, kept, stored)
    const conversion =
      versions.length === 1 && installed?.spec.versions.length === 1
        ? wanted.spec.conversion
        : mergeConversion(wanted.spec.conversion, installed?.spec.conversion)
    if (ours.length > 1 && conversion === undefined) {
      // The server would only relabel objects, and then prune every field that the other version spells differently.
      return yield* refuse(
        "conversionWebhook",
        `${name} has several versions and no conversion webhook yet. Give Webhook.convert to WebhookServer.layer, ` +
          "which installs the definition once it listens, or set conversionWebhook",
      )
    }
    return { ...wanted, spec: { ...wanted.spec, versions, ...(conversion && { conversion }) } }
  })
