// Creates the Namespace "shop" in your current context, and deletes it again with all that it holds.
// Run with: npx tsx docs/examples/deploy/main.ts
import { Console, Effect, Layer } from "effect"
import { Kinds, Kube, Manifests, Scale, Wait } from "effect-kube"
import { Kubeconfig } from "effect-kube/kubeconfig"
import { ManifestFiles } from "effect-kube/manifest-files"

const program = Effect.gen(function* () {
  const objects = yield* ManifestFiles.read(new URL("manifests", import.meta.url))
  const applied = yield* Manifests.apply(objects, { fieldManager: "deploy" })
  yield* Wait.allReady(applied)
  yield* Console.log(`Ready: ${applied.map(({ kind }) => kind).join(", ")}`)

  const web = { namespace: "shop", name: "web" }
  yield* Scale.set(Kinds.Deployment, web, 3)
  const { status } = yield* Wait.ready(Kinds.Deployment, web)
  yield* Console.log(`Scaled: ${status?.availableReplicas} replicas are available`)

  const deleted = yield* Manifests.delete(objects)
  yield* Wait.allDeleted(deleted)
  yield* Console.log(`Deleted: ${deleted.map(({ kind }) => kind).join(", ")}`)
})

await program.pipe(
  Effect.timeout("5 minutes"),
  Effect.provide(Layer.provide(Kube.layer(), Kubeconfig.layer())),
  Effect.runPromise,
)
