import { expect } from "@effect/vitest"
import { Effect } from "effect"
import { Discovery, Kinds, Resource } from "effect-kube"
import { eventually, refusal } from "./stage.js"

export const APIService = Resource.make({
  group: "apiregistration.k8s.io",
  version: "v1",
  kind: "APIService",
  plural: "apiservices",
  scope: "Cluster",
})

export const definition = (group, kind, { names = {}, versions = ["v1"], subresources = {} } = {}) => {
  const plural = names.plural ?? `${kind.toLowerCase()}s`
  const schema = { openAPIV3Schema: { type: "object", "x-kubernetes-preserve-unknown-fields": true } }
  return {
    metadata: { name: `${plural}.${group}` },
    spec: {
      group,
      scope: "Namespaced",
      names: { kind, plural, ...names },
      versions: versions.map((name, i) => ({ name, served: true, storage: i === 0, schema, subresources })),
    },
  }
}

/** Creates a definition, and gives its resource once discovery lists it. */
export const install = (client, group, kind, options) =>
  Effect.gen(function* () {
    const { metadata } = yield* client.create(Kinds.CustomResourceDefinition, definition(group, kind, options))
    const versions = ({ resources }) => resources.filter((it) => `${it.plural}.${it.group}` === metadata.name)
    const all = Effect.map(Discovery.refresh, versions)
    return (yield* eventually(all, ({ length }) => length === (options?.versions?.length ?? 1)))[0]
  })

/** An APIService whose Service does not exist, so the server has no address to dial. It lasts as long as the scope. */
export const withoutBackend = (client, group) =>
  Effect.gen(function* () {
    const service = { namespace: "default", name: "no-such-service" }
    const spec = { group, version: "v1", groupPriorityMinimum: 100, versionPriority: 100, service }
    yield* Effect.acquireRelease(client.create(APIService, { metadata: { name: `v1.${group}` }, spec }), (made) =>
      Effect.ignore(client.delete(APIService, made)),
    )
    return yield* eventually(Discovery.refresh, ({ failed }) => failed.some((it) => it.apiVersion === `${group}/v1`))
  })

export const discovery = {
  *"discovery describes built-in kinds"() {
    expect(yield* Discovery.resolve("deploy")).toMatchObject({
      apiVersion: "apps/v1",
      kind: "Deployment",
      plural: "deployments",
      singular: "deployment",
      shortNames: ["deploy"],
      categories: ["all"],
      scope: "Namespaced",
      verbs: ["create", "delete", "deletecollection", "get", "list", "patch", "update", "watch"],
      subresources: ["scale", "status"],
      preferred: true,
    })
    expect((yield* Discovery.resolve("PO")).subresources).toEqual(expect.arrayContaining(["eviction", "log", "status"]))
    const namespaces = yield* Discovery.resolve({ apiVersion: "v1", kind: "Namespace" })
    expect([namespaces.scope, namespaces.verbs.includes("deletecollection")]).toEqual(["Cluster", false])
  },

  *"discovery describes a definition, and prefers its most stable version"({ client, namespace }) {
    const group = `${namespace}.example.com`
    const names = { plural: "oxen", singular: "bullock", shortNames: ["ox1"], categories: ["farm"] }
    const versions = ["v1alpha1", "v1", "v2beta1"]
    yield* install(client, group, "Ox", { names, versions, subresources: { status: {} } })
    const Ox = yield* Discovery.resolve(`ox1.${group}`)
    expect(Ox).toMatchObject({ ...names, kind: "Ox", version: "v1", subresources: ["status"], preferred: true })
    expect(yield* Discovery.resolve(`Bullock.v2beta1.${group}`)).toMatchObject({ version: "v2beta1", preferred: false })
    expect(yield* refusal(Discovery.resolve(`oxen.v3.${group}`))).toBe("UnknownResource")
    const applied = yield* client.apply(Ox, { metadata: { name: "a" }, spec: { horns: 2 } })
    expect((yield* client.list(Ox, { namespace })).items).toEqual([applied])
  },

  *"an APIService without a backend is listed as failed, and hides nothing else"({ client, namespace }) {
    const group = `${namespace}.example.com`
    const { failed } = yield* withoutBackend(client, group)
    expect(failed).toMatchObject([{ apiVersion: `${group}/v1`, error: { _tag: "ServerError", code: 503 } }])
    expect((yield* Discovery.resolve("cm")).kind).toBe("ConfigMap")
    for (const name of [`things.${group}`, `things.v1.${group}`, { apiVersion: `${group}/v1`, kind: "Thing" }]) {
      expect(yield* refusal(Discovery.resolve(name))).toBe("ServerError 503")
    }
    expect((yield* Effect.flip(Discovery.resolve("things"))).message).toContain(`It may be in ${group}/v1`)
    expect(yield* refusal(Discovery.resolve("things.apps"))).toBe("UnknownResource")
  },
}
