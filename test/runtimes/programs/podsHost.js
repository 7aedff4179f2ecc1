import process from "node:process"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { Client } from "effect-kube"
import { Kubeconfig } from "effect-kube/kubeconfig"
import { PortForward } from "effect-kube/port-forward"
import { run, runOnFetch } from "./pods.js"

const { kubeconfigs, ca, ...cluster } = JSON.parse(process.env.CLUSTER)

const fetchLocally = Effect.flatMap(PortForward.listen({ name: "shell" }, 80), ({ host, port }) =>
  Effect.promise(async () => (await fetch(`http://${host}:${port}/local`)).text()),
).pipe(Effect.scoped)

const onKubeconfig = async () => {
  const [allowed, forbidden] = kubeconfigs.map((path) => Kubeconfig.layer({ path }))
  const local = await Effect.runPromise(Effect.provide(fetchLocally, Layer.provide(Client.layer, allowed)))
  return { ...(await run(allowed, forbidden)), local }
}
const init = () => (globalThis.Deno ? { client: Deno.createHttpClient({ caCerts: [ca] }) } : { tls: { ca } })

console.log(JSON.stringify(await (process.argv[2] === "fetch" ? runOnFetch(cluster, init()) : onKubeconfig())))
