// The heap that a controller needs for Secrets of which it reads one. Prints the Samples of each case.
import { randomBytes } from "node:crypto"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { Client, Controller, Informer, Kinds, Kube, Resource } from "effect-kube"
import { TestCluster } from "effect-kube/testing"
import type { Sample } from "../job.js"
import { heldBytes } from "./gc.js"
import { job } from "./rounds.js"

const { ConfigMap, Secret } = Kinds

/** A certificate and its key, with the copy that `kubectl apply` keeps in an annotation. */
const secretOf = (index: number): Kinds.Secret => {
  const data = { "tls.crt": randomBytes(1200).toString("base64"), "tls.key": randomBytes(240).toString("base64") }
  const annotations = { "kubectl.kubernetes.io/last-applied-configuration": JSON.stringify({ data }) }
  return { metadata: { name: `tls-${index}`, annotations }, data }
}

const reading = Effect.gen(function* () {
  const read = yield* Effect.makeLatch()
  const reconcile = () => Effect.zipRight(Effect.flatten(Controller.read(Secret, { name: "tls-0" })), read.open)
  yield* Effect.forkScoped(Controller.run({ name: "bench", for: ConfigMap, reads: [Secret], reconcile }))
  yield* read.await
})

const CASES = {
  baseline: Effect.asVoid(Informer.make(Secret)),
  metadata: Effect.asVoid(Informer.make(Resource.metadataOnly(Secret))),
  reads: reading,
}

await Effect.gen(function* () {
  const client = yield* Client
  yield* client.create(ConfigMap, { metadata: { name: "owner" } })
  for (let index = 0; index < job.objects; index++) yield* client.create(Secret, secretOf(index))
  for (let round = 0; round <= job.rounds; round++) {
    for (const [id, start] of Object.entries(CASES).filter(([id]) => job.only.includes(id))) {
      const empty = yield* Effect.promise(heldBytes)
      const held = yield* Effect.scoped(Effect.zipRight(start, Effect.promise(heldBytes)))
      const sample: Sample = { rest: (held - empty) / job.objects }
      // The first round also loads code.
      if (round > 0) console.log(JSON.stringify({ id, sample }))
    }
  }
}).pipe(Effect.provide(Layer.provide(Kube.layer(), TestCluster.layer())), Effect.runPromise)
