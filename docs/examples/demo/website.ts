import * as Effect from "effect/Effect"
import { Client, Kinds } from "effect-kube"
import { operator } from "../website/operator.js"
import { Website } from "../website/Website.js"
import { eventually, heading, say, seen } from "./stage.js"

/** Plays the user of the Website operator. */
export const website = (namespace: string) =>
  Effect.gen(function* () {
    yield* heading("Controller: the Website operator")
    const client = yield* Client
    const blog = { namespace, name: "blog" }
    yield* Effect.forkScoped(operator(namespace))

    const step = <E>(what: string, act: Effect.Effect<unknown, E>, done: Effect.Effect<string, unknown>) =>
      Effect.gen(function* () {
        seen.reconciles = 0
        yield* act
        const result = yield* Effect.zipRight(
          eventually(Effect.succeed(seen), ({ reconciles }) => reconciles > 0),
          eventually(done, Boolean),
        )
        // Long enough for a spare reconcile to show, if there were one.
        yield* Effect.sleep("300 millis")
        yield* say(`${what}: ${result}. Reconciles: ${seen.reconciles}.`)
      })
    const state = Effect.gen(function* () {
      const [ready] = (yield* client.get(Website, blog)).status?.conditions ?? []
      const { spec } = yield* client.get(Kinds.Deployment, blog)
      return `its Deployment wants ${spec?.replicas}, and Ready is ${ready?.status} (${ready?.reason})`
    })
    const gone = client.get(Website, blog).pipe(
      Effect.flip,
      Effect.map((error) => `cleanup ran, and a read gives ${error._tag}`),
    )
    const scale = client.patch(Website, blog, { type: "merge", body: { spec: { replicas: 3 } } })

    yield* step("Created a Website", client.create(Website, { metadata: blog, spec: { image: "nginx" } }), state)
    yield* step("Scaled it to 3", scale, state)
    yield* step("Deleted its Deployment", client.delete(Kinds.Deployment, blog), state)
    yield* step("Deleted the Website", client.delete(Website, blog), gone)
  }).pipe(Effect.scoped)
