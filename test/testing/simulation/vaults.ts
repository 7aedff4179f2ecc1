import { Effect, Either, Fiber, Random, Schema } from "effect"
import { Client, Controller, Crd, CustomResource, EventRecorder, Informer, Kinds, Resource } from "effect-kube"
import { CurrentWorld } from "../../../src/testing/simulation/world.js"
import { oneOf, weighted } from "./chance.js"

/** Objects that are replaced while somebody is about to write them, and whose controller handles credentials badly. */

const ID = { group: "example.com", version: "v1", kind: "Vault", plural: "vaults" }
const PlainVault = Resource.make(ID)
const schemas = (token) => ({
  spec: Schema.Struct({ token, user: Schema.String }),
  status: Schema.Struct({ seen: Schema.optional(Schema.Int) }),
})
const Vault = CustomResource.make({ ...ID, ...schemas(Schema.Redacted(Schema.String.pipe(Schema.maxLength(16)))) })
/** It is older than the Schema, and admits any token. */
const DEFINITION = Either.getOrThrow(Crd.manifest(CustomResource.make({ ...ID, ...schemas(Schema.String) })))

const [GOOD_TOKEN, BAD_TOKEN] = ["tok_5Zq81xWv", "tok_9Jm27cYt_is_too_long"]
export const TOKENS = [GOOD_TOKEN, BAD_TOKEN]

const metadata = { name: "vault" }
const merge = (body) => ({ type: "merge", body })
const STATUS = { subresource: "status" }
const pause = Effect.flatMap(Random.nextIntBetween(0, 600), Effect.sleep)

const drawSpec = Effect.all({
  token: weighted([GOOD_TOKEN, 4], [BAD_TOKEN, 1]),
  user: weighted([btoa("user-Lp04hQx"), 2], ["user-Rk63 is not base64!", 1]),
})

/** Each way to write a vault. `ref` is a bare name or an object that was read. */
const WRITES = [
  (client, ref, seen) => client.apply(Vault, { metadata: identityIn(ref), status: { seen } }, STATUS),
  (client, ref, seen) => client.patch(Vault, ref, merge({ status: { seen } }), STATUS),
  (client, ref, seen) =>
    client.patch(Vault, ref, { type: "json", body: [{ op: "add", path: "/status", value: { seen } }] }, STATUS),
  (client, ref, seen) => client.apply(Vault, { metadata: { ...identityIn(ref), labels: { seen: String(seen) } } }),
  (client, ref, seen) => client.patch(Vault, ref, merge({ metadata: { annotations: { seen: String(seen) } } })),
  (client, ref) => client.delete(Vault, ref),
]

const identityIn = (ref) => ({ ...metadata, ...(ref.metadata && { uid: ref.metadata.uid }) })

const writeLater = (ref, seen) =>
  Effect.gen(function* () {
    yield* pause
    yield* (yield* oneOf(...WRITES))(yield* Client, ref, seen)
  })

export const installVault = Effect.gen(function* () {
  const client = yield* Client
  yield* client.create(Kinds.CustomResourceDefinition, DEFINITION)
  yield* client.create(Kinds.Secret, { metadata, stringData: { password: "pw-Hd52nVb7e" } })
  yield* client.create(PlainVault, { metadata, spec: yield* drawSpec })
})

const reconcile = (vault) =>
  Effect.gen(function* () {
    const client = yield* Client
    const recorder = yield* EventRecorder
    yield* writeLater(yield* oneOf(metadata, vault), vault.metadata.generation)
    yield* Effect.tapError(client.patch(Kinds.Secret, metadata, merge({ data: { user: vault.spec.user } })), (error) =>
      recorder.record(vault, { type: "Warning", reason: "Refused", action: "Store", note: error.message }),
    )
  })

/** It ends with the faults, since what it writes is left to chance and would never come to rest. */
export const keeper = ({ ownWrites, informers }) =>
  Effect.flatMap(CurrentWorld, ({ loop, duration }) =>
    Controller.run({
      name: "keeper",
      for: Informer.make(Vault, informers),
      reconcile,
      backoff: { initial: "200 millis" },
      ownWrites,
    }).pipe(
      Effect.provide(EventRecorder.layer({ reporter: "keeper" })),
      Effect.timeoutOption(Math.max(0, duration - loop.elapsed)),
    ),
  )

const replace = Effect.gen(function* () {
  const client = yield* Client
  yield* Effect.ignore(client.delete(PlainVault, metadata))
  yield* client.create(PlainVault, { metadata, spec: yield* drawSpec })
})

export const vaultRivals = {
  locksmith: replace,
  /** Writes a vault that it has read, which is often replaced meanwhile. */
  inspector: Effect.gen(function* () {
    const vault = yield* (yield* Client).get(Vault, metadata)
    const replacing = yield* Effect.fork(Effect.zipRight(pause, Effect.ignore(replace)))
    yield* Effect.onExit(writeLater(vault, 0), () => Fiber.join(replacing))
  }),
}
