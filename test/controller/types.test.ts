import { expect, it } from "@effect/vitest"
import { check } from "../docs/check.js"
import { SPELLING } from "../edition/effect3/expected.js"

const { service, contextOf, errorOf } = SPELLING
const program = `
import { Context, Effect, Layer, Stream } from "effect"
import { Client, Controller, Filter, Informer, Kinds, Kube } from "effect-kube"
import { TestCluster } from "effect-kube/testing"

class Maps extends Informer.Tag<Maps>()("Maps", Kinds.ConfigMap) {}
class Pods extends Informer.Tag<Pods>()("Pods", Kinds.Pod) {}
class Jobs extends Informer.Tag<Jobs>()("Jobs", Kinds.Job) {}
class Secrets extends Informer.Tag<Secrets>()("Secrets", Kinds.Secret) {}
${service("Dns", 'Effect.Effect<void, "no DNS">')}
${service("Hooks", 'Stream.Stream<string, "no hooks">')}
${service("Names", "Array<string>")}

const full = Controller.run({
  name: "typed",
  for: Maps,
  filter: Filter.fieldChanged((map) => map.data),
  owns: [Pods, Controller.owned(Jobs, { filter: Filter.fieldChanged((job) => job.status?.succeeded) })],
  watches: [Controller.watch(Secrets, (secret) => Effect.map(Names, (names) => [secret.metadata.name, ...names]))],
  triggers: [Stream.unwrap(Hooks), Stream.tick("1 hour")],
  reconcile: (map) => Effect.andThen(Effect.flatten(Dns), Effect.addFinalizer(() => Effect.log(map.data))),
  cleanup: () => Effect.fail("no cleanup" as const),
  onError: (error) => (error === "no DNS" || error === "no cleanup" || error._tag === "Invalid" ? "terminal" : "retry"),
})
type Same<A, B> = [A, B] extends [B, A] ? true : false
const needs: Same<${contextOf}<typeof full>, Client | Maps | Pods | Jobs | Secrets | Dns | Hooks | Names> = true
const fails: Same<${errorOf}<typeof full>, Controller.Failure | "no DNS" | "no cleanup" | "no hooks"> = true

// Informers that can fail. Each source names its own error and requirement.
declare const pods: <Name>() => Effect.Effect<Informer.Informer<Kinds.Pod>, Name, Name>
declare const ticks: Stream.Stream<void, "trigger", "trigger">
const fallible = {
  name: "fallible",
  for: pods<"for">(),
  owns: [pods<"child">()],
  watches: [Controller.watch(pods<"watch">(), () => [])],
  triggers: [ticks],
  reconcile: () => pods<"reconcile">(),
}
const [forEver, once] = [Controller.run(fallible), Controller.once(fallible)]
type Sources = "for" | "child" | "watch" | "trigger" | "reconcile"
type Whole<T> = T extends Effect.Effect<unknown, infer E, infer R>
  ? Same<[Extract<E, string>, R], [Sources, Sources | Client]>
  : false
const whole: [Whole<typeof forEver>, Whole<typeof once>] = [true, true]

const small = Controller.run({ name: "small", for: Maps, owns: [Pods], reconcile: () => Effect.void })
const kube = Layer.provide(Kube.layer(), TestCluster.layer())
Effect.runFork(small.pipe(Effect.provide([Maps.layer, Pods.layer]), Effect.provide(kube)))
Effect.runFork(small.pipe(Effect.provide(Maps.layer), Effect.provide(kube)))
`

it("errors and requirements are in the types, and a missing informer layer does not compile", {
  timeout: 300_000,
}, () => {
  const code = program.split("\n")
  const problems = check([{ file: "typed", blocks: [{ language: "ts", line: 1, code }] }])
  expect(problems).toEqual([
    expect.stringMatching(new RegExp(`^typed:${code.length - 1}: .*'Pods' is not assignable`, "s")),
  ])
})

const withChildren = `
import { Effect, Layer, Option } from "effect"
import { Child, type Client, type ConditionMerge, Controller, type Informer, Kinds, Kube } from "effect-kube"
import { TestCluster } from "effect-kube/testing"

const [Password, Server] = [Child.make("password", Kinds.Secret), Child.make("server", Kinds.Deployment)]
const reconcile = (map: Kinds.ConfigMap) =>
  Effect.gen(function* () {
    const tls: Option.Option<Kinds.Secret> = yield* Controller.read(Kinds.Secret, { name: "tls" })
    const password: Kinds.Secret = yield* Child.once(Password, { metadata: { name: "a" }, data: map.data })
    const replicas: number | undefined = (yield* Child.apply(Server, { spec: { replicas: 1 } })).spec?.replicas
    yield* Child.ready(Server)
  })
const whole = Controller.run({
  name: "whole",
  for: Kinds.ConfigMap,
  children: [Password, Server],
  reads: [Kinds.Secret],
  condition: "Ready",
  reconcile,
  cleanup: (map) => Effect.log(map.immutable, map.metadata.uid.length),
})
type Same<A, B> = [A, B] extends [B, A] ? true : false
const needs: Same<${contextOf}<typeof whole>, Client | ConditionMerge | Informer.Requirements> = true
const fails: Same<${errorOf}<typeof whole>, Controller.Failure> = true

const kube = Layer.provide(Kube.layer(), TestCluster.layer())
Effect.runFork(Effect.provide(whole, kube))
Child.apply(Server, { spec: { replicas: "one" } })
Effect.runFork(Effect.provide(Controller.run({ name: "a", for: Kinds.ConfigMap, children: [Password], reconcile }), kube))
`

it("a child that is not listed does not compile, and nor does a manifest of another shape", {
  timeout: 300_000,
}, () => {
  const code = withChildren.split("\n")
  expect(check([{ file: "typed", blocks: [{ language: "ts", line: 1, code }] }])).toEqual([
    expect.stringMatching(new RegExp(`^typed:${code.length - 2}: .*'string' is not assignable`, "s")),
    expect.stringMatching(new RegExp(`^typed:${code.length - 1}: .*Listed<"server">`, "s")),
  ])
})
