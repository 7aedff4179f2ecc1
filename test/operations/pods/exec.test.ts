import { inspect } from "node:util"
import { expect, it } from "@effect/vitest"
import { Cause, Deferred, Effect, Fiber, Layer, Logger, LogLevel, Stream } from "effect"
import { Client, Kinds, Kube, Pods } from "effect-kube"
import { Fault, TestCluster, TestContainers } from "effect-kube/testing"

const text = (bytes) => new TextDecoder().decode(bytes)
const failure = (call) => Effect.flip(Effect.isEffect(call) ? call : Stream.runDrain(call))
const cat = ({ stdin, stdout }) => Effect.as(Stream.runForEach(stdin, stdout), 0)

const inMemory =
  (test, plugins = []) =>
  () =>
    Effect.gen(function* () {
      const [client, cluster, containers] = [yield* Client, yield* TestCluster, yield* TestContainers]
      const pod = yield* client.create(Kinds.Pod, {
        metadata: { name: "db" },
        spec: { containers: [{ name: "main", image: "none" }] },
      })
      yield* Effect.gen(() => test({ client, cluster, containers, pod }))
    }).pipe(Effect.scoped, Effect.provide(Layer.provideMerge(Kube.layer({ plugins }), TestCluster.layer())))

it.effect(
  "a script sees the command, and its output and exit code come back",
  inMemory(function* ({ containers, pod }) {
    yield* containers.onExec(({ pod, container, command, stdout, stderr }) =>
      Effect.gen(function* () {
        yield* stdout(JSON.stringify({ pod, container, command }))
        for (const byte of new TextEncoder().encode("\ufeffé")) yield* stderr(Uint8Array.of(byte))
        return 2
      }),
    )
    const { exitCode, stdout, stderr } = yield* Pods.exec(pod, ["psql", "-c", "a & b"])
    expect({ exitCode, stderr }).toEqual({ exitCode: 2, stderr: "\ufeffé" })
    expect(JSON.parse(stdout)).toEqual({
      pod: { namespace: "default", name: "db" },
      container: "main",
      command: ["psql", "-c", "a & b"],
    })
  }),
)

it.effect(
  "input far larger than any buffer passes through while output is read",
  inMemory(function* ({ containers, pod }) {
    yield* containers.onExec(cat)
    const stdin = "0123456789".repeat(500_000)
    expect((yield* Pods.exec(pod, ["cat"], { stdin })).stdout === stdin).toBe(true)
    expect((yield* Pods.exec(pod, ["cat"])).stdout).toBe("")
  }),
)

it.effect(
  "the limit counts both channels, and past it the program is left",
  inMemory(function* ({ containers, pod }) {
    yield* containers.onExec(({ stdout, stderr }) => Effect.as(Effect.zipRight(stdout("abc"), stderr("de")), 0))
    expect((yield* Pods.exec(pod, ["x"], { maxOutputBytes: 5 })).exitCode).toBe(0)
    expect((yield* failure(Pods.exec(pod, ["x"], { maxOutputBytes: 4 })))._tag).toBe("LimitExceeded")

    const left = yield* Deferred.make()
    const part = new Uint8Array(2 ** 16)
    yield* containers.onExec(({ stdout }) =>
      Effect.ensuring(Effect.forever(stdout(part)), Deferred.succeed(left, true)),
    )
    expect((yield* failure(Pods.exec(pod, ["yes"]))).message).toContain("longer than 16777216 bytes (maxOutputBytes)")
    yield* Deferred.await(left)
  }),
)

it.effect(
  "a Stream gives all output, and then fails if the command did",
  inMemory(function* ({ containers, pod }) {
    yield* containers.onExec(({ stdout, stderr }) => Effect.as(Effect.zipRight(stdout("a"), stderr("b")), 9))
    const seen = []
    const output = Stream.runForEach(Pods.execStream(pod, ["pg_dump"]), ({ channel, data }) =>
      Effect.sync(() => seen.push(`${channel} ${text(data)}`)),
    )
    expect((yield* failure(output)).message).toBe('A command in Pod "default/db" ended with exit code 9')
    expect(seen).toEqual(["stdout a", "stderr b"])
  }),
)

it.effect(
  "a stdin that fails ends the call with its error, and is not closed as if it were whole",
  inMemory(function* ({ containers, pod }) {
    let ended = false
    yield* containers.onExec((process) =>
      Effect.tap(cat(process), () =>
        Effect.sync(() => {
          ended = true
        }),
      ),
    )
    const stdin = Stream.concat(Stream.make("half"), Stream.fail("disk"))
    expect(yield* failure(Pods.exec(pod, ["cat"], { stdin }))).toBe("disk")
    expect(ended).toBe(false)
  }),
)

it.effect(
  "a script that fails cuts the connection, and a missing one is named",
  inMemory(function* ({ containers, pod }) {
    expect((yield* failure(Pods.exec(pod, ["x"]))).message).toContain("TestContainers.onExec")
    expect((yield* failure(Pods.attach(pod))).message).toContain("TestContainers.onAttach")
    expect((yield* failure((yield* Pods.portForward(pod, 80)).read)).message).toContain("TestContainers.onPortForward")
    yield* containers.onExec(() => Effect.fail("cut"))
    expect((yield* failure(Pods.exec(pod, ["x"])))._tag).toBe("TransportError")
  }),
)

it.effect(
  "scripts answer attach, with its terminal, and a port",
  inMemory(function* ({ containers, pod }) {
    yield* containers.onAttach(({ sizes, stderr }) =>
      Stream.runForEach(Stream.take(sizes, 1), ({ columns, rows }) => stderr(`${columns}x${rows}`)),
    )
    const [output] = yield* Stream.runCollect(Pods.attach(pod, { tty: { columns: 3, rows: 2 } }))
    expect([output.channel, text(output.data)]).toEqual(["stdout", "3x2"])

    yield* containers.onPortForward(({ port, read, write }) =>
      Stream.runForEach(Stream.take(read, 1), (data) => write(`${port} ${text(data)}`)),
    )
    const { read, write } = yield* Pods.portForward(pod, 5432)
    yield* write("ping")
    expect(yield* Stream.mkString(Stream.map(read, text))).toBe("5432 ping")
    expect((yield* failure(write("late"))).message).toContain("the connection has ended")
  }),
)

it.effect(
  "a refusal that invites a retry gets none, and does not repeat the arguments",
  inMemory(function* ({ cluster, pod }) {
    const message = 'denied: [psql hunter2] at "/exec?command=psql&command=p%40%24%24"'
    yield* cluster.inject(Fault.fail(429, { retryAfterSeconds: 0, message }), { subresource: "exec" })
    const error = yield* failure(Pods.exec(pod, ["psql", "hunter2", "p@$$"]))
    expect(error).toMatchObject({ _tag: "Throttled", detail: expect.stringContaining("denied") })
    expect(inspect(error, { depth: 9 })).not.toMatch(/hunter2|%40/)
    expect(yield* cluster.requests({ subresource: "exec" })).toHaveLength(1)
  }),
)

const noted = []
const noting = {
  name: "noting",
  aroundRequest: (request, next) =>
    Effect.tap(Effect.zip(next(request), Effect.currentSpan), ([{ status }, span]) =>
      Effect.sync(() => noted.push({ request, status, span: [span.name, ...span.attributes] })),
    ).pipe(Effect.map(([response]) => response)),
}

it.effect(
  "a plugin sees a create, and neither what it logs nor the span holds the arguments",
  inMemory(
    function* ({ containers }) {
      yield* containers.onExec(cat)
      yield* Pods.exec({ name: "db" }, ["psql", "hunter2"], { stdin: "hunter2" })
      expect(noted.at(-1)).toMatchObject({ request: { verb: "create", subresource: "exec" }, status: 101 })
      expect(inspect(noted, { depth: 9 }) + JSON.stringify(noted)).not.toContain("hunter2")
    },
    [noting],
  ),
)

it.effect(
  "a Pod that is replaced during the handshake is sent no input",
  inMemory(function* ({ client, cluster, containers, pod }) {
    const received = []
    yield* containers.onExec(({ stdin }) =>
      Effect.as(
        Stream.runForEach(stdin, (data) => Effect.sync(() => received.push(data))),
        0,
      ),
    )
    const held = yield* cluster.inject(Fault.holdRequest(), { subresource: "exec" })
    const call = yield* Effect.fork(failure(Pods.exec(pod, ["cat"], { stdin: "secret" })))
    yield* held.reached
    yield* client.delete(Kinds.Pod, pod, { gracePeriodSeconds: 0 })
    yield* client.create(Kinds.Pod, { metadata: { name: "db" }, spec: pod.spec })
    yield* held.release
    expect((yield* Fiber.join(call)).message).toContain("the Pod was replaced")
    expect(received).toEqual([])
  }),
)

it.effect(
  "bad input is refused by name",
  inMemory(function* ({ containers, pod }) {
    yield* containers.onExec(() => Effect.never)
    const calls = [
      ...["ls -l", [], [""], ["ls", 1], ["ls", "a\0"], ["ls", "\ud800"], undefined].map((command) => [
        "command",
        Pods.exec(pod, command),
      ]),
      ["maxOutputBytes", Pods.exec(pod, ["ls"], { maxOutputBytes: 0 })],
      ["stdinCloseTimeout", Pods.exec(pod, ["ls"], { stdinCloseTimeout: 0 })],
      ["stdin", Pods.exec(pod, ["ls"], { stdin: 5 })],
      ["tty", Pods.execStream(pod, ["ls"], { tty: { columns: -1, rows: 1 } })],
      ...[0, 65536, 1.5, "80"].map((port) => ["port", Pods.portForward(pod, port)]),
    ]
    for (const [field, call] of calls) expect(yield* failure(call)).toMatchObject({ _tag: "InvalidInput", field })
  }),
)

it.effect(
  "a handshake that is cut puts no argument in the debug log",
  inMemory(function* ({ cluster, pod }) {
    const causes = []
    const logger = Logger.make(({ cause }) => causes.push(Cause.pretty(cause)))
    yield* cluster.inject(Fault.cut({ afterBytes: 3 }), { subresource: "exec", verb: "get" })
    const error = yield* failure(Pods.exec(pod, ["psql", "hunter2"])).pipe(
      Effect.provide(Layer.merge(Logger.replace(Logger.defaultLogger, logger), Logger.minimumLogLevel(LogLevel.Debug))),
    )
    expect(error._tag).toBe("TransportError")
    expect(causes.join()).not.toContain("hunter2")
  }),
)
