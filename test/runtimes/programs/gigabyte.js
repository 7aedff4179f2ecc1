import process from "node:process"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Stream from "effect/Stream"
import { Client, Pods } from "effect-kube"
import { Kubeconfig } from "effect-kube/kubeconfig"

let [bytes, peak] = [0, 0]
await Stream.runForEach(Pods.execStream({ name: "shell" }, ["bytes", `${2 ** 22}`]), ({ data }) =>
  Effect.sync(() => {
    bytes += data.length
    // Buffers lie outside the heap, where its cap does not count them.
    if (bytes % 2 ** 20 < data.length) peak = Math.max(peak, process.memoryUsage().arrayBuffers)
  }),
).pipe(Effect.provide(Layer.provide(Client.layer, Kubeconfig.layer())), Effect.runPromise)
console.log(JSON.stringify({ bytes, peak }))
