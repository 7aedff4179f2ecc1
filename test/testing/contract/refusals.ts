import { expect } from "@effect/vitest"
import { Effect } from "effect"
import { Kinds, Resource } from "effect-kube"
import { ConfigMap, Deployment, deployment, merge, named, refusal } from "./stage.js"

const { Endpoints, EndpointSlice, Event, Lease } = Kinds
const metadata = { name: "a" }
const MICRO = "2030-01-02T03:04:05.000000Z"
const event = (fields) => ({
  metadata,
  eventTime: MICRO,
  type: "Normal",
  reason: "Done",
  action: "Do",
  reportingController: "example.com/test",
  reportingInstance: "one",
  ...fields,
})
const subset = (ip) => ({ metadata, subsets: [{ addresses: [{ ip }], ports: [{ port: 80 }] }] })

export const refusals = {
  *"a missing object or resource is NotFound, and a taken name AlreadyExists"({ client, namespace }) {
    const Unknown = Resource.make({ group: "nowhere.example.com", version: "v1", kind: "X", plural: "xs" })
    for (const missing of [
      client.get(ConfigMap, metadata),
      client.update(ConfigMap, named("a")),
      client.patch(ConfigMap, metadata, merge({})),
      client.delete(ConfigMap, metadata),
      client.list(Unknown),
    ]) {
      expect(yield* refusal(missing)).toBe("NotFound 404")
    }
    yield* client.create(ConfigMap, named("a"))
    expect((yield* Effect.flip(client.create(ConfigMap, named("a")))).message).toBe(
      `Cannot create configmaps "a" in namespace "${namespace}": configmaps "a" already exists (409 AlreadyExists)`,
    )
  },

  *"a bad object is refused, with its fields named"({ client }) {
    const owner = (uid) => ({ apiVersion: "v1", kind: "ConfigMap", name: uid, uid, controller: true })
    for (const [resource, manifest, expected] of [
      [ConfigMap, named("Capital"), "Invalid 422 metadata.name"],
      [ConfigMap, { metadata: {} }, "Invalid 422 metadata.name"],
      [ConfigMap, named("a", { labels: { a: "two words" } }), "Invalid 422 metadata.labels"],
      [ConfigMap, named("a", { labels: { a: 1 } }), "Invalid 400"],
      [ConfigMap, named("a", { annotations: { "two words": "" } }), "Invalid 422 metadata.annotations"],
      [ConfigMap, named("a", { finalizers: ["a.io/two words"] }), "Invalid 422 metadata.finalizers"],
      [ConfigMap, named("a", { ownerReferences: [owner("x"), owner("y")] }), "Invalid 422 metadata.ownerReferences"],
      [ConfigMap, { ...named("a"), kind: "Secret" }, "Invalid 400"],
      [ConfigMap, named("a", { resourceVersion: "5" }), "ServerError 500"],
      [Lease, { metadata, spec: { renewTime: "2030-01-02T03:04:05.000Z" } }, "Invalid 400"],
      [Lease, { metadata, spec: { leaseDurationSeconds: 0 } }, "Invalid 422 spec.leaseDurationSeconds"],
      [Endpoints, { metadata, subsets: [{ ports: [{ port: 80 }] }] }, "Invalid 422 subsets[0]"],
      [Endpoints, subset("127.0.0.1"), "Invalid 422 subsets[0].addresses[0].ip"],
      [Event, event({ note: "é".repeat(513) }), "Invalid 422 message"],
      [Event, event({ series: { count: 1, lastObservedTime: MICRO } }), "Invalid 422 series.count"],
    ]) {
      const { namespace } = client.connection
      const whole = resource === Event ? { ...manifest, regarding: { namespace } } : manifest
      expect(yield* refusal(client.create(resource, whole)), JSON.stringify(manifest)).toBe(expected)
    }
  },

  *"immutable fields cannot be changed"({ client, namespace }) {
    const selector = { matchLabels: { app: null }, matchExpressions: [{ key: "app", operator: "Exists" }] }
    for (const [resource, manifest, change, field] of [
      [Deployment, deployment("a"), { spec: { selector } }, "spec.selector"],
      [EndpointSlice, { metadata, addressType: "IPv4" }, { addressType: "IPv6" }, "addressType"],
      [Event, event({ regarding: { namespace }, note: "a" }), { note: "b" }, "message"],
    ]) {
      const created = yield* client.create(resource, manifest)
      expect(yield* refusal(client.patch(resource, created, merge(change)))).toBe(`Invalid 422 ${field}`)
    }
  },

  *"a Lease's update needs a version, and that of Endpoints does not"({ client }) {
    yield* client.create(Lease, { metadata })
    expect(yield* refusal(client.update(Lease, { metadata }))).toBe("Invalid 422 metadata.resourceVersion")
    yield* client.create(Endpoints, subset("192.0.2.1"))
    expect((yield* client.update(Endpoints, subset("192.0.2.2"))).subsets).toEqual([
      { addresses: [{ ip: "192.0.2.2" }], ports: [{ port: 80, protocol: "TCP" }] },
    ])
  },

  *"the defaults that controllers trip over are filled in"({ client }) {
    const slice = yield* client.create(EndpointSlice, {
      metadata,
      addressType: "IPv4",
      endpoints: [],
      ports: [{ port: 1 }],
    })
    expect([slice.endpoints, slice.ports]).toEqual([null, [{ name: "", port: 1, protocol: "TCP" }]])
    const secret = yield* client.create(Kinds.Secret, { metadata, stringData: { k: "é" } })
    expect([secret.data, secret.stringData, secret.type]).toEqual([{ k: "w6k=" }, undefined, "Opaque"])
  },

  *"bad credentials are Unauthorized, and missing rights Forbidden"({ stranger, powerless }) {
    expect(yield* refusal((yield* stranger).list(ConfigMap))).toBe("Unauthorized 401")
    const error = yield* Effect.flip((yield* powerless).list(Deployment))
    expect(error).toMatchObject({ _tag: "Forbidden", code: 403, reason: "Forbidden" })
    expect(error.message).toMatch(/^Cannot list deployments.apps: /)
  },
}
