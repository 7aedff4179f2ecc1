import * as Either from "effect/Either"
import type { CustomResourceDefinition } from "../kinds/types/ApiextensionsV1.js"
import { InvalidInput } from "../model/KubeError.js"

/**
 * A definition of one version, with the other versions of the one that is installed. An apply replaces the whole list
 * of versions, so leaving one out would stop it being served. Only those named in `drop` go.
 */
export const withInstalledVersions = (
  wanted: CustomResourceDefinition,
  installed: CustomResourceDefinition,
  drop: ReadonlyArray<string>,
): Either.Either<CustomResourceDefinition, InvalidInput> => {
  const [ours] = wanted.spec.versions
  if (ours === undefined) return Either.right(wanted)
  const name = wanted.metadata?.name
  const kept = installed.spec.versions.filter((version) => version.name === ours.name || !drop.includes(version.name))
  const stored = installed.status?.storedVersions?.find((version) => version !== ours.name && drop.includes(version))
  if (stored !== undefined) {
    const detail =
      `objects of ${name} may still be stored as ${stored}. Migrate them first: make ${ours.name} the storage version, ` +
      `write every object back unchanged, and then remove ${stored} from the definition's status.storedVersions`
    return Either.left(new InvalidInput({ field: "dropVersions", detail }))
  }
  const storage = kept.find((version) => version.storage)?.name ?? ours.name
  if (!kept.some((version) => version.name === ours.name)) {
    // Stored under another version's schema, whatever is new in ours would be pruned.
    if (storage === ours.name) return Either.right({ ...wanted, spec: { ...wanted.spec, versions: [ours, ...kept] } })
    const detail = `${name} is stored as ${storage}, and an install does not add ${ours.name} beside it. Add that version to the definition first`
    return Either.left(new InvalidInput({ field: "version", detail }))
  }
  const versions = kept.map((version) =>
    version.name === ours.name ? { ...ours, storage: storage === ours.name } : version,
  )
  return Either.right({ ...wanted, spec: { ...wanted.spec, versions } })
}
