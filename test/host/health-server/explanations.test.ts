import { once } from "node:events"
import { request } from "node:http"
import { text } from "node:stream/consumers"
import { expect, it } from "@effect/vitest"
import { Effect } from "effect"
import { afterEach, vi } from "vitest"
import { change, copier, inMemory, serve } from "../../observability/operator.js"

afterEach(() => vi.unstubAllEnvs())

const send = ({ port }, path, options) =>
  Effect.promise(async () => {
    const [response] = await once(
      request({ host: "127.0.0.1", port, path, agent: false, ...options }).end(),
      "response",
    )
    return { status: response.statusCode, headers: response.headers, body: await text(response) }
  })

it.scopedLive("explanations have a loopback port of their own, and the probes' port never serves them", () =>
  Effect.gen(function* () {
    const probes = yield* serve()
    const { explanations } = probes
    expect(explanations.host).toBe("127.0.0.1")
    yield* Effect.forkScoped(copier())
    yield* change("web", { password: "hunter2" })

    const { body, headers } = yield* send(explanations, "/explain.json?key=default/web")
    expect(JSON.parse(body).explanations).toMatchObject([{ controller: "copier", runs: [{ outcome: "succeeded" }] }])
    expect(body).not.toContain("hunter2")
    expect(headers["content-security-policy"]).toContain("default-src 'none'")
    for (const path of ["/", "/overview.json", "/explain.json?key=default/web"]) {
      expect((yield* send(explanations, path)).status).toBe(200)
      expect((yield* send(probes, path)).status).toBe(404)
    }
    for (const other of ["controller=other", "resource=pods"])
      expect((yield* send(explanations, `/explain.json?key=default/web&${other}`)).body).toContain('"explanations":[]')
    expect((yield* send(explanations, "/explain.json")).status).toBe(400)
    expect((yield* send(explanations, "//x:y/%")).status).toBe(404)
    expect(yield* serve({ explanations: false })).not.toHaveProperty("explanations")
  }).pipe(Effect.provide(inMemory())),
)

it.scopedLive("another host name, another method and another origin get nothing", () =>
  Effect.gen(function* () {
    const { explanations } = yield* serve({ explanations: { hosts: ["Ops.example"] } })
    const statusWith = (options) => Effect.map(send(explanations, "/overview.json", options), ({ status }) => status)
    for (const host of ["localhost", "LOCALHOST:9000", "127.0.0.1:1", "[::1]:9000", "ops.example:80"])
      expect(yield* statusWith({ headers: { host } }), host).toBe(200)
    for (const host of ["site.example", "localhost.site.example", "127.0.0.1.site.example:80", "localhost:1@x"])
      expect(yield* statusWith({ headers: { host } }), host).toBe(403)
    for (const method of ["POST", "OPTIONS", "TRACE", "HEAD"]) expect(yield* statusWith({ method }), method).toBe(405)
    const { headers } = yield* send(explanations, "/overview.json", { headers: { origin: "https://site.example" } })
    expect(Object.keys(headers).filter((name) => name.startsWith("access-control"))).toEqual([])
  }).pipe(Effect.provide(inMemory())),
)

it.scopedLive("a second operator takes a free port and says which, unless it was given the one that is in use", () => {
  const log = []
  return Effect.gen(function* () {
    const { port } = (yield* serve()).explanations
    vi.stubEnv("EFFECT_KUBE_EXPLAIN_PORT", String(port))
    const second = (yield* serve()).explanations
    expect(second.port).not.toBe(port)
    expect(log.at(-1)).toContain(`effect-kube explain --port ${second.port}`)
    expect((yield* Effect.flip(serve({ explanations: { port } }))).message).toContain(`explanations on port ${port}`)
    expect(yield* Effect.flip(serve({ explanations: { host: "" } }))).toMatchObject({ field: "explanations.host" })
    vi.stubEnv("EFFECT_KUBE_EXPLAIN_PORT", "web")
    expect(yield* Effect.flip(serve())).toMatchObject({ _tag: "InvalidInput", field: "EFFECT_KUBE_EXPLAIN_PORT" })
  }).pipe(Effect.provide(inMemory(log)))
})
