import * as Either from "effect/Either"
import { at, listAt, stringAt } from "../../internal/json.js"
import type { ApiResource, Unstructured } from "../../model/discovery.js"
import { isObject } from "../../model/object.js"
import { make } from "../../model/Resource.js"
import { resourceName } from "../../model/resources.js"

/** One version of one API group. */
export interface GroupVersion {
  readonly group: string
  readonly version: string
  /** Absent if the document does not have them, so that they take a request of their own. */
  readonly resources?: ReadonlyArray<ApiResource>
  /** The server cannot reach whatever serves this version. */
  readonly stale?: boolean
}

export const apiVersionOf = ({ group, version }: GroupVersion): string => (group ? `${group}/${version}` : version)

const stringsAt = (json: unknown, field: string): ReadonlyArray<string> =>
  listAt(json, field).filter((item) => typeof item === "string")

const codec: ApiResource["codec"] = {
  identity: true,
  decode: (json) => (isObject<Unstructured>(json) ? Either.right(json) : Either.left("it has no metadata")),
  encode: Either.right,
}

/** The fields that the two forms of discovery spell differently. */
interface Entry {
  readonly kind: string | undefined
  readonly plural: string | undefined
  readonly singular: string | undefined
  readonly namespaced: boolean
  readonly subresources: ReadonlyArray<string>
}

/** An entry without a kind only holds subresources, and is not a resource. */
const resourceOf = ({ group, version }: GroupVersion, json: unknown, entry: Entry): ReadonlyArray<ApiResource> => {
  const { kind, plural, singular, subresources } = entry
  if (!kind || !plural) return []
  const scope = entry.namespaced ? "Namespaced" : "Cluster"
  return [
    {
      ...make({ group, version, kind, plural, scope }),
      codec,
      scope,
      // Built-in kinds have none before Kubernetes 1.27.
      singular: singular || kind.toLowerCase(),
      shortNames: stringsAt(json, "shortNames"),
      categories: stringsAt(json, "categories"),
      verbs: stringsAt(json, "verbs"),
      subresources,
      preferred: false,
    },
  ]
}

const aggregatedVersion = (group: string, json: unknown): GroupVersion => {
  const id = { group, version: stringAt(json, "version") ?? "" }
  const resources = listAt(json, "resources").flatMap((resource) =>
    resourceOf(id, resource, {
      kind: stringAt(resource, "responseKind", "kind"),
      plural: stringAt(resource, "resource"),
      singular: stringAt(resource, "singularResource"),
      namespaced: at(resource, "scope") === "Namespaced",
      subresources: listAt(resource, "subresources").flatMap((sub) => stringAt(sub, "subresource") ?? []),
    }),
  )
  return { ...id, resources, stale: at(json, "freshness") === "Stale" }
}

const listedVersions = (json: unknown): ReadonlyArray<GroupVersion> => {
  const versions = [at(json, "preferredVersion"), ...listAt(json, "versions")]
  const names = new Set(versions.flatMap((version) => stringAt(version, "version") ?? []))
  return Array.from(names, (version) => ({ group: stringAt(json, "name") ?? "", version }))
}

/** Reads the answer to `/api` or `/apis`, in either form. Gives each group's preferred version first. */
export const parseGroups = (json: unknown): ReadonlyArray<GroupVersion> | undefined => {
  switch (at(json, "kind")) {
    case "APIGroupDiscoveryList":
      return listAt(json, "items").flatMap((group) =>
        listAt(group, "versions").map((it) => aggregatedVersion(stringAt(group, "metadata", "name") ?? "", it)),
      )
    case "APIVersions":
      return stringsAt(json, "versions").map((version) => ({ group: "", version }))
    case "APIGroupList":
      return listAt(json, "groups").flatMap(listedVersions)
    default:
      return undefined
  }
}

/** Reads one group version's `APIResourceList`, in which a subresource is an entry such as `pods/log`. */
export const parseResources = (id: GroupVersion, json: unknown): ReadonlyArray<ApiResource> | undefined => {
  if (at(json, "kind") !== "APIResourceList" && !Array.isArray(at(json, "resources"))) return undefined
  const parents: Array<unknown> = []
  const subresources = new Map<string | undefined, Array<string>>()
  for (const entry of listAt(json, "resources")) {
    const [plural, subresource] = stringAt(entry, "name")?.split("/") ?? []
    if (subresource === undefined) parents.push(entry)
    else if (!subresources.get(plural)?.push(subresource)) subresources.set(plural, [subresource])
  }
  return parents.flatMap((entry) =>
    resourceOf(id, entry, {
      kind: stringAt(entry, "kind"),
      plural: stringAt(entry, "name"),
      singular: stringAt(entry, "singularName"),
      namespaced: at(entry, "namespaced") === true,
      subresources: subresources.get(stringAt(entry, "name")) ?? [],
    }),
  )
}

/** Marks the first version of each resource as the preferred one. */
export const markPreferred = (resources: ReadonlyArray<ApiResource>): ReadonlyArray<ApiResource> => {
  const seen = new Set<string>()
  return resources.map((resource) => {
    const preferred = !seen.has(resourceName(resource))
    seen.add(resourceName(resource))
    return { ...resource, preferred }
  })
}
