import { parseArgs } from "node:util"
import { NodeRuntime } from "@effect/platform-node"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Logger from "effect/Logger"
import * as LogLevel from "effect/LogLevel"
import { Client, Crd, Kinds, Kube } from "effect-kube"
import { Kubeconfig } from "effect-kube/kubeconfig"
import { TestCluster } from "effect-kube/testing"
import { Website } from "../website/Website.js"
import { conditions, endpoints, watching } from "./services.js"
import { heading, observer } from "./stage.js"
import { website } from "./website.js"

const demo = Effect.gen(function* () {
  const client = yield* Client
  // A definition that was there already is somebody else's, so it is neither changed nor removed.
  const definition = { name: "websites.example.com" }
  yield* Effect.catchTag(client.get(Kinds.CustomResourceDefinition, definition), "NotFound", () =>
    Effect.acquireRelease(Crd.install(Website), () =>
      Effect.orDie(client.delete(Kinds.CustomResourceDefinition, definition)),
    ),
  )
  const { metadata } = yield* Effect.acquireRelease(
    client.create(Kinds.Namespace, { metadata: { generateName: "effect-kube-demo-" } }),
    (namespace) => Effect.orDie(client.delete(Kinds.Namespace, namespace)),
  )
  for (const scene of [watching, conditions, endpoints, website]) yield* scene(metadata.name)
  yield* heading(`Done. Removing namespace ${metadata.name}.`)
})

Effect.gen(function* () {
  const { kubeconfig: path } = parseArgs({ options: { kubeconfig: { type: "string" } } }).values
  const kube = Kube.layer({ plugins: [observer] })
  yield* heading(`effect-kube, on ${path === undefined ? "the in-memory API server" : `the cluster in ${path}`}`)
  yield* path === undefined
    ? Effect.provide(Effect.scoped(demo), Layer.provideMerge(kube, TestCluster.layer()))
    : Effect.provide(Effect.scoped(demo), Layer.provide(kube, Kubeconfig.layer({ path })))
}).pipe(Logger.withMinimumLogLevel(LogLevel.Warning), NodeRuntime.runMain)
