import { Effect, Random, Record, Stream } from "effect"
import { Client, Kinds } from "effect-kube"
import { Fault } from "effect-kube/testing"
import { OBSERVER } from "../../../../src/testing/simulation/wire.js"
import { CurrentWorld, currentActor } from "../../../../src/testing/simulation/world.js"
import { oneOf, percent } from "../chance.js"
import { stored } from "./outcome.js"
import { PROXY } from "./referee.js"
import { BROKEN, FAR, flavourOf, keyOf, OWNER, RESOURCES, SERVERS, SET, SHOPS, Shop, THEMES } from "./shops.js"

/** The other parties. Their steps take no time and meet no fault, so the referee knows at once whose an object is. */

const { ConfigMap, Service } = Kinds
export const HOLD = "example.com/hold"
const TENANT = { apiVersion: "example.com/v1", kind: "Tenant", name: "t", uid: "a-tenant", controller: true }

const withClient = (use) => Effect.flatMap(Client, use)
const merge = (resource, ref, body) => withClient((client) => client.patch(resource, ref, { type: "merge", body }))
const remove = (resource, ref, options) => withClient((client) => client.delete(resource, ref, options))
const create = (resource, manifest) => withClient((client) => client.create(resource, manifest))
const childrenIn = (world) =>
  Object.entries(RESOURCES).flatMap(([name, resource]) => stored(world, name).map((child) => ({ resource, child })))

const items = oneOf([], ["x"], ["y"], ["x", "y"])
const advert = (name) => oneOf(name, "shared", "shared", null)
const flavour = oneOf("mild", "mild", "hot", "hot", BROKEN)

export const openShop = (metadata) =>
  Effect.flatMap(Effect.all({ items, flavour, advert: advert(metadata.name) }), (spec) =>
    create(Shop, { metadata, spec: { ...spec, advert: spec.advert ?? undefined } }),
  )

export const designer = Effect.gen(function* () {
  const labels = { active: yield* oneOf("true", "false"), colour: yield* oneOf("red", "blue") }
  if (stored(yield* CurrentWorld, THEMES).length === 0)
    return yield* create(Service, { metadata: { name: "theme", labels }, spec: { ports: [{ port: 80 }] } })
  yield* (yield* percent(20))
    ? remove(Service, { name: "theme" })
    : merge(Service, { name: "theme" }, { metadata: { labels } })
})

export const rivalsFor = (shops, referee) => {
  const onShop = (step) =>
    Effect.flatMap(oneOf(...shops), (ref) => Effect.catchTag(step(ref), "NotFound", () => openShop(ref)))
  const onChild = (step, fits = () => true) =>
    Effect.gen(function* () {
      const all = childrenIn(yield* CurrentWorld)
      const one = yield* oneOf(...all.filter(({ child }) => !referee.foreign.has(child.metadata.uid) && fits(child)))
      if (one) yield* step(one.resource, one.child)
    })
  const isMap = ({ kind }) => kind === "ConfigMap"
  const createForeign = (metadata) =>
    Effect.map(create(ConfigMap, { metadata }), (made) => referee.foreign.add(made.metadata.uid))
  const edit = (draw) => onShop((ref) => Effect.flatMap(Effect.all(draw(ref)), (spec) => merge(Shop, ref, { spec })))

  const steps = {
    stocker: edit(() => ({ items })),
    advertiser: edit(({ name }) => ({ advert: advert(name) })),
    cook: edit(() => ({ flavour })),
    seller: onShop((ref) =>
      Effect.flatMap(oneOf("on", null), (sale) => merge(Shop, ref, { metadata: { labels: { sale } } })),
    ),
    closer: onShop((ref) =>
      Effect.flatMap(oneOf("Background", "Foreground", "Orphan"), (propagation) => remove(Shop, ref, { propagation })),
    ),
    designer,
    vandal: onChild(remove),
    /** Copies a child's marks to an object of its own, as the endpoints controller copies a Service's labels. */
    copier: onChild(
      (_, { metadata: { name, namespace, labels, annotations, ownerReferences } }) =>
        createForeign({ name: `${name}-copy`, namespace, labels, annotations, ownerReferences }),
      isMap,
    ),
    /** Takes a name that a shop may want, with or without the labels of its children. */
    squatter: onShop((ref) =>
      Effect.gen(function* () {
        const { uid } = (yield* withClient((client) => client.get(Shop, ref))).metadata
        const labels = yield* oneOf({}, { "effect-kube/controller": "shop", [SET]: "items", [OWNER]: uid })
        const near = (item) => ({ name: `${ref.name}-${item}`, namespace: ref.namespace })
        yield* createForeign({ ...(yield* oneOf(near("x"), near("y"), { name: "shared", namespace: FAR })), labels })
      }),
    ),
    /** Puts an object of its own in a child's place. */
    replacer: onChild((resource, child) => {
      const { name, namespace, labels } = child.metadata
      return Effect.zipRight(remove(resource, child), createForeign({ name, namespace, labels }))
    }, isMap),
    relabeller: onChild((resource, child) =>
      Effect.gen(function* () {
        const other = yield* oneOf(...stored(yield* CurrentWorld, SHOPS))
        const set = yield* oneOf("items", "banner")
        const labels = yield* oneOf(null, { [SET]: set }, { [OWNER]: other?.metadata.uid ?? "nobody" })
        const { metadata } = yield* merge(resource, child, { metadata: { labels } })
        if (metadata.resourceVersion !== child.metadata.resourceVersion) referee.relabelled.add(metadata.uid)
      }),
    ),
    /** Gives a child to another controller. */
    thief: onChild((resource, child) =>
      Effect.map(merge(resource, child, { metadata: { ownerReferences: [TENANT] } }), ({ metadata }) =>
        referee.foreign.add(metadata.uid),
      ),
    ),
    /** Makes a child linger when it is deleted, or lets it go. */
    holder: onChild((resource, child) =>
      merge(resource, child, { metadata: { finalizers: child.metadata.finalizers?.length ? null : [HOLD] } }),
    ),
  }
  return Record.map(steps, (step, name) =>
    Effect.locally(Effect.zipRight(Effect.log(`as the ${name}`), step), currentActor, OBSERVER),
  )
}

/** For a while, one process gets no events of one resource, or its writes wait on their way. */
export const laggerOf = (actors) =>
  Effect.gen(function* () {
    const { wire, journal, loop, duration } = yield* CurrentWorld
    const client = yield* oneOf(...actors)
    const resource = yield* oneOf(Shop, Shop, Service, ...Object.values(RESOURCES))
    const [fault, verb] = yield* oneOf(
      [Fault.stall(), "watch"],
      [Fault.stall(), "watch"],
      [Fault.holdRequest(), "write"],
    )
    const millis = Math.min(yield* Random.nextIntBetween(200, 8000), Math.max(0, duration + 4000 - loop.elapsed))
    if (client === undefined) return
    journal.note(client, `lags by ${millis} ms in each ${verb} of ${resource.plural}`)
    const injection = wire.inject(fault, { client, resource, verb, times: Number.POSITIVE_INFINITY })
    loop.after(millis, () => wire.release(injection))
  })

/** A proxy that gives up on the write of a ConfigMap, which reaches the server later all the same. */
export const slowProxy = {
  name: "slow-proxy",
  aroundRequest: (request, next) =>
    Effect.gen(function* () {
      const { wire, loop, duration } = yield* CurrentWorld
      if (request.verb !== "patch" || request.resource.kind !== "ConfigMap") return yield* next(request)
      if (loop.elapsed > duration || !(yield* percent(request.namespace === FAR ? 40 : 5))) return yield* next(request)
      const late = Effect.delay(
        Effect.ignore(Effect.flatMap(next(request), ({ body }) => Stream.runDrain(body))),
        yield* Random.nextIntBetween(100, 4000),
      )
      yield* Effect.forkDaemon(Effect.interruptible(Effect.locally(Effect.scoped(late), currentActor, PROXY)))
      const { name, resource } = request
      wire.inject(Fault.fail(504), { client: yield* currentActor, verb: "patch", resource, name })
      return yield* next(request)
    }),
}

/** Reports on each Deployment a moment after it has changed, as its controller would. */
export const rollOut = Effect.map(CurrentWorld, ({ wire, loop, dice }) =>
  wire.listeners.push(({ resource, key }) => {
    if (resource !== SERVERS) return
    loop.after(dice.between(10, 1500), () => {
      const { storage } = wire.server
      const { served, object } = storage.get(SERVERS, key) ?? {}
      const observedGeneration = object?.metadata.generation
      if (!object || flavourOf(object) === BROKEN || object.status?.observedGeneration === observedGeneration) return
      const status = { observedGeneration, replicas: 1, updatedReplicas: 1, availableReplicas: 1 }
      storage.put(served, { ...object, status })
    })
  }),
)

/** Once the rivals have stopped, ends what would keep a shop from its children for ever. */
export const makePeace = (referee) =>
  Effect.gen(function* () {
    const world = yield* CurrentWorld
    yield* Effect.sleep(world.duration + 5000)
    for (const { resource, child } of childrenIn(world)) {
      const { uid, name, finalizers } = child.metadata
      if (finalizers?.includes(HOLD)) yield* Effect.ignore(merge(resource, child, { metadata: { finalizers: null } }))
      if (referee.foreign.has(uid) && !name.endsWith("-copy")) yield* Effect.ignore(remove(resource, child))
    }
    const [first, second] = stored(world, SHOPS).filter(({ spec }) => spec.advert === "shared")
    if (second === undefined) return
    const loser = yield* oneOf(first, second)
    yield* Effect.log(`${keyOf(loser)} gives way`)
    yield* Effect.ignore(merge(Shop, loser, { spec: { advert: null } }))
  })
