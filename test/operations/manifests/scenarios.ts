// What applying and deleting must do on the in-memory server and on a real one alike.
import { inspect } from "node:util"
import { expect } from "@effect/vitest"
import { Effect } from "effect"
import { Client, Kinds, Manifests, Wait } from "effect-kube"
import { isGone, textOf, versionOf } from "../../support/realServer.js"

const object = (kind, name, rest = {}, apiVersion = "v1") => ({
  apiVersion,
  kind,
  ...rest,
  metadata: { name, ...rest.metadata },
})
export const configMap = (name, rest?) => object("ConfigMap", name, rest)
export const custom = (kind, name, rest?) => object(kind, name, rest, "example.com/v1")

export const definition = (kind, plural = `${kind.toLowerCase()}s`) => {
  const spec = { group: "example.com", scope: "Namespaced", names: { kind, plural }, versions: [versionOf("v1")] }
  return object("CustomResourceDefinition", `${plural}.example.com`, { spec }, "apiextensions.k8s.io/v1")
}

const labels = (objects) => objects.map(({ kind, metadata }) => `${kind} ${metadata.namespace ?? ""}/${metadata.name}`)

export const scenarios = {
  *"Namespaces and definitions are applied first, and deleted last"() {
    const objects = [
      custom("Widget", "a"),
      configMap("b", { metadata: { namespace: "default" } }),
      definition("Widget"),
      object("Namespace", "ordered", { metadata: { namespace: "ignored" } }),
    ]
    const before = structuredClone(objects)
    const order = [
      "Namespace /ordered",
      "CustomResourceDefinition /widgets.example.com",
      "Widget ordered/a",
      "ConfigMap default/b",
    ]
    const applied = yield* Manifests.apply(objects, { namespace: "ordered" })
    expect(labels(applied)).toEqual(order)
    expect(labels(yield* Wait.allReady(applied))).toEqual(order)
    expect((yield* Manifests.apply(objects, { namespace: "ordered" })).slice(2)).toEqual(applied.slice(2))

    const deleted = yield* Manifests.delete(objects, { namespace: "ordered" })
    expect(labels(deleted)).toEqual(order.toReversed())
    // A real server with no controller manager never finishes deleting a Namespace.
    yield* Wait.allDeleted(deleted.slice(0, -1))
    expect(yield* isGone(Kinds.CustomResourceDefinition, "widgets.example.com")).toBe(true)
    expect(yield* isGone(Kinds.ConfigMap, "b")).toBe(true)
    expect(yield* Manifests.delete(objects.slice(0, -1), { namespace: "ordered" })).toHaveLength(3)
    expect(objects).toEqual(before)
  },

  *"a failure stops nothing else, and the error lists what failed and what was applied"() {
    const bad = [
      custom("Unheard", "a"),
      { metadata: { name: "b" } },
      configMap(undefined),
      configMap("Not_A_Name"),
      configMap("../d"),
    ]
    const error = yield* Effect.flip(Manifests.apply([configMap("first"), ...bad, configMap("last")]))
    expect(error._tag).toBe("ApplyFailed")
    expect(error.failures.map(({ object }) => object)).toEqual(bad)
    expect(error.failures.map(({ error }) => error.field ?? error._tag)).toEqual([
      "UnknownResource",
      "apiVersion",
      "metadata.name",
      "Invalid",
      "name",
    ])
    expect(labels(error.applied)).toEqual(["ConfigMap default/first", "ConfigMap default/last"])
    expect(error.message).toMatch(/^Cannot apply 5 of 7 objects:\n {2}Unheard a: .*example.com\/v1 Unheard/)
    expect(error.message).toMatch(/\nApplied: ConfigMap default\/first, ConfigMap default\/last$/)
  },

  *"deleting reports a misspelled kind or group, and goes on"() {
    yield* Manifests.apply([configMap("doomed"), definition("Kept"), custom("Kept", "a")])
    const wrong = [object("ConfigMaps", "doomed"), custom("KEPT", "a"), object("Deployment", "a", {}, "apps")]
    const error = yield* Effect.flip(Manifests.delete([configMap("doomed"), ...wrong, configMap("never")]))
    expect(error._tag).toBe("DeleteFailed")
    expect(error.failures).toMatchObject(
      wrong.toReversed().map((object) => ({ object, error: { _tag: "UnknownResource" } })),
    )
    expect(labels(error.deleted)).toEqual(["ConfigMap default/never", "ConfigMap default/doomed"])
    expect(yield* isGone(Kinds.ConfigMap, "doomed")).toBe(true)
  },

  *"a wait for what was deleted does not wait for a successor, with or without a uid"() {
    const [read] = yield* Manifests.apply([configMap("read"), configMap("written")])
    const deleted = yield* Manifests.delete([read, configMap("written"), configMap("absent")])
    yield* Manifests.apply(["read", "written", "absent"].map((name) => configMap(name)))
    yield* Wait.allDeleted(deleted)
    yield* Manifests.delete(deleted)
    for (const { metadata } of deleted) expect(yield* isGone(Kinds.ConfigMap, metadata.name)).toBe(false)
  },

  *"another manager's field is a conflict unless forced, and a dry run changes nothing"() {
    const wanted = (value) => [configMap("shared", { data: { value } })]
    yield* Manifests.apply(wanted("theirs"), { fieldManager: "helm" })
    expect((yield* Effect.flip(Manifests.apply(wanted("ours")))).failures[0].error._tag).toBe("Conflict")
    const [tried] = yield* Manifests.apply(wanted("ours"), { force: true, dryRun: true })
    expect(tried.data).toEqual({ value: "ours" })
    yield* Manifests.delete(wanted("ours"), { dryRun: true })
    expect((yield* (yield* Client).get(Kinds.ConfigMap, { name: "shared" })).data).toEqual({ value: "theirs" })
  },

  *"objects that have an owner are its children"() {
    const [owner] = yield* Manifests.apply([configMap("parent")])
    const [child] = yield* Manifests.apply([configMap("child")], { owner })
    expect(child.metadata.ownerReferences).toMatchObject([{ uid: owner.metadata.uid, controller: true }])
  },

  *"an integer past 2^53 reaches the server with all its digits"() {
    const objects = yield* Manifests.parse(
      "{apiVersion: example.com/v1, kind: Counter, metadata: {name: big}, spec: {exact: 9007199254740993, float: 1e30}}",
    )
    const Counter = { group: "example.com", version: "v1", plural: "counters", namespaced: true }
    for (const _ of ["created", "applied again"]) {
      yield* Manifests.apply([...objects, definition("Counter")])
      expect(yield* textOf(Counter, "big")).toContain('"exact":9007199254740993')
    }
  },

  *"no way of printing the error shows a Secret's values"() {
    const secrets = [
      { stringData: { pin: 424242 } },
      { stringData: "hunter2" },
      { data: { a: { b: "hunter2" } } },
      { stringData: { a: "hunter2" }, metadata: { labels: { a: "not valid" } } },
      { stringData: { a: "hunter2" } },
    ].map((rest, index) => object("Secret", `secret-${index}`, rest))
    const error = yield* Effect.flip(Manifests.apply(secrets))
    expect(error.failures).toHaveLength(4)
    expect(error.message).toContain('stringData["pin"]: it must be text')
    const undeleted = yield* Effect.flip(Manifests.delete([{ ...secrets[4], apiVersion: "v2" }]))
    for (const each of [error, undeleted])
      expect(`${JSON.stringify(each)} ${inspect(each, { depth: 10 })}`).not.toMatch(/hunter2|aHVudGVy|424242/)
  },
}
