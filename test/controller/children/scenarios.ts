// What children do on any API server. Each scenario has a namespace of its own, and a controller named after it.
import { expect } from "@effect/vitest"
import { Effect, Fiber, Option, Schema } from "effect"
import { Child, Client, Conditions, Controller, Crd, CustomResource, Informer, Kinds, Owner } from "effect-kube"
import { until } from "../../support/until.js"
import { merge, names } from "../../testing/contract/stage.js"

const { ConfigMap, Secret, StatefulSet, Job, ClusterRole } = Kinds

/** Installs the scenario's kind of owner, and gives ways to control, change and watch its objects. */
const shop = ({ namespace, person }) =>
  Effect.gen(function* () {
    const Shop = CustomResource.make({
      group: `${namespace}.example.com`,
      version: "v1",
      kind: "Shop",
      plural: "shops",
      spec: Schema.Struct({ items: Schema.optional(Schema.Array(Schema.String)), size: Schema.optional(Schema.Int) }),
      status: Schema.Struct({ conditions: CustomResource.Conditions }),
    })
    yield* Crd.install(Shop)
    const options = { name: namespace, for: Informer.make(Shop, { namespace }), condition: "Ready", gracePeriod: 0 }
    /** Waits until the condition has this reason for the latest generation, and gives it. */
    const shows = (reason, name = "a") =>
      until(
        `${name} shows ${reason}`,
        Effect.map(person.get(Shop, { name }), (shop) => {
          const condition = Conditions.get(shop, "Ready")
          return condition?.reason === reason && condition.observedGeneration === shop.metadata.generation && condition
        }),
      )
    return {
      Shop,
      shows,
      control: (more) => Effect.forkScoped(Controller.run({ ...options, ...more })),
      pass: (more) => Controller.once({ ...options, ...more }),
      open: (spec = {}, name = "a") => person.create(Shop, { metadata: { name }, spec }),
      edit: (spec, name = "a") => person.patch(Shop, { name }, merge({ spec })),
      /** The garbage collector's own ConfigMap is not the scenario's. */
      all: (resource, where = namespace) =>
        Effect.map(person.list(resource, { namespace: where }), ({ items }) => names(items).sort()),
    }
  })

const Items = Child.make("items", ConfigMap)
const setItems = (child) => (shop) =>
  Child.set(
    child,
    (shop.spec.items ?? []).map((name) => ({ metadata: { name }, data: { of: shop.metadata.name } })),
  )

const server = (spec) => ({
  metadata: { name: "server" },
  spec: {
    serviceName: "server",
    selector: { matchLabels: { app: "server" } },
    template: { metadata: { labels: { app: "server" } }, spec: { containers: [{ name: "main", image: "db:1" }] } },
    ...spec,
  },
})

const job = (name, image, restartPolicy = "Never") => ({
  metadata: { name },
  spec: { template: { spec: { restartPolicy, containers: [{ name: "main", image }] } } },
})

const otherNamespace = ({ namespace, person }) =>
  Effect.as(person.create(Kinds.Namespace, { metadata: { name: `${namespace}-far` } }), `${namespace}-far`)

const copyTo = (child, namespace) => (shop) =>
  Child.apply(child, { metadata: { name: "copy", namespace }, data: { of: shop.metadata.name } })

export const sets = {
  *"a set is applied, labelled, mended and pruned"(stage) {
    const { open, edit, control, shows, all } = yield* shop(stage)
    const { person, namespace, gone } = stage
    const owner = yield* open({ items: ["x", "y"] })
    yield* control({ children: [Items], reconcile: setItems(Items) })
    yield* shows("Reconciled")
    const x = yield* person.get(ConfigMap, { name: "x" })
    // These are stored in clusters, and must stay as they are.
    expect(x.metadata.labels).toEqual({
      "effect-kube/controller": namespace,
      "effect-kube/set": "items",
      "effect-kube/owner-uid": owner.metadata.uid,
    })
    expect(Owner.controllerOf(x).uid).toBe(owner.metadata.uid)

    yield* person.patch(ConfigMap, x, merge({ data: { of: "nobody" }, metadata: { labels: null } }))
    const mended = Effect.map(person.get(ConfigMap, x), (now) => now.data.of === "a" && now.metadata.labels)
    expect(yield* until("x is mended", mended)).toEqual(x.metadata.labels)
    yield* edit({ items: ["y", "z"] })
    yield* gone(ConfigMap, x)
    expect(yield* all(ConfigMap)).toEqual(["y", "z"])
    const [deletion] = stage.requests.filter(({ verb }) => verb === "delete")
    expect(deletion.body.preconditions.uid).toBe(x.metadata.uid)
  },

  *"an object with copied labels and owner is neither pruned nor listed"(stage) {
    const { open, edit, pass, all } = yield* shop(stage)
    yield* open({ items: ["x"] })
    yield* pass({ children: [Items], reconcile: setItems(Items) })
    const { labels, ownerReferences } = (yield* stage.person.get(ConfigMap, { name: "x" })).metadata
    yield* stage.person.create(ConfigMap, { metadata: { name: "copy", labels, ownerReferences } })
    yield* edit({ items: [] })
    const listed = []
    const list = Effect.map(Child.list(Items), (members) => listed.push(...names(members)))
    yield* pass({ children: [Items], reconcile: (shop) => Effect.zipRight(list, setItems(Items)(shop)) })
    expect([listed, yield* all(ConfigMap)]).toEqual([["x"], ["copy"]])
  },

  *"somebody's own object is refused, and then nothing is pruned, unless the set adopts"(stage) {
    const { open, edit, pass, all, shows } = yield* shop(stage)
    yield* stage.person.create(ConfigMap, { metadata: { name: "mine" }, data: { of: "me" } })
    yield* open({ items: ["old"] })
    yield* pass({ children: [Items], reconcile: setItems(Items) })
    yield* edit({ items: ["mine", "new"] })
    yield* pass({ children: [Items], reconcile: setItems(Items) })
    expect((yield* shows("InvalidInput")).message).toContain("which somebody else has made")
    expect(yield* all(ConfigMap)).toEqual(["mine", "new", "old"])
    expect((yield* stage.person.get(ConfigMap, { name: "mine" })).data.of).toBe("me")

    const Adopting = Child.make("items", ConfigMap, { adopt: true })
    yield* pass({ children: [Adopting], reconcile: setItems(Adopting) })
    expect(yield* all(ConfigMap)).toEqual(["mine", "new"])
  },

  *"children that were written with { owner } join in place, and keep their content"(stage) {
    const { open, pass } = yield* shop(stage)
    const [Server, Password] = [Child.make("server", StatefulSet), Child.make("password", Secret)]
    const password = (text) => ({ metadata: { name: "password" }, stringData: { password: text } })
    const stored = Effect.all([StatefulSet, Secret].map((kind) => stage.person.list(kind, stage))).pipe(
      Effect.map((lists) => lists.flatMap(({ items }) => items)),
    )
    yield* open()
    const byHand = (owner) =>
      Effect.flatMap(Client, (client) =>
        Effect.all([
          client.apply(StatefulSet, server(), { owner }),
          client.apply(Secret, password("first"), { owner }),
        ]),
      )
    yield* pass({ reconcile: byHand })
    const before = yield* stored
    const given = []
    const reconcile = () =>
      Effect.map(Effect.all([Child.apply(Server, server()), Child.once(Password, password("second"))]), ([, secret]) =>
        given.push(atob(secret.data.password)),
      )
    expect((yield* pass({ children: [Server, Password], reconcile })).failed).toEqual([])
    const after = yield* stored
    const essence = ({ metadata: { uid, generation, ownerReferences }, data }) => [
      uid,
      generation,
      ownerReferences,
      data,
    ]
    expect(after.map(essence)).toEqual(before.map(essence))
    expect(after.map(({ metadata }) => metadata.labels["effect-kube/set"])).toEqual(["server", "password"])
    expect(new Set(given)).toEqual(new Set(["first"]))
  },

  *"replicas that race agree on what is made once"(stage) {
    const { open, pass } = yield* shop(stage)
    const Password = Child.make("password", Secret)
    yield* open()
    const given = []
    const together = yield* Effect.makeLatch()
    let arrived = 0
    const replica = (text) => {
      const meet = Effect.suspend(() => (++arrived < 3 ? together.await : together.open))
      const once = Child.once(Password, { metadata: { name: "password" }, stringData: { text } })
      const reconcile = () => Effect.map(Effect.zipRight(meet, once), ({ data }) => given.push(data.text))
      return Effect.provide(pass({ children: [Password], reconcile, condition: undefined }), stage.kube())
    }
    const results = yield* Effect.all(["one", "two", "three"].map(replica), { concurrency: 3 })
    expect(results.flatMap(({ failed }) => failed)).toEqual([])
    expect(new Set(given)).toEqual(new Set([(yield* stage.person.get(Secret, { name: "password" })).data.text]))
  },

  *"a run waits until its child is ready, and says why"(stage) {
    const { open, control, shows, all } = yield* shop(stage)
    const Server = Child.make("server", StatefulSet)
    yield* open({ items: ["after"] })
    const reconcile = (shop) =>
      Effect.all([Child.apply(Server, server()), Effect.ignore(Child.ready(Server)), setItems(Items)(shop)])
    yield* control({ children: [Server, Items], reconcile })
    expect(yield* shows("GenerationNotObserved")).toMatchObject({
      status: "False",
      message: expect.stringContaining(`StatefulSet ${stage.namespace}/server`),
    })
    expect(yield* all(ConfigMap)).toEqual([])
    const status = { observedGeneration: 1, replicas: 1, readyReplicas: 1, availableReplicas: 1, updatedReplicas: 1 }
    yield* stage.person.patch(StatefulSet, { name: "server" }, merge({ status }), { subresource: "status" })
    expect((yield* shows("Reconciled")).status).toBe("True")
    expect(yield* all(ConfigMap)).toEqual(["after"])
  },

  *"a reference is read when it comes, changes and goes"(stage) {
    const { open, control } = yield* shop(stage)
    const { person } = stage
    yield* open()
    const seen = []
    const read = Effect.map(
      Controller.read(Secret, { name: "tls" }),
      Option.map(({ data }) => atob(data.key)),
    )
    yield* control({ reads: [Secret], reconcile: () => Effect.map(read, (key) => seen.push(Option.getOrNull(key))) })
    const saw = (key) =>
      until(
        `it has seen ${key}`,
        Effect.sync(() => seen.at(-1) === key),
      )
    yield* saw(null)
    yield* person.create(Secret, { metadata: { name: "tls" }, stringData: { key: "one" } })
    yield* saw("one")
    yield* person.patch(Secret, { name: "tls" }, merge({ stringData: { key: "two" } }))
    yield* saw("two")
    yield* person.delete(Secret, { name: "tls" })
    yield* saw(null)
    expect(stage.requests.filter(({ verb, resource }) => verb === "get" && resource.kind === "Secret")).toHaveLength(2)
  },
}

export const immutable = {
  *"a change to an immutable field is refused with its name"(stage) {
    const { open, pass, shows } = yield* shop(stage)
    const [Server, Backup] = [Child.make("server", StatefulSet), Child.make("backup", Job)]
    yield* open()
    const failure = (child, manifest) =>
      pass({ children: [child], reconcile: () => Child.apply(child, manifest) }).pipe(
        Effect.map(({ failed }) => failed[0]?.error.detail),
      )
    yield* failure(Server, server())
    expect(yield* failure(Server, server({ serviceName: "other", replicas: 2 }))).toMatch(/^spec\.serviceName is imm/)
    expect((yield* shows("Invalid")).message).toContain("recreate")
    yield* failure(Backup, job("backup", "dump:1"))
    expect(yield* failure(Backup, job("backup", "dump:2"))).toMatch(/^spec\.template\.spec\.containers\[0\]\.image is/)
  },

  *"with recreate the child is made again, but never deleted for a manifest that is invalid"(stage) {
    const { open, pass } = yield* shop(stage)
    const Backup = Child.make("backup", Job, { recreate: true })
    yield* open()
    const after = (manifest) =>
      Effect.all([
        Effect.map(
          pass({ children: [Backup], reconcile: () => Child.apply(Backup, manifest) }),
          (r) => r.failed.length,
        ),
        Effect.map(stage.person.get(Job, { name: "backup" }), ({ metadata }) => metadata.uid),
      ])
    const [, first] = yield* after(job("backup", "dump:1"))
    expect(yield* after(job("backup", "dump:2", "Always"))).toEqual([1, first])
    const [failures, second] = yield* after(job("backup", "dump:2"))
    expect([failures, second === first]).toEqual([0, false])
    expect(yield* after(job("backup", "dump:2"))).toEqual([0, second])
  },
}

export const remote = {
  *"remote children wake their owner, and go with it after its cleanup"(stage) {
    const { Shop, open, control, shows } = yield* shop(stage)
    const { person, gone, exists } = stage
    const far = yield* otherNamespace(stage)
    const [Copy, Role] = [
      Child.make("copy", ConfigMap, { remote: [far] }),
      Child.make("role", ClusterRole, { remote: true }),
    ]
    const owner = yield* open()
    const seenByCleanup = []
    yield* control({
      children: [Copy, Role],
      reconcile: (shop) => Effect.all([copyTo(Copy, far)(shop), Child.apply(Role, { metadata: { name: far } })]),
      cleanup: () => Effect.map(Child.list(Copy), (members) => seenByCleanup.push(...names(members))),
    })
    yield* shows("Reconciled")
    const copy = yield* person.get(ConfigMap, { name: "copy", namespace: far })
    expect(copy.metadata.ownerReferences).toBeUndefined()
    // This is stored in clusters, and must stay as it is.
    expect(copy.metadata.annotations).toEqual({
      "effect-kube/owner": `{"apiVersion":"${Shop.apiVersion}","kind":"Shop","namespace":"${stage.namespace}","name":"a"}`,
    })
    yield* person.delete(ConfigMap, copy)
    yield* until("the copy is back", exists(ConfigMap, { name: "copy", namespace: far }))
    yield* person.create(ConfigMap, {
      metadata: { ...copy.metadata, name: "lookalike", resourceVersion: "", managedFields: undefined },
    })

    yield* person.delete(Shop, owner)
    yield* gone(Shop, owner)
    const left = yield* person.list(ConfigMap, { namespace: far })
    expect([names(left.items), yield* exists(ClusterRole, { name: far }), seenByCleanup]).toEqual([
      ["lookalike"],
      false,
      ["copy"],
    ])
  },

  *"a remote child is never taken from its owner, remotely or from beside it"(stage) {
    const { Shop, open, control, shows } = yield* shop(stage)
    const { person, namespace } = stage
    const far = yield* otherNamespace(stage)
    const [Copy, Beside] = [
      Child.make("copy", ConfigMap, { remote: true, adopt: true }),
      Child.make("beside", ConfigMap),
    ]
    const first = yield* open()
    const reconcile = (shop) => copyTo(shop.metadata.namespace === far ? Beside : Copy, far)(shop)
    yield* control({ for: Shop, children: [Copy, Beside], reconcile, backoff: { max: 100 } })
    yield* shows("Reconciled")
    yield* open({}, "b")
    expect((yield* shows("InvalidInput", "b")).message).toContain(`which Shop ${namespace}/a controls`)
    const namesake = yield* person.create(Shop, { metadata: { name: "a", namespace: far }, spec: {} })
    const message = Effect.map(person.get(Shop, namesake), (shop) => Conditions.get(shop, "Ready")?.message)
    expect(yield* until("the namesake is refused", message)).toContain(`which Shop ${namespace}/a controls`)
    yield* person.delete(Shop, namesake)
    yield* stage.gone(Shop, namesake)

    yield* person.delete(Shop, first)
    yield* shows("Reconciled", "b")
    expect((yield* person.get(ConfigMap, { name: "copy", namespace: far })).data.of).toBe("b")
  },

  *"a deletion that orphans leaves remote children, without their labels"(stage) {
    const { Shop, open, control, shows } = yield* shop(stage)
    const far = yield* otherNamespace(stage)
    const Copy = Child.make("copy", ConfigMap, { remote: true })
    const owner = yield* open()
    // The key is busy until the garbage collector has taken its finalizer off again.
    const busy = yield* Effect.makeLatch(true)
    const entered = yield* Effect.makeLatch()
    const hold = (shop) => (shop.spec.size ? Effect.zipRight(entered.open, busy.await) : copyTo(Copy, far)(shop))
    yield* control({ children: [Copy], reconcile: hold })
    yield* shows("Reconciled")
    yield* busy.close
    yield* stage.person.patch(Shop, owner, merge({ spec: { size: 1 } }))
    yield* entered.await
    yield* stage.person.delete(Shop, owner, { propagation: "Orphan" })
    yield* until(
      "it is orphaned",
      Effect.map(stage.person.get(Shop, owner), (now) => now.metadata.finalizers.length === 1),
    )
    yield* busy.open
    yield* stage.gone(Shop, owner)
    const { metadata } = yield* stage.person.get(ConfigMap, { name: "copy", namespace: far })
    expect([metadata.labels ?? {}, metadata.annotations ?? {}]).toEqual([{}, {}])
  },

  *"and so does one that happened while the controller was down, as its other children show"(stage) {
    const { Shop, open, control, shows, all } = yield* shop(stage)
    const far = yield* otherNamespace(stage)
    const Copy = Child.make("copy", ConfigMap, { remote: true })
    const owner = yield* open({ items: ["x"] })
    const options = {
      children: [Copy, Items],
      reconcile: (shop) => Effect.all([copyTo(Copy, far)(shop), setItems(Items)(shop)]),
    }
    const running = yield* control(options)
    yield* shows("Reconciled")
    yield* Fiber.interrupt(running)
    yield* stage.person.delete(Shop, owner, { propagation: "Orphan" })
    yield* until(
      "it is orphaned",
      Effect.map(stage.person.get(Shop, owner), (now) => now.metadata.finalizers.length === 1),
    )
    yield* control(options)
    yield* stage.gone(Shop, owner)
    expect([yield* all(ConfigMap), yield* all(ConfigMap, far)]).toEqual([["x"], ["copy"]])
  },
}
