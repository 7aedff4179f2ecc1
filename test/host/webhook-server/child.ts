// A webhook server on its own, for a test that caps its heap. It prints where the API server would call it.
import { Effect, Layer, Logger, LogLevel } from "effect"
import { Kube } from "effect-kube"
import { TestCluster } from "effect-kube/testing"
import { WebhookServer } from "effect-kube/webhook-server"
import { validating } from "../../webhook/stage.js"
import { registered } from "./call.js"

const server = WebhookServer.layer({
  name: "shop",
  hooks: [validating(() => Effect.void)],
  port: 0,
  url: (port) => `https://127.0.0.1:${port}`,
})

registered("shop").pipe(
  Effect.map(({ clientConfig }) => console.log(JSON.stringify(clientConfig))),
  Effect.zipRight(Effect.never),
  Effect.provide(server.pipe(Layer.provideMerge(Kube.layer()), Layer.provide(TestCluster.layer()))),
  Logger.withMinimumLogLevel(LogLevel.Warning),
  Effect.runPromise,
)
