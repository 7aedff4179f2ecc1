// The gateway on a Durable Object, where a watch goes on between requests. Bind the class `Gateway` as GATEWAY.
import * as FetchHttpClient from "@effect/platform/FetchHttpClient"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { Connection, Kube } from "effect-kube"
import { makeGateway, type Settings } from "./gateway.js"

interface Env extends Settings {
  readonly KUBE_SERVER: string
  readonly KUBE_TOKEN: string
  readonly KUBE_NAMESPACE: string
  readonly GATEWAY: { idFromName(name: string): unknown; get(id: unknown): Pick<Gateway, "fetch"> }
}

/** The first request starts the watch, and so does the first after an eviction or a failure. */
export class Gateway {
  readonly #env: Env
  #handle: ((request: Request) => Promise<Response>) | undefined

  constructor(_state: unknown, env: Env) {
    this.#env = env
  }

  fetch(request: Request): Promise<Response> {
    this.#handle ??= this.#start()
    return this.#handle(request)
  }

  #start() {
    const { KUBE_SERVER: server, KUBE_TOKEN: token, KUBE_NAMESPACE: namespace } = this.#env
    const cluster = Kube.layer().pipe(
      Layer.provide(Connection.layer({ server, token, namespace })),
      Layer.provide(FetchHttpClient.layer),
    )
    const { follow, handle } = makeGateway(this.#env)
    Effect.runPromise(Effect.provide(follow, cluster)).catch((error) => {
      console.error(error)
      this.#handle = undefined
    })
    return handle
  }
}

export default {
  fetch: (request: Request, { GATEWAY }: Env): Promise<Response> =>
    GATEWAY.get(GATEWAY.idFromName("gateway")).fetch(request),
}
