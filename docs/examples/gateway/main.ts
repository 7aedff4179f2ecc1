// The gateway on Bun or Deno, in a Pod or with the cluster that kubectl would use.
//   SERVICE=web bun main.ts
//   SERVICE=web deno run --allow-env --allow-read --allow-net --sloppy-imports main.ts
import process from "node:process"
import * as Effect from "effect/Effect"
import { Kube } from "effect-kube"
import { Kubeconfig } from "effect-kube/kubeconfig"
import { makeGateway } from "./gateway.js"

// The parts of the two runtimes' types that are used here.
type Listen = { readonly hostname: string; readonly port: number }
declare const Bun: { serve(options: Listen & { fetch: typeof handle }): Listen } | undefined
declare const Deno: { serve(options: Listen, handler: typeof handle): { addr: Listen } }

const { SERVICE, SERVICE_PORT, BACKEND, HOST = "127.0.0.1", PORT = "8080" } = process.env
if (SERVICE === undefined) throw new Error("Set SERVICE to the name of a Service")

const { follow, handle } = makeGateway({ SERVICE, SERVICE_PORT, BACKEND })
const listen = { hostname: HOST, port: Number(PORT) }
const { port } = typeof Bun === "undefined" ? Deno.serve(listen, handle).addr : Bun.serve({ ...listen, fetch: handle })
console.log(`Routing http://${HOST}:${port} to ${SERVICE}`)

// The watch outlasts outages. If it fails for good, so does the process.
await follow.pipe(Effect.provide(Kube.layer()), Effect.provide(Kubeconfig.layer()), Effect.runPromise)
