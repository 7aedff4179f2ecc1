import { expect } from "@effect/vitest"
import { Effect, Schema } from "effect"
import { Client, Controller, Crd, CustomResource, EventRecorder, Informer, Kinds } from "effect-kube"
import { until } from "../support/until.js"
import { recordingLogger } from "../webhook/stage.js"

const vaultOf = (token) =>
  CustomResource.make({
    group: "redacted.example.com",
    version: "v1",
    kind: "Vault",
    plural: "vaults",
    spec: Schema.Struct({ token }),
  })

/** Stores a token that a later, stricter Schema refuses, and looks for it in the error, the log and the Event. */
export const keepsARefusedTokenToItself = Effect.gen(function* () {
  const client = yield* Client
  const [Before, After] = [Schema.String, Schema.Redacted(Schema.String.pipe(Schema.minLength(40)))].map(vaultOf)
  yield* Crd.install(Before)
  const vault = yield* client.create(Before, { metadata: { name: "a" }, spec: { token: "ghp_Zq7Xw9" } })
  const { log, layer } = recordingLogger()
  yield* Controller.run({ name: "vaults", for: Informer.make(After), reconcile: () => Effect.void }).pipe(
    Effect.provide(EventRecorder.layer({ reporter: "vaults" })),
    Effect.provide(layer),
    Effect.forkScoped,
  )
  const events = client.list(Kinds.Event, { fields: "reportingController=vaults" })
  const event = yield* until(
    "an Event is recorded",
    Effect.map(events, ({ items }) => items[0]),
  )
  const error = yield* Effect.flip(client.get(After, vault))
  for (const text of [JSON.stringify(event), log.join("\n"), error.message + JSON.stringify(error)]) {
    expect(text).toMatch(/spec\.token: Expected .*at least 40/)
    expect(text).not.toContain("ghp_")
  }
}).pipe(Effect.scoped)
