import * as FetchHttpClient from "@effect/platform/FetchHttpClient"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Stream from "effect/Stream"
import { Client, Connection, Kinds, Pods } from "effect-kube"
import { TestCluster, TestContainers } from "effect-kube/testing"

const text = (bytes) => new TextDecoder().decode(bytes)
const failureOf = (effect) => Effect.map(Effect.flip(effect), ({ _tag }) => _tag)
const printed = (output) => Stream.mkString(Stream.map(output, ({ data }) => text(data)))

/** Counts the bytes that a reader gets which waits at the start, and again near the end, when the server has closed. */
const readSlowly = (pod, mebibytes) =>
  Effect.suspend(() => {
    const total = mebibytes * 2 ** 20
    const stops = [0, total - 2 ** 21, total - 2 ** 20 - 2 ** 16, total - 2 ** 16]
    let count = 0
    const read = Stream.runForEach(Pods.execStream(pod, ["bytes", `${total / 256}`]), ({ data }) => {
      count += data.length
      if (!(count > stops[0])) return Effect.void
      stops.shift()
      return Effect.sleep(100)
    })
    return Effect.map(read, () => count / 2 ** 20)
  })

const calls = (pod) =>
  Effect.gen(function* () {
    const { exitCode, stdout, stderr } = yield* Pods.exec(pod, ["exit", "3"])
    const { stdoutBytes } = yield* Pods.exec(pod, ["bytes", "16384"])
    const large = "x".repeat(3 * 2 ** 20)
    const connection = yield* Pods.portForward(pod, 80)
    yield* connection.write("GET /x HTTP/1.1\r\n\r\n")
    return {
      exit: { exitCode, stdout, stderr },
      bytes: stdoutBytes.length === 2 ** 22 && stdoutBytes.every((byte, at) => byte === at % 256),
      args: JSON.parse((yield* Pods.exec(pod, ["args", "a b", `"'`, "c&d=e+f"])).stdout),
      stdin: (yield* Pods.exec(pod, ["head", `${large.length}`], { stdin: large })).stdout === large,
      size: yield* printed(Pods.execStream(pod, ["sizes", "1"], { tty: { columns: 80, rows: 24 } })),
      attach: yield* printed(Pods.attach(pod, { stdin: "hello" })),
      port: (yield* Stream.mkString(Stream.map(connection.read, text))).split("\r\n").at(-1),
      slow: yield* readSlowly(pod, 8),
      cut: yield* failureOf(Pods.exec(pod, ["cut"])),
      flood: yield* failureOf(Pods.exec(pod, ["bytes", "16384"], { maxOutputBytes: 1000 })),
      absent: yield* failureOf(Pods.exec({ name: "absent" }, ["echo"])),
    }
  }).pipe(Effect.scoped)

const inMemory = Effect.gen(function* () {
  const client = yield* Client
  const pod = yield* client.create(Kinds.Pod, {
    metadata: { name: "a" },
    spec: { containers: [{ name: "main", image: "none" }] },
  })
  const containers = yield* TestContainers
  yield* containers.onExec(({ stdin, stdout }) => Effect.as(Stream.runForEach(stdin, stdout), 3))
  const { exitCode, stdout } = yield* Pods.exec(pod, ["cat"], { stdin: "hello" })
  return { exitCode, stdout }
})

const runWith = (effect, connection) =>
  Effect.runPromise(Effect.provide(effect, Layer.provideMerge(Client.layer, connection)))

/** Makes each call on a Pod of the stand-in kubelet, once as a user who may not, and once in memory. */
export const run = async (allowed, forbidden) => ({
  ...(await runWith(calls({ name: "shell" }), allowed)),
  forbidden: await runWith(failureOf(Pods.exec({ name: "shell" }, ["echo"])), forbidden),
  inMemory: await runWith(inMemory, TestCluster.layer()),
})

/** The same through `fetch` and the runtime's own WebSocket. `init` holds options of `fetch`. */
export const runOnFetch = ({ server, token, weakToken }, init = {}) => {
  const http = Layer.provide(FetchHttpClient.layer, Layer.succeed(FetchHttpClient.RequestInit, init))
  return run(...[token, weakToken].map((token) => Layer.merge(Connection.layer({ server, token }), http)))
}

/** What becomes of a command on a connection with headers of its own. */
export const withHeaders = ({ server, token }, headers) =>
  runWith(
    Effect.map(Effect.flip(Pods.exec({ name: "shell" }, ["echo"])), ({ message }) => message),
    Layer.merge(Connection.layer({ server, token, headers }), FetchHttpClient.layer),
  )
