import { Effect, Either } from "effect"
import { Child, Controller, Deploy, Informer, Kinds } from "effect-kube"
import { expect, it } from "vitest"
import { rulesOf } from "./rules.js"

const { ClusterRole, ConfigMap, Deployment, Namespace, Node, Pod, Secret, Service } = Kinds
const controllerOf = (options) => Controller.run({ name: "shop", for: Pod, reconcile: () => Effect.void, ...options })
const rulesFor = (options, namespaces) =>
  rulesOf({ permissions: { controllers: [controllerOf(options)], namespaces } }).sort()

const MEMBER = "list,watch,create,patch,delete"
const inShop = Informer.make(Pod, { namespace: "shop" })
const Settings = Child.make("settings", ConfigMap)
class Pods extends Informer.Tag()("Pods", Pod, { namespaces: ["a", "b"] }) {}
class Services extends Informer.Tag()("Services", Service) {}

it.each([
  ["a resource is only watched", {}, ["* pods list,watch"]],
  ["a cleanup takes a finalizer", { cleanup: () => Effect.void }, ["* pods get,list,watch,patch"]],
  ["a condition takes the status", { condition: "Ready" }, ["* pods get,list,watch", "* pods/status patch"]],
  [
    "children and reads are where their owners are",
    { for: inShop, children: [Settings], reads: [Secret] },
    [`shop configmaps ${MEMBER}`, "shop pods list,watch", "shop pods/finalizers update", "shop secrets get,list,watch"],
  ],
  ["a tag names its namespaces", { for: Pods }, ["a pods list,watch", "b pods list,watch"]],
  [
    "namespaces that are chosen by label may be any, and are watched",
    { for: Informer.make(Pod, { namespaces: { labels: "team=shop" } }) },
    ["* namespaces list,watch", "* pods list,watch"],
  ],
  [
    "a list of remote namespaces takes only those, a finalizer, and no owner reference",
    { for: inShop, children: [Child.make("copies", Secret, { remote: ["a", "b"] })] },
    [`a secrets ${MEMBER}`, `b secrets ${MEMBER}`, "shop pods get,list,watch,patch"],
  ],
  [
    "other remote children may be anywhere",
    { for: inShop, children: [Secret, ClusterRole].map((kind) => Child.make(kind.plural, kind, { remote: true })) },
    [`* clusterroles ${MEMBER}`, `* secrets ${MEMBER}`, "shop pods get,list,watch,patch"],
  ],
  [
    "a read may name its namespaces, or have none",
    { for: inShop, reads: [{ resource: Secret, namespaces: ["vault"] }, Namespace] },
    ["* namespaces get,list,watch", "shop pods list,watch", "vault secrets get,list,watch"],
  ],
  [
    "`owns` and `watches` are only watched, each where its informer says",
    {
      owns: [Services, Controller.owned(Informer.make(Deployment, { namespace: "a" }), { priority: 1 })],
      watches: [Controller.watch(Informer.make(Secret, { namespace: "b" }), () => [])],
    },
    ["* pods list,watch", "* services list,watch", "a deployments list,watch", "b secrets list,watch"],
  ],
])("%s", (_, options, rules) => {
  expect(rulesFor(options)).toEqual(rules)
})

it("`namespaces` hold for an informer that names none until it runs, and for its children", () => {
  const options = { for: Informer.make(Pod, { namespace: undefined }), children: [Settings] }
  expect(rulesFor(options, "own")).toEqual(
    [`configmaps ${MEMBER}`, "pods list,watch", "pods/finalizers update"].map((rule) => `shop-system ${rule}`),
  )
  expect(rulesFor({ for: inShop }, ["other"])).toEqual(["shop pods list,watch"])
})

it("the children of a cluster-scoped owner may be anywhere, whatever `namespaces` say", () => {
  expect(rulesFor({ for: Node, children: [Settings] }, "own")).toEqual([
    `* configmaps ${MEMBER}`,
    "* nodes list,watch",
    "* nodes/finalizers update",
  ])
})

it("a single pass and plain options need the same as a controller that runs", () => {
  const options = { name: "shop", for: Pod, children: [Settings], condition: "Ready", reconcile: () => Effect.void }
  for (const controller of [Controller.once(options), options])
    expect(rulesOf({ permissions: { controllers: [controller] } }).sort()).toEqual(rulesFor(options))
})

it.each([
  ["a `for` that does not say its resource", [controllerOf({ for: Effect.map(inShop, (pods) => pods) })], undefined],
  ["a controller after a `pipe`", [controllerOf({}).pipe(Effect.asVoid)], undefined],
  ["Roles for a controller that watches every namespace", [controllerOf({})], ["shop"]],
])("%s is refused", (_, controllers, namespaces) => {
  const result = Deploy.manifests({ name: "shop", image: "shop:1", permissions: { controllers, namespaces } })
  expect(Either.getOrThrow(Either.flip(result))).toMatchObject({
    _tag: "InvalidInput",
    field: expect.stringContaining(namespaces ? "permissions.namespaces" : "permissions.controllers"),
  })
})
