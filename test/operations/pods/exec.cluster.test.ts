import { once } from "node:events"
import { readFileSync, writeFileSync } from "node:fs"
import { connect, createServer } from "node:net"
import { inspect } from "node:util"
import { expect, layer } from "@effect/vitest"
import { Context, Effect, Either, Fiber, Layer, Stream } from "effect"
import { Client, Deploy, Kinds, Manifests, Pods } from "effect-kube"
import { ControlPlane } from "effect-kube/control-plane"
import { Kubeconfig } from "effect-kube/kubeconfig"
import { PortForward } from "effect-kube/port-forward"
import { withDryRun } from "../../../src/client/dryRun.js"
import { fetchJson } from "../../../src/client/read.js"
import { listen } from "../../host/kubeconfig/servers.js"
import { kubeconfigOf } from "../../support/accounts.js"
import { mockKubelet } from "../../support/kubelet.js"
import { observed, onRealServer, realServer } from "../../support/realServer.js"
import { until } from "../../support/until.js"

const Kubelet = Context.GenericTag("Kubelet")
const text = (bytes) => new TextDecoder().decode(bytes)
const printed = (output) => Stream.mkString(Stream.map(output, ({ data }) => text(data)))

/** Runs a test with a Pod of its own. `runs` gives what the kubelet was asked for it. */
const withPod = (test) => () =>
  Effect.gen(function* () {
    const [client, kubelet] = [yield* Client, yield* Kubelet]
    const spec = { nodeName: kubelet.nodeName, containers: [{ name: "main", image: "none" }] }
    const pod = yield* client.create(Kinds.Pod, { metadata: { generateName: "shell-" }, spec })
    const runs = () => kubelet.streams.filter((run) => run.pod === pod.metadata.name)
    const { minor } = yield* fetchJson(client, { verb: "get", resource: Kinds.Pod, path: ["version"] })
    yield* Effect.gen(() => test({ client, pod, runs, hasV5: Number(minor) >= 30 }))
  }).pipe(Effect.scoped)

/** Waits until a count has stopped rising, and gives it. */
const settled = (count) => {
  const seen = []
  return until(
    "the count stands still",
    Effect.sync(() => seen.push(count()) > 10 && seen.at(-1) === seen.at(-10) && seen.at(-1)),
  )
}

layer(Layer.provideMerge(Layer.scoped(Kubelet, mockKubelet), realServer()), onRealServer)(
  "through a real server",
  (it) => {
    // With stdin, a server that has v5 speaks SPDY to the kubelet. Without, it passes the WebSocket on.
    for (const [how, options] of [
      ["without stdin", {}],
      ["with stdin", { stdin: "" }],
    ]) {
      it.effect(
        `exit codes, binary output and arguments arrive unchanged, ${how}`,
        withPod(function* ({ pod, runs, hasV5 }) {
          for (const exitCode of [0, 1, 137, 255]) {
            const result = yield* Pods.exec(pod, ["exit", `${exitCode}`], options)
            expect(result).toMatchObject({ exitCode, stdout: "out", stderr: "err" })
          }
          const { stdoutBytes } = yield* Pods.exec(pod, ["bytes", "1000"], options)
          expect(
            Buffer.compare(
              stdoutBytes,
              Uint8Array.from({ length: 256_000 }, (_, at) => at),
            ),
          ).toBe(0)
          const args = ["a b", `"it's"`, "x&command=y", "", "1+1=2;#%20,", "\n\\", "ü😀", "a b"]
          expect(JSON.parse((yield* Pods.exec(pod, ["args", ...args], options)).stdout)).toEqual(args)
          expect(runs().map(({ over }) => over)).toEqual(
            Array(6).fill(hasV5 && options.stdin === "" ? "SPDY/3.1" : "websocket"),
          )
        }),
      )

      it.effect(
        `a terminal gets each size, and has one channel, ${how}`,
        withPod(function* ({ pod }) {
          const tty = Stream.make({ columns: 80, rows: 24 }, { columns: 120, rows: 40 })
          expect(yield* printed(Pods.execStream(pod, ["sizes", "2"], { ...options, tty }))).toBe(
            '{"Width":80,"Height":24}{"Width":120,"Height":40}',
          )
          const output = Pods.execStream(pod, ["exit", "0"], { ...options, tty: true })
          expect(yield* printed(Stream.filter(output, ({ channel }) => channel === "stdout"))).toBe("outerr")
        }),
      )

      it.effect(
        `a program that cannot start is an error without its arguments, ${how}`,
        withPod(function* ({ pod }) {
          const error = yield* Effect.flip(Pods.exec(pod, ["psql", "--password=hunter2"], options))
          expect(error.message).toMatch(/psql.*executable file not found/)
          expect(inspect(error, { depth: 9 })).not.toContain("hunter2")
        }),
      )

      it.effect(
        `a reader that waits holds the program back, and one that leaves closes the connection, ${how}`,
        withPod(function* ({ pod, runs }) {
          const output = Pods.execStream(pod, ["bytes", `${2 ** 22}`], options)
          const reader = yield* Effect.fork(Stream.runForEach(output, () => Effect.never))
          expect(yield* settled(() => runs()[0]?.sent)).toBeLessThan(2 ** 27)
          yield* Fiber.interrupt(reader)
          yield* until(
            "the kubelet's connection closes",
            Effect.sync(() => runs()[0].closed),
          )
        }),
      )
    }

    it.effect(
      "stdin is closed at its end, and a server that cannot do that says so",
      withPod(function* ({ pod, hasV5 }) {
        const stdin = Stream.make("one ", Uint8Array.of(116, 119, 111))
        const cat = Pods.exec(pod, ["cat"], { stdin, stdinCloseTimeout: "100 millis" })
        if (hasV5) expect(yield* cat).toMatchObject({ exitCode: 0, stdout: "one two" })
        else expect((yield* Effect.flip(cat)).message).toContain("this server cannot close stdin")
        expect(yield* Pods.exec(pod, ["head", "7"], { stdin })).toMatchObject({ exitCode: 0, stdout: "one two" })
      }),
    )

    it.effect(
      "a program that does not read holds its stdin back",
      withPod(function* ({ pod }) {
        let pulled = 0
        const part = new Uint8Array(2 ** 20)
        const next = Effect.sync(() => {
          pulled++
          return part
        })
        const stdin = Stream.mapEffect(Stream.range(1, 1024), () => next)
        yield* Effect.fork(Pods.exec(pod, ["sleep"], { stdin }))
        expect(yield* settled(() => pulled)).toBeLessThan(128)
      }),
    )

    it.effect(
      "a cut connection to the kubelet is an error, and the command is not run again",
      withPod(function* ({ pod, runs }) {
        for (const options of [{}, { stdin: "", closeStdin: false }])
          expect((yield* Effect.flip(Pods.exec(pod, ["cut"], options)))._tag).toBe("TransportError")
        expect(runs()).toHaveLength(2)
      }),
    )

    it.effect(
      "a server that closes stdin reports such a cut as success, which is why it is asked to only then",
      withPod(function* ({ pod, hasV5 }) {
        const outcome = Effect.match(Pods.exec(pod, ["cut"], { stdin: "" }), {
          onSuccess: ({ exitCode }) => exitCode,
          onFailure: ({ _tag }) => _tag,
        })
        expect(yield* outcome).toBe(hasV5 ? 0 : "TransportError")
      }),
    )

    it.effect(
      "a cut connection to the API server is an error",
      withPod(function* ({ pod }) {
        const { server, kubeconfig } = yield* ControlPlane
        const toServer = createServer((local) => {
          const upstream = connect(new URL(server).port, "127.0.0.1").on("error", () => {})
          local
            .on("close", () => upstream.destroy())
            .pipe(upstream)
            .pipe(local)
        })
        const relay = yield* Effect.acquireRelease(
          Effect.promise(() => listen(toServer)),
          ({ close }) => Effect.promise(close),
        )
        const path = `${kubeconfig}.relay`
        writeFileSync(path, readFileSync(kubeconfig, "utf8").replace(server, `https://127.0.0.1:${relay.port}`))
        const cut = Effect.sync(() => {
          for (const socket of relay.sockets) socket.destroy()
        })
        for (const stdin of [undefined, Stream.never]) {
          const call = Stream.runForEach(Pods.execStream(pod, ["sleep"], { stdin }), () => cut)
          const error = yield* Effect.flip(
            Effect.provide(call, Layer.provide(Client.layer, Kubeconfig.layer({ path }))),
          )
          expect(error).toMatchObject({ _tag: "TransportError", detail: expect.stringContaining("1006") })
        }
      }),
    )

    it.effect(
      "a Pod that was read is not mistaken for a new one of its name",
      withPod(function* ({ client, pod, runs }) {
        const { name } = pod.metadata
        yield* client.delete(Kinds.Pod, pod, { gracePeriodSeconds: 0 })
        yield* client.create(Kinds.Pod, { metadata: { name }, spec: pod.spec })
        for (const call of [Pods.exec(pod, ["echo"]), Stream.runDrain(Pods.attach(pod)), Pods.portForward(pod, 7)])
          expect(yield* Effect.flip(call)).toMatchObject({ _tag: "NotFound", reason: "Replaced" })
        expect(runs()).toEqual([])
        expect((yield* Pods.exec({ name }, ["echo"])).exitCode).toBe(0)
      }),
    )

    it.effect(
      "a wrong container and a dry run start nothing",
      withPod(function* ({ pod, runs }) {
        expect((yield* Effect.flip(Pods.exec(pod, ["echo"], { container: "other" })))._tag).toBe("Invalid")
        expect((yield* Effect.flip(withDryRun(Pods.exec(pod, ["echo"])))).message).toContain("it has no dry run")
        expect(runs()).toEqual([])
      }),
    )

    it.effect(
      "each call is forbidden until Deploy's permission names it",
      withPod(function* ({ pod }) {
        const calls = {
          exec: Pods.exec(pod, ["echo"]),
          attach: Stream.runDrain(Pods.attach(pod, { stdin: "hello" })),
          portForward: Effect.scoped(Pods.portForward(pod, 7)),
        }
        for (const [call, allowed] of Object.entries(calls)) {
          const account = { name: call.toLowerCase(), namespace: "default" }
          const objects = Deploy.manifests({ ...account, image: "none", permissions: { connectsToPods: [call] } })
          yield* Manifests.apply(Either.getOrThrow(objects))
          const client = Layer.provide(Client.layer, Kubeconfig.layer({ path: yield* kubeconfigOf(account) }))
          yield* until(`${call} is allowed`, Effect.as(Effect.provide(allowed, client), true))
          for (const other of Object.values(calls).filter((other) => other !== allowed))
            expect(yield* Effect.flip(Effect.provide(other, client))).toMatchObject({ _tag: "Forbidden", code: 403 })
        }
      }),
    )

    it.effect(
      "a port carries bytes both ways, and one where nothing listens fails",
      withPod(function* ({ pod }) {
        const { read, write } = yield* Pods.portForward(pod, 7)
        for (const part of [Uint8Array.of(7, 0), Uint8Array.of(255, 0, 1)]) {
          yield* write(part)
          expect([...(yield* Stream.runCollect(Stream.take(read, 1)))]).toEqual([part])
        }
        const refused = yield* Pods.portForward(pod, 8080)
        expect((yield* Effect.flip(Stream.runDrain(refused.read))).message).toContain("port 8080: connection refused")
      }),
    )

    it.effect(
      "a local port leads to the Pod's for each connection, until its scope closes",
      withPod(function* ({ pod, runs }) {
        yield* observed(function* ({ log }) {
          const { host, port } = yield* PortForward.listen(pod, 80)
          const get = (path) => Effect.promise(async () => (await fetch(`http://${host}:${port}${path}`)).text())
          expect(yield* Effect.all([get("/a"), get("/b")], { concurrency: 2 })).toEqual([
            "GET /a HTTP/1.1",
            "GET /b HTTP/1.1",
          ])
          expect((yield* Effect.flip(PortForward.listen(pod, 80, { localPort: port })))._tag).toBe("ListenError")
          expect((yield* Effect.flip(PortForward.listen({ name: "absent" }, 80)))._tag).toBe("NotFound")

          const refused = connect(yield* PortForward.listen(pod, 8080)).resume()
          expect(yield* Effect.promise(() => once(refused, "error"))).toMatchObject([{ code: "ECONNRESET" }])
          expect(log).toEqual([expect.stringContaining("connection refused")])

          const echo = yield* PortForward.listen(pod, 7)
          const [left, kept] = [connect(echo), connect(echo).on("error", () => {})]
          for (const local of [left, kept]) {
            local.write("ping")
            expect(`${yield* Effect.promise(() => once(local, "data"))}`).toBe("ping")
          }
          left.end()
          yield* until(
            "one connection is left",
            Effect.sync(() => runs().filter(({ closed }) => !closed).length === 1),
          )
        })
        yield* until(
          "none is left",
          Effect.sync(() => runs().every(({ closed }) => closed)),
        )
      }),
    )
  },
)
