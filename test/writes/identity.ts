import { expect } from "@effect/vitest"
import { Deferred, Effect } from "effect"
import { Informer, Kinds, Manifests, Resource, Scale, Wait } from "effect-kube"
import { deployment, merge } from "../testing/contract/stage.js"
import { control, install, outcome, soon } from "./stage.js"

const { ConfigMap, Deployment, Secret } = Kinds
const name = "a"
const scale = { specReplicasPath: ".spec.size", statusReplicasPath: ".status.size" }
const labels = { written: "yes" }

const KINDS = {
  "a custom resource": (namespace) =>
    Effect.map(install(namespace, { scale }), (resource) => ({
      resource,
      manifest: { metadata: { name }, spec: { size: 1 } },
      status: { phase: "Done" },
    })),
  "a Deployment": () =>
    Effect.succeed({ resource: Deployment, manifest: deployment(name), status: { observedGeneration: 7 } }),
}

/** Every way to write to one object. `ref` names it, and `metadata` is what a manifest says. */
const writesOf = (client, { resource, status }, ref, metadata) => ({
  merge: client.patch(resource, ref, merge({ metadata: { labels } })),
  json: client.patch(resource, ref, { type: "json", body: [{ op: "add", path: "/metadata/labels", value: labels }] }),
  ...(resource === Deployment && {
    strategic: client.patch(resource, ref, { type: "strategic", body: { metadata: { labels } } }),
  }),
  apply: client.apply(resource, { metadata: { ...metadata, labels } }, { force: true }),
  "merge status": client.patch(resource, ref, merge({ status }), { subresource: "status" }),
  "json status": client.patch(
    resource,
    ref,
    { type: "json", body: [{ op: "add", path: "/status", value: status }] },
    { subresource: "status" },
  ),
  "apply status": client.apply(resource, { metadata, status }, { subresource: "status", force: true }),
  scale: Scale.set(resource, ref, 5),
  delete: client.delete(resource, ref),
})

const tryAll = (writes) =>
  Effect.map(
    Effect.forEach(Object.entries(writes), ([how, write]) => Effect.map(outcome(write), (said) => [how, said])),
    Object.fromEntries,
  )
const all = (writes, said) => Object.fromEntries(Object.keys(writes).map((how) => [how, said]))

const replace = (person, { resource, manifest }) =>
  Effect.zipRight(person.delete(resource, { name }), person.create(resource, manifest))

const forEachKind = (title, scenario) =>
  Object.fromEntries(
    Object.entries(KINDS).map(([kind, make]) => [
      `${title}: ${kind}`,
      function* (stage) {
        const subject = yield* make(stage.namespace)
        yield* scenario(stage, subject, yield* stage.person.create(subject.resource, subject.manifest))
      },
    ]),
  )

export const identity = {
  ...forEachKind("no write to an object that was read reaches its successor", function* (stage, subject, read) {
    const { client, person } = stage
    const successor = yield* replace(person, subject)
    const writes = writesOf(client, subject, read, { name, uid: read.metadata.uid })
    const outcomes = yield* tryAll(writes)
    expect(yield* person.get(subject.resource, { name })).toEqual(successor)
    // The server's own refusal stands where the manifest has the uid.
    const refused = expect.stringMatching(/Invalid|NotFound/)
    expect(outcomes).toEqual({ ...all(writes, "NotFound"), apply: refused, "apply status": refused })
  }),

  ...forEachKind("each reaches that object, however often it has changed since", function* (stage, subject, read) {
    const writes = writesOf(stage.client, subject, read, { name, uid: read.metadata.uid })
    yield* stage.person.patch(subject.resource, { name }, merge({ metadata: { annotations: { by: "person" } } }))
    expect(yield* tryAll(writes)).toEqual(all(writes, "done"))
  }),

  ...forEachKind("a bare name means whatever is there", function* ({ client, person }, subject) {
    yield* replace(person, subject)
    const writes = writesOf(client, subject, { name }, { name })
    expect(yield* tryAll(writes)).toEqual(all(writes, "done"))
  }),

  ...forEachKind("a handler's write by name never reaches the successor of its object", function* (stage, subject) {
    const { client, person, namespace } = stage
    const writes = writesOf(client, subject, { name }, { name })
    const [started, replaced] = [yield* Deferred.make(), yield* Deferred.make()]
    const runs = []
    yield* control({
      for: Informer.make(subject.resource, { namespace }),
      reconcile: ({ metadata }) =>
        Effect.gen(function* () {
          if (runs.length > 0) return runs.push(metadata.uid)
          yield* Deferred.succeed(started, undefined)
          yield* Deferred.await(replaced)
          runs.push(yield* tryAll(writes))
        }),
    })
    yield* Deferred.await(started)
    const successor = yield* replace(person, subject)
    yield* Deferred.succeed(replaced, undefined)
    yield* soon("the first run has ended", () => runs.length > 0)
    expect(runs[0]).toEqual(all(writes, "NotFound"))
    yield* soon("the successor is reconciled", () => runs.length > 1)
    expect(runs[1]).toBe(successor.metadata.uid)
    expect(yield* person.get(subject.resource, { name })).toEqual(successor)
  }),

  *"a handler's apply does not bring its deleted object back, unless it has deleted that itself"(stage) {
    const { client, person, namespace, exists } = stage
    for (const name of ["by-person", "by-handler"]) yield* person.create(ConfigMap, { metadata: { name } })
    const said = {}
    yield* control({
      for: Informer.make(ConfigMap, { namespace, labels: "!again" }),
      reconcile: ({ metadata: { name } }) =>
        Effect.gen(function* () {
          // A raw request is none of the handler's own writes.
          if (name === "by-handler") yield* client.delete(ConfigMap, { name })
          else yield* stage.raw({ verb: "delete", resource: ConfigMap, name })
          const apply = outcome(client.apply(ConfigMap, { metadata: { name, labels: { again: "yes" } } }))
          said[name] = [yield* apply, yield* outcome(client.patch(ConfigMap, { name }, merge({ data: { a: "b" } })))]
        }),
    })
    yield* soon("both have run", () => said["by-person"] && said["by-handler"])
    expect([said["by-person"], said["by-handler"]]).toEqual([
      ["NotFound", "NotFound"],
      ["done", "done"],
    ])
    expect(yield* exists(ConfigMap, { name: "by-person" })).toBe(false)
  },

  *"an object of another kind only lends its name, and so does a handler's own metadata"({
    client,
    namespace,
    exists,
  }) {
    const owner = yield* client.create(ConfigMap, { metadata: { name } })
    yield* client.create(Secret, { metadata: { name } })
    yield* client.delete(Secret, owner)
    yield* client.create(Secret, { metadata: { name } })
    const said = []
    yield* control({
      for: Informer.make(ConfigMap, { namespace, fields: { "metadata.name": name } }),
      reconcile: ({ metadata }) => Effect.map(outcome(client.delete(Secret, metadata)), (result) => said.push(result)),
    })
    yield* soon("it has run", () => said.length > 0)
    expect([said[0], yield* exists(Secret, { name })]).toEqual(["done", false])
  },

  *"metadata that was read names that very object too"({ client, person }) {
    const subject = { resource: ConfigMap, manifest: { metadata: { name } } }
    const whole = yield* person.create(ConfigMap, subject.manifest)
    const partial = yield* client.get(Resource.metadataOnly(ConfigMap), { name })
    yield* replace(person, subject)
    for (const ref of [whole.metadata, partial]) expect(yield* outcome(client.delete(ConfigMap, ref))).toBe("NotFound")
  },

  *"deleting what was applied leaves a successor, and a wait for that deletion ends"({ person, namespace }) {
    const applied = yield* Manifests.apply([{ apiVersion: "v1", kind: "ConfigMap", metadata: { name, namespace } }])
    const successor = yield* replace(person, { resource: ConfigMap, manifest: { metadata: { name } } })
    yield* Wait.allDeleted(yield* Manifests.delete(applied))
    expect(yield* person.get(ConfigMap, { name })).toEqual(successor)
  },

  *"many status patches of one custom object at once all land"({ client, namespace }) {
    const Widget = yield* install(namespace)
    const read = yield* client.create(Widget, { metadata: { name }, spec: {} })
    const patch = (size) => client.patch(Widget, read, merge({ status: { size } }), { subresource: "status" })
    const sizes = Array.from({ length: 24 }, (_, i) => i)
    const answers = yield* Effect.forEach(sizes, patch, { concurrency: "unbounded" })
    expect(answers.map(({ status }) => status.size)).toEqual(sizes)
  },

  *"a handler's status patch is one request, and still wakes it"({ client, namespace, requests }) {
    const Widget = yield* install(namespace)
    yield* client.create(Widget, { metadata: { name }, spec: {} })
    const phases = []
    const widgets = yield* Informer.make(Widget, { namespace })
    const before = requests.length
    yield* control({
      for: Effect.succeed(widgets),
      reconcile: (widget) => {
        phases.push(widget.status?.phase)
        const patch = merge({ status: { phase: "Started" } })
        return widget.status ? Effect.void : client.patch(Widget, widget, patch, { subresource: "status" })
      },
    })
    yield* soon("it has run again", () => phases.length > 1)
    expect([phases, requests.slice(before).map(({ verb }) => verb)]).toEqual([[undefined, "Started"], ["patch"]])
  },
}
