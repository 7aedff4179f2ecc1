import { connect } from "node:http2"
import { PassThrough } from "node:stream"
import { inspect } from "node:util"
import { HttpClient } from "@effect/platform"
import { describe, expect, it } from "@effect/vitest"
import { Effect, Fiber, Layer } from "effect"
import { Client, Connection, Kinds } from "effect-kube"
import { vi } from "vitest"
import { isBatchedWatch } from "../../../src/client/batchedWatch.js"
import { makeHttpClient } from "../../../src/host/http/client.js"
import { OBJECT } from "../../client/loopback.js"
import { SECRET } from "../kubeconfig/refusals.js"
import { CODES, frameServer } from "./frames.js"
import { eventually, follow, serve, transportTo, trust } from "./transport.js"

const LAST_POSSIBLE = 2 ** 31 - 1

const setUp = ({ timeouts, ...options } = {}) =>
  Effect.gen(function* () {
    const { server, connections, requests } = frameServer(options)
    const { port, sockets } = yield* serve(server)
    const http = yield* transportTo({ port }, { timeouts })
    const arrival = (index) => eventually(() => requests[index])
    /** Starts a request, and gives the server's side of it once it is there. */
    const begin = (effect) =>
      Effect.gen(function* () {
        const index = requests.length
        const fiber = yield* Effect.fork(effect)
        return Object.assign(yield* arrival(index), { fiber, result: Fiber.join(fiber) })
      })
    const watch = Effect.gen(function* () {
      const request = yield* begin(http.open("/watch", { authorization: `Bearer ${SECRET}` }))
      request.start()
      return Object.assign(request, { read: yield* follow(yield* request.result) })
    })
    const roundTrip = Effect.tap(begin(http.get()), (request) => {
      request.answer("")
      return request.result
    })
    return { http, connections, requests, sockets, arrival, begin, watch, roundTrip }
  })

const expectAlive = (watch) =>
  Effect.suspend(() => {
    const expected = `${watch.read.text}.`
    watch.write(".")
    return eventually(() => watch.read.text === expected)
  })

describe("sharing", () => {
  it.scopedLive("a burst of first requests makes one handshake", () =>
    Effect.gen(function* () {
      const { http, connections } = yield* setUp({ onRequest: (request) => request.start() })
      yield* Effect.replicateEffect(http.open(), 100, { concurrency: "unbounded" })
      expect(connections.length).toBe(1)
    }),
  )

  it.scopedLive("the stream limit opens another connection, so nothing waits behind a watch", () =>
    Effect.gen(function* () {
      const { http, connections, requests } = yield* setUp({ maxStreams: 3, onRequest: (request) => request.start() })
      yield* Effect.replicateEffect(http.open(), 10, { concurrency: "unbounded" })
      const loads = connections.map((each) => requests.filter(({ connection }) => connection === each).length)
      expect(loads).toEqual([3, 3, 3, 1])
    }),
  )

  it.scopedLive("a cancelled request is reset, and frees its place", () =>
    Effect.gen(function* () {
      const { http, connections, begin, roundTrip } = yield* setUp({ maxStreams: 1 })
      const request = yield* begin(http.get())
      request.start()
      request.write("unfinished")
      yield* Effect.sleep(20)
      yield* Fiber.interrupt(request.fiber)
      yield* eventually(() => request.cancelled)
      yield* Effect.sleep(20)
      yield* roundTrip
      expect(connections.length).toBe(1)
    }),
  )
})

it.scopedLive("a connection whose stream ids are used up keeps its watch, and requests go to another", () =>
  Effect.gen(function* () {
    // Node does not export the class of its sessions.
    const sample = connect("http://127.0.0.1", { createConnection: () => new PassThrough() }).on("error", () => {})
    sample.destroy()
    const spy = vi.spyOn(Object.getPrototypeOf(sample), "request")
    yield* Effect.addFinalizer(() => Effect.sync(() => spy.mockRestore()))
    const onRequest = (request) => request.body && request.answer(request.body)
    const { http, watch, requests, connections } = yield* setUp({ onRequest })
    const old = yield* watch
    spy.mock.contexts[0].setNextStreamID(LAST_POSSIBLE - 2)
    const bodies = [..."abcdef"]
    expect(yield* Effect.forEach(bodies, http.post, { concurrency: "unbounded" })).toEqual(bodies)
    expect(yield* http.post("g")).toBe("g")
    expect(requests.map(({ body }) => body).sort()).toEqual(["", ...bodies, "g"])
    expect(connections.length).toBe(2)
    yield* expectAlive(old)
  }),
)

describe("GOAWAY", () => {
  it.scopedLive("lets watches go on, sends new requests elsewhere, and closes after the last watch", () =>
    Effect.gen(function* () {
      const { watch, roundTrip, sockets } = yield* setUp()
      const old = yield* watch
      old.connection.goAway(old.id)
      yield* expectAlive(old)
      expect((yield* roundTrip).connection === old.connection).toBe(false)
      yield* expectAlive(old)
      old.end()
      expect(yield* eventually(() => old.read.outcome)).toBe("ended")
      yield* eventually(() => sockets.size === 1)
    }),
  )

  it.scopedLive.each(["NO_ERROR", "INTERNAL_ERROR"])(
    "with %s, resends only the write that it proves discarded",
    (code) =>
      Effect.gen(function* () {
        const { http, begin, arrival, requests } = yield* setUp()
        const accepted = yield* begin(Effect.flip(http.post("accepted")))
        const discarded = yield* begin(http.post("discarded"))
        accepted.connection.goAway(accepted.id, CODES[code])
        const again = yield* arrival(2)
        again.answer("done")
        expect(yield* discarded.result).toBe("done")
        accepted.connection.socket.destroy()
        expect((yield* accepted.result).message).toMatch(/^Transport/)
        expect(requests.map(({ body }) => body)).toEqual(["accepted", "discarded", "discarded"])
      }),
  )

  it.scopedLive("in two steps, as proxies send it, is judged by the second", () =>
    Effect.gen(function* () {
      const { http, begin, arrival } = yield* setUp()
      const accepted = yield* begin(http.post("accepted"))
      const discarded = yield* begin(http.post("discarded"))
      accepted.connection.goAway(LAST_POSSIBLE)
      yield* Effect.sleep(20)
      accepted.connection.goAway(accepted.id)
      const again = yield* arrival(2)
      for (const request of [accepted, again]) request.answer(request.body)
      expect([yield* accepted.result, yield* discarded.result]).toEqual(["accepted", "discarded"])
    }),
  )

  it.scopedLive("for every request is given up on", () =>
    Effect.gen(function* () {
      const { http, connections } = yield* setUp({ onRequest: ({ connection }) => connection.goAway(0) })
      expect((yield* Effect.flip(http.post("a"))).cause.message).toMatch(/refused the request \d+ times/)
      expect(connections.length).toBeLessThan(10)
    }),
  )
})

describe("REFUSED_STREAM", () => {
  it.scopedLive("sends a read again", () =>
    Effect.gen(function* () {
      const onRequest = (request) => (request.id === 1 ? request.reset(CODES.REFUSED_STREAM) : request.answer("second"))
      const { http } = yield* setUp({ onRequest })
      expect(yield* http.get()).toBe("second")
    }),
  )
})

const BREAKS = {
  ...Object.fromEntries(Object.entries(CODES).map(([name, code]) => [`a reset with ${name}`, (it) => it.reset(code)])),
  "a GOAWAY with an error": ({ connection, id }) => connection.goAway(id, CODES.INTERNAL_ERROR),
  "a closed connection": ({ connection }) => connection.socket.end(),
  "a cut connection": ({ connection }) => connection.socket.destroy(),
  "a GOAWAY and a closed connection": ({ connection, id }) => [connection.goAway(id), connection.socket.end()],
}

describe.each(Object.keys(BREAKS))("%s", (name) => {
  it.scopedLive.each([false, true])("in the middle of a body is an error (batched: %s)", (batched) =>
    Effect.gen(function* () {
      const watch = yield* Effect.locally((yield* setUp()).watch, isBatchedWatch, batched)
      yield* expectAlive(watch)
      BREAKS[name](watch)
      expect(yield* eventually(() => watch.read.outcome)).not.toBe("ended")
    }),
  )

  it.scopedLive("fails a write, which is not sent again", () =>
    Effect.gen(function* () {
      const { http, requests } = yield* setUp({ onRequest: BREAKS[name] })
      expect((yield* Effect.flip(http.post("a"))).message).toMatch(/^Transport/)
      expect(requests.length).toBe(1)
    }),
  )

  it.scopedLive("before the answer has the client send a read again", () =>
    Effect.gen(function* () {
      const { server, requests } = frameServer({
        onRequest: (request) => (requests.length === 1 ? BREAKS[name](request) : request.answer(OBJECT)),
      })
      const { port } = yield* serve(server)
      const http = Layer.scoped(HttpClient.HttpClient, makeHttpClient(trust))
      const read = Effect.flatMap(Client, (client) => client.get(Kinds.ConfigMap, { name: "a" }))
      const connection = Connection.layer({ server: `https://127.0.0.1:${port}` })
      yield* Effect.provide(read, Layer.provide(Client.layer, Layer.merge(connection, http)))
      expect(requests.length).toBe(2)
    }),
  )

  it.scopedLive("gives an error without the credentials", () =>
    Effect.gen(function* () {
      const { http } = yield* setUp({ onRequest: BREAKS[name] })
      const { message, cause } = yield* Effect.flip(http.get("/", { authorization: `Bearer ${SECRET}` }))
      expect(inspect([message, cause], { depth: 10, showHidden: true })).not.toContain(SECRET)
    }),
  )

  it.scopedLive("right after a whole response takes nothing from it", () =>
    Effect.gen(function* () {
      const onRequest = (request) => {
        const { socket } = request.connection
        socket.cork()
        request.answer("whole")
        if (!name.includes("connection")) BREAKS[name](request)
        socket.uncork()
        if (name.includes("connection")) socket.write("", () => BREAKS[name](request))
      }
      expect(yield* (yield* setUp({ onRequest })).http.post("a")).toBe("whole")
    }),
  )
})

describe("a silent connection", () => {
  const patient = { idle: 30, ping: 20_000 }
  const hasty = { idle: 150, ping: 100 }

  describe.each([false, true])("(after a GOAWAY: %s)", (goAway) => {
    const quietWatch = (timeouts) =>
      Effect.gen(function* () {
        const context = yield* setUp({ timeouts })
        const watch = yield* context.watch
        if (goAway) watch.connection.goAway(watch.id)
        return { ...context, watch }
      })

    it.scopedLive("is pinged, and kept while it answers", () =>
      Effect.gen(function* () {
        const { watch } = yield* quietWatch({ ...patient, idle: 100 })
        yield* eventually(() => watch.connection.pings >= 3)
        yield* expectAlive(watch)
      }),
    )

    it.scopedLive("is closed when it does not answer, which fails its watches", () =>
      Effect.gen(function* () {
        const { watch, sockets } = yield* quietWatch(hasty)
        watch.connection.silent = true
        expect(yield* eventually(() => watch.read.outcome)).toBe("the server answered no ping for 0.1 s")
        yield* eventually(() => sockets.size === 0)
      }),
    )
  })

  it.scopedLive("is pinged at once when a request gives up on it, and takes no other meanwhile", () =>
    Effect.gen(function* () {
      const { http, begin, roundTrip } = yield* setUp({ timeouts: { idle: 60_000, ping: 60_000 } })
      const { connection, fiber } = yield* begin(http.get())
      connection.silent = true
      yield* Fiber.interrupt(fiber)
      yield* eventually(() => connection.pings === 1)
      expect((yield* roundTrip).connection === connection).toBe(false)
    }),
  )

  it.scopedLive("is closed when it has no request, and another is opened on demand", () =>
    Effect.gen(function* () {
      const { roundTrip, sockets } = yield* setUp({ timeouts: { ...patient, idle: 150 } })
      yield* roundTrip
      yield* eventually(() => sockets.size === 0)
      yield* roundTrip
    }),
  )

  it.scopedLive("that allows no stream fails the request", () =>
    Effect.gen(function* () {
      const { http, connections } = yield* setUp({ timeouts: hasty, maxStreams: 0 })
      expect((yield* Effect.flip(http.get())).message).toMatch(/^Transport/)
      expect(connections.length).toBe(1)
    }),
  )
})
