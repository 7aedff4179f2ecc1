// Runs on any runtime. Tells each story to the server of http1.test.ts, and prints how they ended.
import { existsSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import process from "node:process"
import { inspect } from "node:util"
import * as HttpBody from "@effect/platform/HttpBody"
import * as Effect from "effect/Effect"
import * as Fiber from "effect/Fiber"
import * as Stream from "effect/Stream"
import { isReset } from "../../../src/client/reset.js"
import { makeHttpClient } from "../../../src/host/http/client.js"

const { origin, ca, folder, proxies } = JSON.parse(process.argv[2])

const connect = (idle = 60_000, proxy = undefined) => {
  const none = { insecure: false, impersonation: {}, certificate: Effect.succeed(undefined) }
  const options = { ...none, proxy, hostname: "127.0.0.1", ca: Effect.succeed(ca), timeouts: { idle, redial: 60_000 } }
  return Effect.map(makeHttpClient(options), (http) => {
    const json = Effect.flatMap((response) => response.json)
    return {
      open: (path) => http.get(origin + path),
      get: (path, headers = {}) => json(http.get(origin + path, { headers })),
      post: (path) => json(http.post(origin + path, { body: HttpBody.text("é") })),
      del: (path) => json(http.del(origin + path, { body: HttpBody.text("é") })),
    }
  })
}
const until = (holds) => (read) => Effect.repeat(Effect.delay(read, 10), { until: holds })
const failure = (request) =>
  Effect.map(Effect.flip(request), ({ cause }) => ({ reset: isReset({ cause, detail: "" }) }))

/** A write, after the server has done this to the idle connection while the event loop stood still. */
const writeAfter = (what) =>
  function* () {
    const http = yield* connect()
    yield* http.get(`/idle/${what}`)
    writeFileSync(join(folder, `${what}-busy`), "")
    const cell = new Int32Array(new SharedArrayBuffer(4))
    while (!existsSync(join(folder, `${what}-done`))) Atomics.wait(cell, 0, 0, 5)
    return (yield* http.post("/echo")).body
  }

/** Leaves a long body unread until the server stops sending, and then reads past that point. */
const flood = (route) =>
  function* () {
    const http = yield* connect(undefined, proxies[route])
    const response = yield* http.open(`/flood/${route}`)
    let [before, sent] = [-1, 0]
    while (sent !== before) [before, sent] = [sent, yield* Effect.delay(http.get(`/flooded/${route}`), 100)]
    let bytes = 0
    const isShort = (part) => {
      bytes += part.length
      return Effect.succeed(bytes < (sent + 4) * 2 ** 20)
    }
    yield* Stream.runForEachWhile(response.stream, isShort)
    // Linux buffers up to 36 MiB for each of the two hops.
    return { held: sent < 128, resumed: bytes > sent * 2 ** 20 }
  }

const stories = {
  *reuse() {
    const http = yield* connect()
    const round = Effect.all([http.get("/echo"), http.post("/echo"), http.del("/echo")])
    const rounds = yield* Effect.replicateEffect(round, 10)
    // An answer can come before the runtime knows that its request is written, so a second connection may open.
    const reused = new Set(rounds.flat().map(({ port }) => port)).size <= 3
    return { reused, bodies: rounds[9].map(({ body }) => body) }
  },
  *hopByHop() {
    const http = yield* connect()
    const headers = { "transfer-encoding": "chunked", connection: "close", "content-length": "5" }
    return yield* http.get("/framing", headers)
  },
  *interim() {
    return yield* (yield* connect()).get("/interim")
  },
  *quiet() {
    const http = yield* connect(50)
    yield* http.get("/echo")
    return yield* http.get("/quiet")
  },
  *idle() {
    const { port } = yield* (yield* connect(50)).get("/echo")
    return yield* until((open) => !open)((yield* connect()).get(`/isOpen/${port}`))
  },
  *cancel() {
    const http = yield* connect()
    const response = yield* http.open("/endless")
    yield* Stream.runHead(response.stream)
    return yield* until((open) => !open)(http.get(`/isOpen/${response.headers.port}`))
  },
  *cancelEarly() {
    const http = yield* connect()
    // The watch has the only connection, so the write has to wait for another.
    yield* http.open("/endless")
    const write = yield* Effect.fork(http.post("/unwanted"))
    yield* Effect.yieldNow()
    yield* Fiber.interrupt(write)
    yield* http.post("/echo")
    return yield* http.get("/count/unwanted")
  },
  *cut() {
    const response = yield* (yield* connect()).open("/cut")
    let text = ""
    const read = Stream.runForEach(Stream.decodeText(response.stream), (part) => Effect.sync(() => (text += part)))
    return { ...(yield* failure(read)), text }
  },
  *dropped() {
    const http = yield* connect()
    yield* http.get("/echo")
    return { ...(yield* failure(http.post("/drop"))), sent: yield* http.get("/count/drop") }
  },
  closedMeanwhile: writeAfter("end"),
  timedOutMeanwhile: writeAfter("408"),
  *garbage() {
    const { cause } = yield* Effect.flip((yield* connect()).get("/garbage"))
    return { isError: cause instanceof Error, quotes: /hunter2|68 75 6e|104,/.test(inspect(cause, { depth: 10 })) }
  },
  flood: flood("direct"),
  floodByProxy: flood("http"),
  floodByTlsProxy: flood("https"),
}

const endings = {}
for (const [name, story] of Object.entries(stories)) {
  const told = Effect.timeout(Effect.scoped(Effect.gen(story)), "30 seconds")
  endings[name] = await Effect.runPromise(told).catch(String)
}
console.log(JSON.stringify(endings))
