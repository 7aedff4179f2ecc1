import { expect } from "@effect/vitest"
import { Effect } from "effect"
import { Client, Informer, Kinds, Manifests } from "effect-kube"
import { control, outcome, soon } from "./stage.js"

const { ConfigMap, Secret } = Kinds
const metadata = { name: "a" }
const child = { metadata, stringData: { password: "generated" } }
const theirs = (person) =>
  person.create(Secret, { metadata, stringData: { password: "chosen" } }, { fieldManager: "kubectl-create" })

/** Answers as RBAC would for a role without these verbs on Secrets, and keeps the refused ones. */
const without = (verbs, refused) => ({
  name: "rbac",
  aroundRequest: (request, next) => {
    if (request.resource.plural !== "secrets" || !verbs.includes(request.verb)) return next(request)
    refused.push(request.verb)
    return next({ ...request, headers: { ...request.headers, "impersonate-user": "nobody" } })
  },
})

export const ownership = {
  ...Object.fromEntries(
    Object.entries({
      "a cache that holds it": (namespace) => [Informer.make(Secret, { namespace })],
      "a cache that selects only the children": (namespace) => [Informer.make(Secret, { namespace, labels: "child" })],
      "a cache without managedFields": (namespace) => [Informer.make(Secret, { namespace, managedFields: "drop" })],
      "no cache": () => [],
    }).map(([how, owns]) => [
      `an apply with an owner leaves somebody's own object alone, with ${how}`,
      function* ({ client, person, namespace }) {
        const secret = yield* theirs(person)
        yield* person.create(ConfigMap, { metadata })
        const results = []
        const keep = (result) => results.push(result)
        const manifest = { ...child, metadata: { ...metadata, labels: { child: "yes" } } }
        yield* control({
          for: Informer.make(ConfigMap, { namespace, fields: { "metadata.name": "a" } }),
          owns: owns(namespace),
          reconcile: (owner) =>
            Effect.match(client.apply(Secret, manifest, { owner }), { onSuccess: keep, onFailure: keep }),
        })
        yield* soon("it has run", () => results.length > 0)
        const [error] = results
        expect(yield* person.get(Secret, metadata)).toEqual(secret)
        expect(error).toMatchObject({ _tag: "InvalidInput", field: "owner" })
        expect(error.message).toMatch(
          /ConfigMap .*a cannot control Secret .*a, which somebody else has made.*adopt: true/,
        )
      },
    ]),
  ),

  *"so do a dry run, manifests, and the apply of an owner that is being deleted"({ client, person, namespace }) {
    const secret = yield* theirs(person)
    const owner = yield* person.create(ConfigMap, { metadata })
    const deleting = { ...owner.metadata, deletionTimestamp: "2030-01-01T00:00:00Z", finalizers: ["orphan"] }
    for (const options of [{ owner, dryRun: true }, { owner: { ...owner, metadata: deleting } }])
      expect(yield* outcome(client.apply(Secret, child, { ...options, force: true }))).toBe("InvalidInput owner")
    const manifests = [{ ...child, apiVersion: "v1", kind: "Secret" }]
    expect(yield* outcome(Manifests.apply(manifests, { owner, force: true, namespace }))).toBe("ApplyFailed")
    expect(yield* person.get(Secret, metadata)).toEqual(secret)
  },

  *"an object that appears between the check and the apply is left alone"({ person, kube }) {
    const owner = yield* person.create(ConfigMap, { metadata })
    const made = []
    const late = {
      name: "late",
      aroundRequest: (request, next) =>
        request.verb === "patch" && made.length === 0
          ? theirs(person).pipe(
              Effect.map((secret) => made.push(secret)),
              Effect.zipRight(next(request)),
            )
          : next(request),
    }
    const apply = Effect.flatMap(Client, (client) => client.apply(Secret, child, { owner, force: true }))
    expect(yield* outcome(Effect.provide(apply, kube(late)))).toBe("InvalidInput owner")
    expect(yield* person.get(Secret, metadata)).toEqual(made[0])
  },

  *"adopt takes it, and what the same manager has written needs no adopt"({ client, person }) {
    const owner = yield* person.create(ConfigMap, { metadata })
    yield* theirs(person)
    const adopted = yield* client.apply(Secret, child, { owner, adopt: true, force: true })
    yield* client.apply(Secret, { ...child, metadata: { name: "b" } })
    const own = yield* client.apply(Secret, { ...child, metadata: { name: "b" } }, { owner })
    for (const { metadata } of [adopted, own])
      expect(metadata.ownerReferences).toMatchObject([{ uid: owner.metadata.uid, controller: true }])
  },

  *"a controller's finalizer does not make an object its own, and no object owns itself"({ client, person }) {
    const owner = yield* person.create(ConfigMap, { metadata, data: { a: "b" } })
    yield* theirs(person)
    yield* client.patch(Secret, metadata, { type: "merge", body: { metadata: { finalizers: ["example.com/hold"] } } })
    expect(yield* outcome(client.apply(Secret, child, { owner, force: true }))).toBe("InvalidInput owner")
    expect(yield* outcome(client.apply(ConfigMap, { metadata }, { owner }))).toBe("InvalidInput owner")
  },

  *"a deleted owner takes no child from its successor, though no informer watches them"({ client, person }) {
    const old = yield* person.create(ConfigMap, { metadata })
    yield* person.delete(ConfigMap, old)
    const applied = yield* client.apply(Secret, child, { owner: yield* person.create(ConfigMap, { metadata }) })
    expect(yield* outcome(client.apply(Secret, child, { owner: old }))).toBe("InvalidInput owner")
    expect(yield* person.get(Secret, metadata)).toEqual(applied)
  },

  *"adopt takes nothing from a live controller"({ client, person }) {
    const [first, second] = yield* Effect.forEach(["a", "b"], (name) =>
      person.create(ConfigMap, { metadata: { name } }),
    )
    yield* client.apply(Secret, child, { owner: first })
    expect(yield* outcome(client.apply(Secret, child, { owner: second, adopt: true }))).toBe("InvalidInput owner")
  },
}

/** These need a server that checks rights. */
export const rights = {
  *"a controller that may list its children never asks to get one"({ person, namespace, kube }) {
    const refused = []
    yield* person.create(ConfigMap, { metadata })
    // The cache does not select it, so the apply has to ask the server.
    yield* person.apply(Secret, child, { fieldManager: "tester" })
    let runs = 0
    yield* Effect.gen(function* () {
      const client = yield* Client
      yield* control({
        for: Informer.make(ConfigMap, { namespace, fields: { "metadata.name": "a" } }),
        owns: [Informer.make(Secret, { namespace, labels: "child" })],
        reconcile: (owner) => Effect.map(client.apply(Secret, child, { owner }), () => runs++),
      })
      yield* soon("it has run", () => runs > 0)
    }).pipe(Effect.scoped, Effect.provide(kube(without(["get"], refused))))
    expect(refused).toEqual([])
  },

  *"with only the right to patch, the check is still made, and each other right is tried once"({ person, kube }) {
    const refused = []
    const owner = yield* person.create(ConfigMap, { metadata })
    const secret = yield* theirs(person)
    const outcomes = yield* Effect.flatMap(Client, (client) =>
      Effect.forEach(["a", "b", "b"], (name) =>
        outcome(client.apply(Secret, { ...child, metadata: { name } }, { owner, force: true })),
      ),
    ).pipe(Effect.provide(kube(without(["get", "list"], refused))))
    expect([outcomes, refused]).toEqual([
      ["InvalidInput owner", "done", "done"],
      ["get", "list"],
    ])
    expect(yield* person.get(Secret, metadata)).toEqual(secret)
  },
}
