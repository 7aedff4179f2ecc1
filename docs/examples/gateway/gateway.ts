// Spreads HTTP requests over the endpoints of a Service. Whoever can reach it can reach that Service.
import * as Deferred from "effect/Deferred"
import * as Effect from "effect/Effect"
import * as Stream from "effect/Stream"
import { ServiceEndpoints } from "effect-kube"

export interface Settings {
  readonly SERVICE: string
  /** The name of the Service's port. Defaults to `http`. */
  readonly SERVICE_PORT?: string | undefined
  /** How an endpoint is reached, such as `https://{ip}.pods.example.com` for a tunnel. Defaults to `http://{address}`. */
  readonly BACKEND?: string | undefined
}

const forward = (request: Request, origin: string): Promise<Response> => {
  const { pathname, search } = new URL(request.url)
  const outgoing = new Request(origin + pathname + search, request)
  // `fetch` would unpack a compressed answer, and leave the headers that say it is compressed.
  outgoing.headers.set("accept-encoding", "identity")
  return fetch(outgoing, { redirect: "manual" }).catch(() => new Response("Bad gateway\n", { status: 502 }))
}

/** `follow` keeps the endpoints current, and has to run for as long as `handle` is used. */
export const makeGateway = ({ SERVICE, SERVICE_PORT = "http", BACKEND = "http://{address}" }: Settings) => {
  const originOf = ({ address, ip, port }: ServiceEndpoints.Endpoint): string =>
    BACKEND.replace("{address}", address).replace("{ip}", ip).replace("{port}", String(port))
  const synced = Effect.runSync(Deferred.make<void>())
  let origins: ReadonlyArray<string> = []
  let turn = 0

  const follow = Stream.runForEach(ServiceEndpoints.watch({ name: SERVICE, port: SERVICE_PORT }), (endpoints) => {
    origins = endpoints.map(originOf)
    return Deferred.succeed(synced, undefined)
  })

  const handle = async (request: Request): Promise<Response> => {
    await Effect.runPromise(Effect.timeoutOption(Deferred.await(synced), "10 seconds"))
    const origin = origins[turn++ % origins.length]
    return origin ? forward(request, origin) : new Response("No endpoints\n", { status: 503 })
  }

  return { follow, handle }
}
