import { once } from "node:events"
import { readFileSync, writeFileSync } from "node:fs"
import { connect, createServer } from "node:net"
import { expect, layer } from "@effect/vitest"
import { Array as Arr, Effect, Layer, Logger } from "effect"
import { Client, Informer, Kinds, Kube } from "effect-kube"
import { ControlPlane } from "effect-kube/control-plane"
import { Kubeconfig } from "effect-kube/kubeconfig"
import { onRealServer } from "../../support/realServer.js"
import { until } from "../../support/until.js"

const { ConfigMap } = Kinds
const soon = (what, holds) => until(what, Effect.sync(holds))

/** Relays TCP to the API server, and counts the connections. TLS passes through it. */
const startRelay = (port) =>
  Effect.gen(function* () {
    const relay = { dialled: 0, open: new Set() }
    const server = createServer({ noDelay: true }, (client) => {
      const upstream = connect({ host: "127.0.0.1", port, noDelay: true })
      relay.dialled++
      relay.open.add(client)
      client.on("error", () => upstream.destroy()).on("close", () => relay.open.delete(client) && upstream.destroy())
      // Unread bytes would keep the relay from seeing that the client has closed.
      upstream.on("error", () => client.destroy()).on("close", () => client.resume())
      client.pipe(upstream).pipe(client)
    })
    yield* Effect.acquireRelease(
      Effect.promise(() => once(server.listen(0, "127.0.0.1"), "listening")),
      () => Effect.sync(() => server.close()),
    )
    return Object.assign(relay, { server: `https://127.0.0.1:${server.address().port}` })
  })

/** Runs a test on `Kubeconfig.layer` through a relay, and then expects every connection to close. */
const throughRelay = (body) =>
  Effect.gen(function* () {
    const plane = yield* ControlPlane
    const relay = yield* startRelay(Number(new URL(plane.server).port))
    const path = `${plane.kubeconfig}-relayed`
    writeFileSync(path, readFileSync(plane.kubeconfig, "utf8").replace(plane.server, relay.server))
    const lifecycle = []
    const plugins = [{ name: "spy", onLifecycle: ({ _tag }) => Effect.sync(() => lifecycle.push(_tag)) }]
    yield* Effect.flatMap(Client, (client) => Effect.gen(() => body({ client, relay, plane, lifecycle }))).pipe(
      Effect.scoped,
      Effect.provide(Layer.provide(Kube.layer({ plugins }), Kubeconfig.layer({ path }))),
      Effect.provide(Logger.remove(Logger.defaultLogger)),
    )
    yield* soon("every connection is closed", () => relay.open.size === 0)
  })

/** Starts informers on the ConfigMaps with one label. Gives, for each, the names that it has been told were added. */
const follow = (label, count) =>
  Effect.forEach(
    Arr.range(1, count),
    () =>
      Effect.gen(function* () {
        const added = []
        const informer = yield* Informer.make(ConfigMap, { namespace: "default", labels: label })
        yield* Informer.listen(informer, ({ _tag, object }) => added.push(`${_tag} ${object.data.write}`))
        return added
      }),
    { concurrency: "unbounded" },
  )

/** With `generateName`, a create that reached the server twice makes two objects. */
const write = (client, label, number) =>
  client.create(ConfigMap, {
    metadata: { generateName: `${label}-`, labels: { [label]: "yes" } },
    data: { write: String(number) },
  })

const writeRange = (client, label, first, last) =>
  Effect.forEach(Arr.range(first, last), (number) => write(client, label, number), { concurrency: 20 })

/** The server holds each of the writes once, and each informer has been told of each once. */
const expectEachOnce = (client, label, informers, count) =>
  Effect.gen(function* () {
    const expected = Arr.makeBy(count, (i) => `Added ${i + 1}`).sort()
    const { items } = yield* client.list(ConfigMap, { namespace: "default", labels: label })
    expect(items.map(({ data }) => `Added ${data.write}`).sort()).toEqual(expected)
    yield* soon("every informer has every write", () => informers.every((added) => added.length >= count))
    for (const added of informers) expect(added.toSorted()).toEqual(expected)
  })

const onServer = (name, apiServerFlags, tests) =>
  layer(ControlPlane.layer({ apiServerFlags }), onRealServer)(`Kubeconfig.layer on ${name}`, (it) =>
    tests((name, body) => it.scoped(name, () => throughRelay(body))),
  )

onServer("a real server", [], (test) => {
  test("carries 50 watches and concurrent writes on one connection, as only HTTP/2 can", function* ({ client, relay }) {
    const informers = yield* follow("shared", 50)
    yield* writeRange(client, "shared", 1, 20)
    yield* expectEachOnce(client, "shared", informers, 20)
    expect(relay.dialled).toBe(1)
  })

  test("fails a write while the server is down, and goes on once it is back", function* ({ client, relay, plane }) {
    const informers = yield* follow("restart", 10)
    yield* writeRange(client, "restart", 1, 5)
    yield* expectEachOnce(client, "restart", informers, 5)
    yield* plane.stopApiServer
    expect((yield* Effect.flip(write(client, "restart", 0)))._tag).toBe("TransportError")
    yield* plane.startApiServer
    yield* writeRange(client, "restart", 6, 10)
    yield* expectEachOnce(client, "restart", informers, 10)
    expect(relay.open.size).toBeLessThan(informers.length)
  })
})

// 2% of requests is the most that the server allows.
onServer("a server that sends GOAWAY", ["--goaway-chance=0.02"], (test) => {
  test("fails no write, sends none twice and breaks no watch", function* ({ client, relay, lifecycle }) {
    const informers = yield* follow("goaway", 5)
    const before = relay.dialled
    let count = 0
    for (; relay.dialled < before + 10 && count < 3000; count += 100)
      yield* writeRange(client, "goaway", count + 1, count + 100)
    expect(relay.dialled).toBeGreaterThanOrEqual(before + 10)
    yield* expectEachOnce(client, "goaway", informers, count)
    expect(new Set(lifecycle)).toEqual(new Set(["Synced"]))
    yield* soon("only the connections with a watch, and the newest, are open", () => relay.open.size <= 5 + 1)
  })
})

onServer("a server that allows 8 streams a connection", ["--http2-max-streams-per-connection=8"], (test) => {
  test("opens as many connections as the streams need", function* ({ client, relay, lifecycle }) {
    const informers = yield* follow("narrow", 30)
    yield* writeRange(client, "narrow", 1, 100)
    yield* expectEachOnce(client, "narrow", informers, 100)
    expect(new Set(lifecycle)).toEqual(new Set(["Synced"]))
    expect(relay.dialled).toBeGreaterThanOrEqual(Math.ceil(30 / 8))
    expect(relay.dialled).toBeLessThanOrEqual(Math.ceil((30 + 20) / 8) + 1)
  })
})
