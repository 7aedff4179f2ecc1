import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Logger from "effect/Logger"
import * as LogLevel from "effect/LogLevel"
import * as ManagedRuntime from "effect/ManagedRuntime"
import { Kinds, Kube } from "effect-kube"
import { Kubeconfig } from "effect-kube/kubeconfig"
import { Webhook } from "effect-kube/webhook"
import { WebhookServer } from "effect-kube/webhook-server"
import type { StartWebhook } from "./job.js"

/** A hook that allows each Pod, or that gives it a label. It runs until the process ends. */
export const sdkWebhook: StartWebhook = async ({ kubeconfig, name, type, files }, onReview) => {
  const common = { name: `${name}.bench.example`, for: Kinds.Pod }
  const hook =
    type === "validating"
      ? Webhook.validate({ ...common, handle: () => Effect.sync(onReview) })
      : Webhook.mutate({
          ...common,
          handle: (pod) =>
            Effect.sync(() => {
              onReview()
              return { ...pod, metadata: { ...pod.metadata, labels: { ...pod.metadata.labels, [name]: "seen" } } }
            }),
        })
  const url = (port: number): string => `https://127.0.0.1:${port}`
  const server = WebhookServer.layer({
    name,
    hooks: [hook],
    host: "127.0.0.1",
    port: 0,
    url,
    certificates: files,
  }).pipe(
    Layer.provide(Kube.layer()),
    Layer.provide(Kubeconfig.layer({ path: kubeconfig })),
    Layer.provide(Logger.minimumLogLevel(LogLevel.Warning)),
  )
  await ManagedRuntime.make(server).runPromise(Effect.void)
}
