// What a client sees of hooks, on a real server and in memory. Each scenario has an API group of its own.
import { expect } from "@effect/vitest"
import { Effect, Layer, Schema } from "effect"
import { Client, Collection, Crd, CustomResource, EventRecorder, Kinds, Scale } from "effect-kube"
import { Webhook } from "effect-kube/webhook"
import { parseExact } from "../../src/internal/exactJson.js"
import { textOf } from "../support/realServer.js"
import { until } from "../support/until.js"
import { gadget, gadgetOf } from "./stage.js"
import { cratesOf } from "./versions.js"

const merge = (body) => ({ type: "merge", body })

/** Serves hooks on Gadgets, and waits until the server calls those of both types. */
const admitting = (serve, group, hooksFor) =>
  Effect.gen(function* () {
    const client = yield* Client
    const Gadget = gadgetOf(group)
    yield* Crd.install(Gadget)
    const optionsOf = (name, options) => ({ name: `${name}.${group}`, for: Gadget, ...options })
    const validate = (name, handle, rules) => Webhook.validate(optionsOf(name, { handle, ...rules }))
    const mutate = (name, handle, rules) => Webhook.mutate(optionsOf(name, { handle, ...rules }))
    const probed = new Set()
    const probes = [validate, mutate].map((make, i) =>
      make(`probe-${i}`, (it) => Effect.sync(() => probed.add(i) && it), { labels: "probe" }),
    )
    yield* Layer.build(serve(group, [...probes, ...hooksFor({ validate, mutate, Gadget })]))
    const probe = client.create(Gadget, gadget({}, { labels: { probe: "yes" } }), { dryRun: true })
    yield* until(
      "the hooks are called",
      Effect.map(Effect.either(probe), () => probed.size === 2),
    )
    return { client, Gadget }
  })

const converting = (serve, group, options, more = () => []) =>
  Effect.gen(function* () {
    const client = yield* Client
    const crates = cratesOf(group, options)
    yield* Crd.install(crates.Alpha)
    yield* client.apply(crates.Alpha, gadget({ size: 2, color: "red" }, { name: "old" }), { fieldManager: "helm" })
    yield* Layer.build(serve(group, [Webhook.convert(crates.All), ...more(crates)]))
    yield* until("the hub is served", client.get(crates.V1, { name: "old" }))
    const definition = client.get(Kinds.CustomResourceDefinition, { name: `crates.${group}` })
    return { client, definition, ...crates }
  })

export const scenarios = {
  *"a scale is judged as an update of the whole object, and a status only if that is asked for"(serve) {
    const client = yield* Client
    const scale = { specReplicasPath: ".spec.replicas", statusReplicasPath: ".status.count" }
    const { V1 } = cratesOf("scale.example.com", { hub: { scale } })
    yield* Crd.install(V1)
    const a = yield* client.create(V1, gadget({ replicas: 1, color: "red" }, { labels: { limited: "yes" } }))
    const b = yield* client.create(V1, gadget({ replicas: 1 }, { name: "b" }))
    const limit = Webhook.validate({
      name: "limit.example.com",
      for: V1,
      labels: "limited",
      handle: ({ spec }, { oldObject, operation, subresource }) =>
        spec.replicas === 1 || spec.replicas === 2
          ? Effect.void
          : Webhook.deny(
              `${operation} ${subresource} of ${spec.color}, ${oldObject.spec.replicas} to ${spec.replicas}`,
            ),
    })
    const counts = Webhook.validate({
      name: "counts.example.com",
      for: V1,
      operations: [],
      subresources: ["status"],
      handle: ({ status }) => (status.count === 13 ? Webhook.deny("is unlucky") : Effect.void),
    })
    yield* Layer.build(serve("scale", [limit, counts]))
    const refusal = yield* until("a scale is refused", Effect.flip(Scale.set(V1, a, 9, { dryRun: true })))
    expect(refusal.message).toContain("UPDATE scale of red, 1 to 9")
    expect((yield* Effect.flip(Scale.set(V1, a, 0))).message).toContain("1 to 0")
    expect((yield* Scale.set(V1, a, 2)).spec.replicas).toBe(2)
    expect((yield* Scale.set(V1, b, 9)).spec.replicas).toBe(9)
    const setCount = (count) => client.patch(V1, b, merge({ status: { count } }), { subresource: "status" })
    expect((yield* Effect.flip(setCount(13))).message).toContain("is unlucky")
    expect((yield* setCount(1)).status.count).toBe(1)
  },

  *"mutating hooks run in order and before validating ones, and a denial has its code and field"(serve, { warnings }) {
    const { client, Gadget } = yield* admitting(serve, "order.example.com", ({ validate, mutate }) => [
      validate("rules", ({ spec }, { warn }) =>
        spec.size === 13
          ? Webhook.deny("unlucky", { field: "spec.size" })
          : spec.size === 14
            ? Webhook.deny("closed")
            : warn(`saw "${spec.color}"`),
      ),
      mutate("first", (it) => Effect.succeed({ ...it, spec: { ...it.spec, color: `${it.metadata.name}+1` } })),
      mutate("second", (it) => Effect.succeed({ ...it, spec: { ...it.spec, color: `${it.spec.color}+2` } })),
    ])
    expect((yield* client.create(Gadget, gadget({}))).spec.color).toBe("a+1+2")
    expect(warnings).toContain('saw "a+1+2"')
    const generated = yield* client.create(Gadget, { metadata: { generateName: "g-" }, spec: {} })
    expect(generated).toMatchObject({
      metadata: { name: expect.stringMatching(/^g-./) },
      spec: { color: "undefined+1+2" },
    })
    expect(yield* Effect.flip(client.patch(Gadget, { name: "a" }, merge({ spec: { size: 13 } })))).toMatchObject({
      _tag: "Invalid",
      causes: [{ field: "spec.size", message: "unlucky" }],
    })
    expect(yield* Effect.flip(client.apply(Gadget, gadget({ size: 14 }, { name: "b" })))).toMatchObject({
      _tag: "Forbidden",
      detail: expect.stringContaining('"rules.order.example.com" denied the request: closed'),
    })
    expect((yield* client.list(Gadget)).items.map(({ spec }) => spec.size)).toEqual([1, 1])
  },

  *"a hook that asks for it is called again after a later one changes the object"(serve) {
    const label = (it, labels) => ({
      ...it,
      metadata: { ...it.metadata, labels: { ...it.metadata.labels, ...labels } },
    })
    const { client, Gadget } = yield* admitting(serve, "again.example.com", ({ mutate }) => [
      mutate("copy", (it) => Effect.succeed(label(it, { copy: it.metadata.labels?.late ?? "none" })), {
        reinvocationPolicy: "IfNeeded",
      }),
      mutate("late", (it) => Effect.succeed(label(it, { late: "yes" }))),
    ])
    expect((yield* client.create(Gadget, gadget({}))).metadata.labels).toEqual({ copy: "yes", late: "yes" })
  },

  *"the policy decides on a failure or a timeout, and a denial stands under either"(serve) {
    const [failing, denying] = [() => Effect.fail("down"), () => Webhook.deny("no")]
    const { client, Gadget } = yield* admitting(serve, "policy.example.com", ({ validate }) => [
      validate("fail", failing, { labels: "fail" }),
      validate("ignore", failing, { labels: "ignore", failurePolicy: "Ignore" }),
      validate("deny", denying, { labels: "deny", failurePolicy: "Ignore" }),
      validate("slow", () => Effect.never, { labels: "slow", timeout: "1 second" }),
      validate("elsewhere", denying, { namespaceLabels: { team: "other" } }),
    ])
    const create = (name) =>
      Effect.match(client.create(Gadget, gadget({}, { name, labels: { [name]: "yes" } })), {
        onFailure: ({ _tag }) => _tag,
        onSuccess: () => "created",
      })
    expect(yield* Effect.forEach(["fail", "ignore", "deny", "slow", "plain"], create)).toEqual([
      "ServerError",
      "created",
      "Forbidden",
      "ServerError",
      "created",
    ])
  },

  *"a hook sees the operations that it names, and no write of the status"(serve) {
    const seen = []
    const note = (hook) => (it, request) => Effect.sync(() => seen.push(`${hook} ${request.operation} ${it.spec.size}`))
    const { client, Gadget } = yield* admitting(serve, "operations.example.com", ({ validate }) => [
      validate("writes", note("writes"), { labels: "!probe" }),
      validate("deletes", (it, request) => (it.spec.size === 2 ? Webhook.deny("kept") : note("deletes")(it, request)), {
        operations: ["DELETE"],
      }),
    ])
    const made = yield* client.create(Gadget, gadget({}))
    yield* client.patch(Gadget, made, merge({ status: { phase: "Up" } }), { subresource: "status" })
    yield* client.patch(Gadget, made, merge({ spec: { size: 2 } }))
    expect((yield* Effect.flip(client.delete(Gadget, made)))._tag).toBe("Forbidden")
    expect((yield* Effect.flip(Collection.delete(Gadget, { namespace: "default", all: true })))._tag).toBe("Forbidden")
    yield* client.patch(Gadget, made, merge({ spec: { size: 3 } }))
    yield* client.delete(Gadget, made)
    expect([...new Set(seen)]).toEqual(["writes CREATE 1", "writes UPDATE 2", "writes UPDATE 3", "deletes DELETE 3"])
  },

  *"a hook on deletes is not skipped for an object that fails its Schema"(serve) {
    const group = "guard.example.com"
    const spec = Schema.Struct({ color: Schema.Literal("red") })
    const Stricter = CustomResource.make({ group, version: "v1", kind: "Gadget", plural: "gadgets", spec })
    const guard = (labels, more) => ({ for: Stricter, operations: ["DELETE"], labels, ...more })
    const handleUndecodable = ({ spec }) => (spec.color === "kept" ? Webhook.deny("is kept") : Effect.void)
    const { client, Gadget } = yield* admitting(serve, group, ({ validate, mutate }) => [
      validate("plain", () => Effect.void, guard("plain", { failurePolicy: "Ignore" })),
      mutate("mutating", Effect.succeed, guard("mutating")),
      validate("asks", () => Webhook.deny("is sound"), guard("asks", { handleUndecodable })),
    ])
    const create = (name, label, color) => client.create(Gadget, gadget({ color }, { name, labels: { [label]: "y" } }))
    for (const name of ["plain", "mutating"]) {
      const broken = yield* create(name, name, "ghp_Zq7Xw9")
      const { _tag, message } = yield* Effect.flip(client.delete(Gadget, broken))
      expect([_tag, message]).toEqual(["Forbidden", expect.stringMatching(/spec\.color: Expected "red".*Correct that/)])
      expect(message).not.toContain("ghp_")
      const all = Collection.delete(Gadget, { namespace: "default", labels: name })
      expect((yield* Effect.flip(all))._tag).toBe("Forbidden")
      yield* client.patch(Gadget, broken, merge({ spec: { color: "red" } }))
      yield* client.delete(Gadget, { name })
    }
    expect((yield* Effect.flip(client.delete(Gadget, yield* create("kept", "asks", "kept")))).detail).toContain(
      "is kept",
    )
    yield* client.delete(Gadget, yield* create("other", "asks", "other"))
    expect((yield* client.list(Gadget)).items.map(({ metadata }) => metadata.name)).toEqual(["kept"])
  },

  *"on a dry run a hook's own writes change nothing, however it sends them"(serve) {
    const client = yield* Client
    const recorder = yield* Layer.build(EventRecorder.layer({ reporter: "dry-run" }))
    const labels = { scenario: "dry" }
    const victim = yield* client.create(Kinds.ConfigMap, { metadata: { name: "dry-victim", labels } })
    const audit = ({ metadata: { name } }) =>
      Effect.gen(function* () {
        const raw = { metadata: { name: `${name}-raw`, labels } }
        yield* client.apply(Kinds.ConfigMap, { metadata: { name, labels } })
        yield* client.request({ verb: "create", resource: Kinds.ConfigMap, namespace: "default", body: raw })
        yield* client.delete(Kinds.ConfigMap, victim, { preconditions: { uid: victim.metadata.uid } })
        yield* Effect.provide(EventRecorder.record(victim, { reason: name, action: "Audit" }), recorder)
      })
    const { Gadget } = yield* admitting(serve, "dry.example.com", ({ validate }) => [
      validate("audit", audit, { labels: "!probe" }),
    ])
    const names = Effect.map(client.list(Kinds.ConfigMap, { labels }), ({ items }) =>
      items.map((it) => it.metadata.name),
    )
    yield* client.create(Gadget, gadget({}, { name: "dry" }), { dryRun: true })
    expect(yield* names).toEqual(["dry-victim"])
    yield* client.create(Gadget, gadget({}, { name: "wet" }))
    expect(yield* names).toEqual(["wet", "wet-raw"])
    const reasons = Effect.map(client.list(Kinds.Event, { fields: "reportingController=dry-run" }), ({ items }) =>
      items.length > 0 ? items.map(({ reason }) => reason) : undefined,
    )
    expect(yield* until("an Event is recorded", reasons)).toEqual(["wet"])
  },

  *"each version reads and writes the same objects, and a hook on the hub sees them all"(serve) {
    const group = "convert.example.com"
    const handle = ({ spec }) => (spec.replicas === 13 ? Webhook.deny("no", { field: "spec.replicas" }) : Effect.void)
    const scale = { specReplicasPath: ".spec.replicas", statusReplicasPath: ".status.count" }
    const { client, Alpha, Beta, V1 } = yield* converting(serve, group, { hub: { scale } }, ({ V1 }) => [
      Webhook.validate({ name: `rules.${group}`, for: V1, handle }),
    ])
    const old = { name: "old" }
    expect((yield* client.list(V1)).items.map(({ spec }) => spec)).toEqual([{ replicas: 2, color: "red" }])
    yield* Scale.set(V1, old, 4)
    expect((yield* client.get(Beta, old)).spec).toEqual({ amount: 4, color: "red" })

    const body = '{"spec":{"amount":5,"extra":{"id":9007199254740993}}}'
    const headers = { "content-type": "application/merge-patch+json" }
    yield* client.request({
      verb: "patch",
      resource: Beta,
      namespace: "default",
      ...old,
      headers,
      body: parseExact(body),
    })
    expect(yield* textOf(Alpha, "old")).toContain('"spec":{"color":"red","extra":{"id":9007199254740993},"size":5}')
    const unlucky = Effect.flip(client.patch(Alpha, old, merge({ spec: { size: 13 } }), { dryRun: true }))
    expect((yield* until("the hook is called", unlucky))._tag).toBe("Invalid")
  },

  *"a converter that fails makes reads fail, with its message"(serve) {
    const fromHub = ({ spec }) => ({ spec: { size: spec.replicas.toFixed(500) } })
    const client = yield* Client
    const { Alpha, V1, All } = cratesOf("broken.example.com", { spoke: { fromHub } })
    yield* Layer.build(serve("broken.example.com", [Webhook.convert(All)]))
    yield* until("it is created", client.create(V1, gadget({ replicas: 1 })))
    expect((yield* Effect.flip(client.get(Alpha, { name: "a" }))).message).toContain("fromHub of v1alpha1 threw")
  },

  *"an old version can be dropped only after a migration, and then everything is whole and can be applied"(serve) {
    const { client, definition, Alpha, V1, All } = yield* converting(serve, "migrate.example.com")
    yield* client.create(Kinds.Namespace, { metadata: { name: "migrate" } })
    for (const size of [0, 1, 2, 3]) {
      yield* client.create(Alpha, gadget({ size }, { name: `n${size}`, namespace: "migrate" }))
    }
    const drop = Crd.install(V1, { dropVersions: ["v1alpha1", "v1beta1"] })
    expect((yield* Effect.flip(drop)).message).toContain("Crd.migrate")

    const stopped = yield* Effect.exit(Crd.migrate(All, { pageSize: 2, onProgress: () => Effect.die("stop") }))
    expect(stopped._tag).toBe("Failure")
    expect((yield* definition).status.storedVersions).toEqual(["v1alpha1", "v1"])

    const progress = []
    const onProgress = ({ migrated }) => Effect.sync(() => progress.push(migrated))
    expect(yield* Crd.migrate(All, { pageSize: 2, onProgress })).toEqual({ migrated: 5 })
    expect(progress).toEqual([2, 4, 5])

    // As a renewal of the CA does, which makes another manager an owner of the converter's settings.
    const clientConfig = { url: `${(yield* definition).spec.conversion.webhook.clientConfig.url}/` }
    const renewal = merge({ spec: { conversion: { webhook: { clientConfig } } } })
    yield* client.patch(Kinds.CustomResourceDefinition, yield* definition, renewal)
    yield* drop
    yield* drop
    const { spec, status } = yield* definition
    expect([spec.versions.map(({ name }) => name), status.storedVersions]).toEqual([["v1"], ["v1"]])
    expect(spec.conversion?.webhook).toBeUndefined()
    const { items } = yield* client.list(V1)
    expect(items.map(({ spec }) => spec.replicas)).toEqual([2, 0, 1, 2, 3])
    expect(new Set(items.flatMap(({ metadata }) => metadata.managedFields.map((it) => it.apiVersion)))).toEqual(
      new Set([V1.apiVersion]),
    )
    const applied = yield* client.apply(V1, gadget({ replicas: 9 }, { name: "old" }), { fieldManager: "helm" })
    expect(applied.spec).toEqual({ replicas: 9, color: "red" })
  },

  *"a second migration mends what was applied in the old version between the first and the drop"(serve) {
    const { client, Alpha, V1, All } = yield* converting(serve, "late.example.com")
    const apply = (resource, spec) => client.apply(resource, gadget(spec, { name: "late" }), { fieldManager: "gitops" })
    yield* Crd.migrate(All)
    yield* apply(Alpha, { size: 1 })
    yield* Crd.install(V1, { dropVersions: ["v1alpha1", "v1beta1"] })
    yield* Crd.migrate(V1)
    const { spec, metadata } = yield* apply(V1, { replicas: 2 })
    expect(spec).toEqual({ replicas: 2 })
    expect(metadata.managedFields.map(({ apiVersion }) => apiVersion)).not.toContain(Alpha.apiVersion)
  },

  *"a migration leaves storedVersions alone if the definition changes or an object is refused"(serve) {
    const group = "refused.example.com"
    let closed = true
    const handle = () => (closed ? Webhook.deny("closed") : Effect.void)
    const { client, definition, V1, All } = yield* converting(serve, group, {}, ({ V1 }) => [
      Webhook.validate({ name: `rules.${group}`, for: V1, handle }),
    ])
    yield* until("the hook is called", Effect.isFailure(client.create(V1, gadget({}), { dryRun: true })))
    expect(yield* Effect.flip(Crd.migrate(All))).toMatchObject({
      reason: "ObjectsFailed",
      failures: [{ key: "default/old", error: { _tag: "Forbidden" } }],
    })
    closed = false
    const edit = merge({ spec: { names: { categories: ["all"] } } })
    const onProgress = () => Effect.flatMap(definition, (it) => client.patch(Kinds.CustomResourceDefinition, it, edit))
    expect((yield* Effect.flip(Crd.migrate(All, { onProgress }))).reason).toBe("DefinitionChanged")
    expect((yield* definition).status.storedVersions).toEqual(["v1alpha1", "v1"])
  },
}
