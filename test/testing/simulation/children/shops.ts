import { Effect, Either, Option, Schema } from "effect"
import { Child, Client, Controller, Crd, CustomResource, Kinds } from "effect-kube"

/** The scenario's operator, and what it should make of a shop. */

const { ConfigMap, Deployment, Secret, Service } = Kinds

export const Shop = CustomResource.make({
  group: "example.com",
  version: "v1",
  kind: "Shop",
  plural: "shops",
  spec: Schema.Struct({
    items: Schema.Array(Schema.String),
    /** In the Deployment's selector, which is immutable. */
    flavour: Schema.String,
    /** The name of a ConfigMap in another namespace, which the other shop may want too. */
    advert: Schema.optional(Schema.String),
  }),
  status: Schema.Struct({ conditions: CustomResource.Conditions }),
})

const DEFINITION = Either.getOrThrow(Crd.manifest(Shop))
export const install = Effect.flatMap(Client, (client) => client.create(Kinds.CustomResourceDefinition, DEFINITION))

export const [SHOPS, THEMES, SECRETS, SERVERS] = ["shops.example.com", "services", "secrets", "deployments.apps"]
export const RESOURCES = { configmaps: ConfigMap, [SECRETS]: Secret, [SERVERS]: Deployment }
export const [OWNER, SET] = ["effect-kube/owner-uid", "effect-kube/set"]
export const FAR = "far"
/** A Deployment of this flavour never becomes ready. */
export const BROKEN = "broken"

export const keyOf = ({ metadata }) => `${metadata.namespace}/${metadata.name}`
export const flavourOf = (server) => server.spec?.selector.matchLabels.flavour

/** The manifests of each set, in the order in which a run comes to them. */
export const planFor = ({ metadata: { name, namespace, uid, labels }, spec }, theme) => {
  const map = (name, data, where = namespace) => ({ metadata: { name, namespace: where }, data })
  const { active, colour } = theme?.metadata.labels ?? {}
  const selected = { flavour: spec.flavour }
  const template = { metadata: { labels: selected }, spec: { containers: [{ name: "main", image: "shop" }] } }
  return {
    password: [{ metadata: { name, namespace } }],
    items: [...spec.items, ...(labels?.sale ? ["sale"] : [])].map((item) => map(`${name}-${item}`, { item })),
    banner: active === "true" ? [map(`${name}-banner`, { colour })] : [],
    advert: spec.advert ? [map(spec.advert, { of: uid }, FAR)] : [],
    server: [{ metadata: { name, namespace }, spec: { selector: { matchLabels: selected }, template } }],
  }
}

export const resourceOfSet = (set) => ({ password: SECRETS, server: SERVERS })[set] ?? "configmaps"

/** The options of the controller. `referee` hears what its handlers are given. */
export const controllerFor = ({ everywhere, cleanup, ownWrites, concurrency }, referee) => {
  const Password = Child.make("password", Secret)
  const Items = Child.make("items", ConfigMap)
  const Banner = Child.make("banner", ConfigMap)
  const Advert = Child.make("advert", ConfigMap, { remote: everywhere || [FAR] })
  const Server = Child.make("server", Deployment, { recreate: true })
  let serial = 0

  const reconcile = (shop) =>
    Effect.gen(function* () {
      const run = yield* referee.begin(shop)
      const theme = yield* Controller.read(Service, { name: "theme", namespace: "default" })
      const plan = planFor(shop, Option.getOrUndefined(theme))
      run.plan = plan
      const stringData = { password: `password number ${++serial}` }
      yield* referee.isGiven(yield* Child.once(Password, { ...plan.password[0], stringData }))
      for (const set of [Items, Banner, Advert]) yield* Child.set(set, plan[set.name])
      yield* Child.apply(Server, plan.server[0])
      yield* Child.ready(Server)
    })
  return {
    name: "shop",
    children: [Password, Items, Banner, Advert, Server],
    reads: [Service],
    condition: "Ready",
    ownWrites,
    concurrency,
    backoff: { initial: "1 second", max: "4 seconds" },
    gracePeriod: "1 second",
    reconcile,
    ...(cleanup && { cleanup: () => Effect.sleep(200) }),
  }
}
