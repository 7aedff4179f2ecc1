import { Effect } from "effect"
import { Client, Kinds, Resource } from "effect-kube"
import { expect } from "vitest"
import { until } from "../support/until.js"
import { replicaResources } from "./programs/replicas.js"
import { resources, Website } from "./programs/workload.js"
import { readFixture } from "./release.js"

export const WebsiteJson = Resource.make(Website)

const resourceOf = ({ kind }) =>
  [WebsiteJson, ...resources, ...replicaResources].find((resource) => resource.kind === kind)

/** Leaves out what the server assigns. */
const portable = ({ metadata: { uid, resourceVersion, creationTimestamp, generation, ...metadata }, ...rest }) => ({
  ...rest,
  metadata,
})

const asRestorer = { fieldManager: "restorer" }

const restoreOne = (object) =>
  Effect.gen(function* () {
    const client = yield* Client
    const resource = resourceOf(object)
    const { status, ...recorded } = portable(object)
    // The restored object has another uid than the recorded one.
    const { name, namespace } = object.metadata
    const patch = (body, options) => client.patch(resource, { name, namespace }, { type: "merge", body }, options)

    yield* client.create(resource, recorded, asRestorer)
    if (resource === WebsiteJson) yield* patch({ status }, { ...asRestorer, subresource: "status" })
    if (resource === Kinds.CustomResourceDefinition) {
      const { group, names, versions } = object.spec
      const { name: version } = versions.find(({ storage }) => storage)
      yield* until("it is served", client.list(Resource.make({ group, version, ...names })))
    }
    // Those writes made the restorer the fields' manager. One that changes nothing else can hand them back.
    // An empty entry stands for no managers.
    const restored = yield* patch({ metadata: { managedFields: object.metadata.managedFields ?? [{}] } })

    const ownStatus = resource === Kinds.CustomResourceDefinition ? { status: restored.status } : {}
    expect(portable(restored)).toEqual({ ...portable(object), ...ownStatus })
    return restored
  })

/**
 * Stores the objects that the release wrote, with their `managedFields`, and gives them. References follow the new
 * UIDs, and Leases are made to have been renewed just now.
 */
export const restore = (release, file) =>
  Effect.gen(function* () {
    const uids = new Map()
    const restored = []
    for (const line of readFixture(release, file).trim().split("\n")) {
      const object = JSON.parse(
        line
          .replace(/[\da-f-]{36}/g, (uid) => uids.get(uid) ?? uid)
          .replace(/(?<="renewTime":")[^.]+/, new Date().toISOString().slice(0, 19)),
      )
      const stored = yield* restoreOne(object)
      uids.set(object.metadata.uid, stored.metadata.uid)
      restored.push(stored)
    }
    return restored
  })
