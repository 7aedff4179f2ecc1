import { at, type JsonRecord, stringAt } from "../../internal/json.js"
import type { Served } from "./catalog.js"
import { noSuchResource, Refusal } from "./refusals.js"
import type { Storage } from "./storage.js"

/** One version of one API group. */
interface GroupVersion {
  readonly group: string
  readonly version: string
  readonly apiVersion: string
  readonly resources: Array<Served>
  /** An APIService hands it to a Service, and in memory nothing runs behind a Service. */
  readonly unavailable: boolean
}

interface Subresource {
  readonly name: string
  readonly kind: string
  /** Only where they are not the parent's. */
  readonly group?: string
  readonly version?: string
  readonly verbs: ReadonlyArray<string>
}

const READ_WRITE = ["get", "patch", "update"]

const OTHER_SUBRESOURCES: Readonly<Record<string, ReadonlyArray<Subresource>>> = {
  pods: [
    { name: "attach", kind: "PodAttachOptions", verbs: ["create", "get"] },
    { name: "eviction", group: "policy", version: "v1", kind: "Eviction", verbs: ["create"] },
    { name: "exec", kind: "PodExecOptions", verbs: ["create", "get"] },
    { name: "log", kind: "Pod", verbs: ["get"] },
    { name: "portforward", kind: "PodPortForwardOptions", verbs: ["create", "get"] },
  ],
  serviceaccounts: [
    { name: "token", group: "authentication.k8s.io", version: "v1", kind: "TokenRequest", verbs: ["create"] },
  ],
}

export const subresourcesOf = (served: Served): ReadonlyArray<Subresource> => [
  ...(served.custom ? [] : (OTHER_SUBRESOURCES[served.name] ?? [])),
  ...(served.scale ? [{ name: "scale", group: "autoscaling", version: "v1", kind: "Scale", verbs: READ_WRITE }] : []),
  ...(served.hasStatus ? [{ name: "status", kind: served.kind, verbs: READ_WRITE }] : []),
]

export const serviceUnavailable = (): Refusal => new Refusal(503, "service unavailable")

/** The group versions that APIServices hand to a Service. */
export const unavailableVersions = (storage: Storage): ReadonlyArray<GroupVersion> =>
  storage
    .list("apiservices.apiregistration.k8s.io")
    .filter(({ object }) => at(object, "spec", "service"))
    .map(({ object }) => {
      const [group, version] = [stringAt(object, "spec", "group") ?? "", stringAt(object, "spec", "version") ?? ""]
      return { group, version, apiVersion: `${group}/${version}`, resources: [], unavailable: true }
    })

/** Stable versions come before beta and alpha ones, higher numbers first, and any other name last. */
const byPriority = (a: GroupVersion, b: GroupVersion): number => {
  const rank = ({ version }: GroupVersion): number => {
    const [, major, stage, minor = 0] = /^v(\d+)(?:(alpha|beta)(\d+))?$/.exec(version) ?? []
    return major === undefined
      ? 0
      : (stage === "alpha" ? 1 : stage ? 2 : 3) * 1e12 + Number(major) * 1e6 + Number(minor)
  }
  return rank(b) - rank(a) || (a.version < b.version ? -1 : 1)
}

const groupsOf = (all: ReadonlyArray<Served>, storage: Storage): ReadonlyMap<string, ReadonlyArray<GroupVersion>> => {
  const versions = new Map<string, GroupVersion>()
  for (const served of all) {
    const { group, version, apiVersion } = served
    if (!versions.has(apiVersion))
      versions.set(apiVersion, { group, version, apiVersion, resources: [], unavailable: false })
    versions.get(apiVersion)?.resources.push(served)
  }
  for (const version of unavailableVersions(storage)) versions.set(version.apiVersion, version)
  const groups = new Map<string, ReadonlyArray<GroupVersion>>()
  for (const it of versions.values()) groups.set(it.group, [...(groups.get(it.group) ?? []), it].sort(byPriority))
  return groups
}

const commonFields = ({ verbs, shortNames, categories }: Served): JsonRecord => ({
  verbs,
  shortNames: shortNames.length > 0 ? shortNames : undefined,
  categories: categories.length > 0 ? categories : undefined,
})

const aggregatedResource = (served: Served): JsonRecord => ({
  resource: served.plural,
  responseKind: { group: served.group, version: served.version, kind: served.kind },
  scope: served.namespaced ? "Namespaced" : "Cluster",
  singularResource: served.singular,
  ...commonFields(served),
  subresources: subresourcesOf(served).map(({ name, group = served.group, version = served.version, kind, verbs }) => ({
    subresource: name,
    responseKind: { group, version, kind },
    verbs,
  })),
})

const aggregatedGroup = ([name, versions]: readonly [string, ReadonlyArray<GroupVersion>]): JsonRecord => ({
  metadata: { name: name || undefined },
  versions: versions.map(({ version, resources, unavailable }) => ({
    version,
    resources: unavailable ? undefined : resources.map(aggregatedResource),
    freshness: unavailable ? "Stale" : "Current",
  })),
})

const listedGroup = ([name, all]: readonly [string, ReadonlyArray<GroupVersion>]): JsonRecord => {
  const versions = all.map(({ apiVersion, version }) => ({ groupVersion: apiVersion, version }))
  return { name, versions, preferredVersion: versions[0] }
}

const listedResources = (served: Served): ReadonlyArray<JsonRecord> => {
  const { plural, singular, namespaced, kind } = served
  return [
    { name: plural, singularName: singular, namespaced, kind, ...commonFields(served) },
    ...subresourcesOf(served).map((sub) => ({ ...sub, name: `${plural}/${sub.name}`, singularName: "", namespaced })),
  ]
}

/** The document at `/api`, `/apis`, or a group or group version below them. */
export const discover = (
  all: ReadonlyArray<Served>,
  storage: Storage,
  [root, ...path]: ReadonlyArray<string>,
  aggregated: boolean,
): JsonRecord => {
  const groups = [...groupsOf(all, storage)].filter(([name]) => (name === "") === (root === "api"))
  if (path.length === 0) {
    if (aggregated) {
      const items = groups.map(aggregatedGroup)
      return { kind: "APIGroupDiscoveryList", apiVersion: "apidiscovery.k8s.io/v2", metadata: {}, items }
    }
    if (root === "api") return { kind: "APIVersions", versions: ["v1"] }
    return { kind: "APIGroupList", apiVersion: "v1", groups: groups.map(listedGroup) }
  }
  const groupVersion = path.join("/")
  const group = groups.find(([name]) => name === groupVersion)
  if (group) return { kind: "APIGroup", apiVersion: "v1", ...listedGroup(group) }
  const version = groups.flatMap(([, versions]) => versions).find(({ apiVersion }) => apiVersion === groupVersion)
  if (version === undefined) throw noSuchResource()
  if (version.unavailable) throw serviceUnavailable()
  return {
    kind: "APIResourceList",
    apiVersion: "v1",
    groupVersion,
    resources: version.resources.flatMap(listedResources),
  }
}
