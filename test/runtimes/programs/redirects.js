// Sends a write through each kind of HttpClient to a server that redirects it, and prints what came of that.
import { once } from "node:events"
import { createServer } from "node:http"
import * as FetchHttpClient from "@effect/platform/FetchHttpClient"
import * as HttpClient from "@effect/platform/HttpClient"
import * as HttpClientRequest from "@effect/platform/HttpClientRequest"
import * as HttpClientResponse from "@effect/platform/HttpClientResponse"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { Client, Connection, Kinds } from "effect-kube"
import { untraced } from "./effect3/parts.js"

const listen = async (handle) => {
  const server = createServer((request, response) => request.resume().on("end", () => handle(request, response)))
  await once(server.listen(0, "127.0.0.1"), "listening")
  return { server, url: `http://127.0.0.1:${server.address().port}` }
}

let [followed, headers] = [0, {}]
const elsewhere = await listen((_, response) => {
  followed++
  response.end('{"metadata":{"name":"a"}}')
})
const cluster = await listen((request, response) => {
  headers = request.headers
  response.writeHead(Number(headers["x-answer"]), { location: elsewhere.url }).end()
})

const copy = (http) => ({ ...http, execute: (request) => http.execute(request) })
const wrappers = {
  plain: (http) => http,
  spread: (http) => ({ ...http }),
  "spread with its own execute": copy,
  "only execute": (http) => ({ execute: (request) => http.execute(request) }),
  make: (http) => HttpClient.make((request) => http.execute(request)),
  transform: HttpClient.transform((response) => response),
  mapRequest: HttpClient.mapRequest(HttpClientRequest.setHeader("x-mapped", "yes")),
  filterStatusOk: HttpClient.filterStatusOk,
  followRedirects: HttpClient.followRedirects(),
  "spread of followRedirects": (http) => copy(HttpClient.followRedirects(http)),
  "followRedirects without tracing": (http) => copy(HttpClient.followRedirects(untraced(http))),
  "on another fiber": (http) => ({ execute: (request) => Effect.timeout(http.execute(request), 20_000) }),
}

const ownFetch = (url, init) => fetch(url, { ...init, headers: { ...init.headers, "x-fetch": "kept" } })
const bases = {
  fetch: FetchHttpClient.layer,
  "fetch with options": Layer.provide(FetchHttpClient.layer, [
    Layer.succeed(FetchHttpClient.RequestInit, { redirect: "follow", headers: { "x-options": "kept" } }),
    Layer.succeed(FetchHttpClient.Fetch, ownFetch),
  ]),
  "another transport": Layer.succeed(
    HttpClient.HttpClient,
    HttpClient.make((request, url) =>
      Effect.promise(async () => {
        const answer = await fetch(url, { headers: { "x-answer": request.headers["x-answer"] }, redirect: "manual" })
        return HttpClientResponse.fromWeb(request, answer)
      }),
    ),
  ),
}

const outcomes = []
for (const [base, layer] of Object.entries(bases)) {
  for (const [wrapper, wrap] of Object.entries(wrappers)) {
    for (const answer of [301, 302, 303, 307, 308]) {
      const http = Layer.provide(Layer.effect(HttpClient.HttpClient, Effect.map(HttpClient.HttpClient, wrap)), layer)
      const connection = Connection.layer({ server: cluster.url, headers: { "x-answer": String(answer) } })
      followed = 0
      const result = await Effect.flatMap(Client, (client) =>
        client.create(Kinds.Secret, { metadata: { name: "a" } }),
      ).pipe(
        Effect.match({ onFailure: ({ _tag, code }) => `${_tag} ${code}`, onSuccess: () => "created" }),
        Effect.provide(Layer.provide(Client.layer, [connection, http])),
        Effect.runPromise,
      )
      const kept = ["x-options", "x-fetch", "traceparent"].filter((name) => name in headers)
      outcomes.push({ base, wrapper, answer, result, followed, kept })
    }
  }
}
console.log(JSON.stringify(outcomes))
for (const { server } of [elsewhere, cluster]) {
  server.close()
  server.closeAllConnections()
}
