import { existsSync, readFileSync, rmSync } from "node:fs"
import { join } from "node:path"
import { inspect } from "node:util"
import { afterAll, describe, expect, it } from "@effect/vitest"
import { Effect, Fiber, FiberRef, TestClock } from "effect"
import { vi } from "vitest"
import { config, credential, execUser, makeHomes, plugin, trusted, V1, write } from "./files.js"
import { clientAt, logTo, seen } from "./machine.js"
import { SECRET } from "./refusals.js"
import { authority, startServers } from "./servers.js"

const servers = await startServers()
const homes = makeHomes()
afterAll(() => servers.close().then(homes.remove))

const cluster = { server: `https://127.0.0.1:${servers.ports.main}`, ...trusted }
const token = Effect.map(seen, ({ authorization }) => authorization.replace("Bearer ", ""))
const user = Effect.map(seen, (request) => request.user)
const [alice, bob] = ["alice", "bob"].map((name) => authority.client(name, "dev"))
const eventually = (check) => Effect.promise(() => vi.waitFor(check, { timeout: 30_000, interval: 10 }))

/** Runs a generator, which is given the home folder, with a client made from these files. */
const at =
  (files, body, env = {}) =>
  () => {
    const home = homes.make(files)
    return Effect.provide(
      Effect.gen(() => body(home)),
      clientAt(home, env),
    )
  }

describe("files are read again as they rotate", () => {
  const withToken = (text) => ({ ".kube/config": config(cluster, { tokenFile: "../token" }), token: text })
  const rotates = (file) =>
    function* (home) {
      write(home, { [file]: "second\n" })
      yield* TestClock.adjust("59 seconds")
      expect(yield* token).toBe("first")
      yield* TestClock.adjust("1 second")
      expect(yield* token).toBe("second")
    }

  it.effect("tokenFile, after a minute", at(withToken("first"), rotates("token")))

  it.effect(
    "a Pod's token, after a minute",
    at({ "pod/token": "first", "pod/ca.crt": authority.cert }, rotates("pod/token"), {
      KUBERNETES_SERVICE_HOST: "127.0.0.1",
      KUBERNETES_SERVICE_PORT: String(servers.ports.main),
    }),
  )

  it.effect(
    "callers that share the reading keep their own FiberRefs, in which a controller's identity is",
    at(withToken("first"), function* () {
      const identity = FiberRef.unsafeMake("nobody")
      yield* TestClock.adjust("1 minute")
      const as = (name) => Effect.locally(Effect.zipRight(token, FiberRef.get(identity)), identity, name)
      expect(yield* Effect.forEach(["one", "two", "three"], as, { concurrency: 3 })).toEqual(["one", "two", "three"])
    }),
  )

  it.effect(
    "at once after a 401",
    at(withToken("stale"), function* (home) {
      expect((yield* Effect.flip(token))._tag).toBe("Unauthorized")
      write(home, { token: "fresh" })
      expect(yield* token).toBe("fresh")
    }),
  )

  it.effect(
    "the last token serves while its file is gone",
    at(withToken("first"), function* (home) {
      const lines = []
      rmSync(join(home, "token"))
      yield* TestClock.adjust("1 minute")
      expect(yield* Effect.provide(token, logTo(lines))).toBe("first")
      expect(lines).toEqual([expect.stringContaining("Keeping the last credentials")])
    }),
  )

  const pair = { "client-certificate": "../cert", "client-key": "../key" }
  it.effect(
    "a client certificate, once both halves have changed",
    at({ ".kube/config": config(cluster, pair), ...alice }, function* (home) {
      expect(yield* user).toBe("alice")
      write(home, { cert: bob.cert })
      yield* TestClock.adjust("1 minute")
      expect(yield* Effect.provide(user, logTo([]))).toBe("alice")
      write(home, { key: bob.key })
      yield* TestClock.adjust("1 minute")
      expect(yield* user).toBe("bob")
    }),
  )
})

describe("an exec plugin", () => {
  const using = (code) => ({
    ".kube/config": config(cluster, execUser({ args: [SECRET], env: [{ name: "KEY", value: SECRET }] })),
    ".kube/bin/plugin": plugin(code),
  })
  const runs = (home) => readFileSync(join(home, ".kube/bin/runs")).length
  const together = (effect) => Effect.all(Array(10).fill(effect), { concurrency: "unbounded" })
  const hourly = "expirationTimestamp: new Date(run * 3600_000)"

  it.effect(
    "runs once for concurrent callers, and again only at expiry",
    at(using(`print({ token: "t" + run, ${hourly} })`), function* (home) {
      expect(existsSync(join(home, ".kube/bin/runs"))).toBe(false)
      expect(yield* together(token)).toEqual(Array(10).fill("t1"))
      yield* TestClock.adjust("59 minutes")
      expect(yield* token).toBe("t1")
      yield* TestClock.adjust("1 minute")
      expect(yield* together(token)).toEqual(Array(10).fill("t2"))
      expect(runs(home)).toBe(2)
    }),
  )

  it.effect(
    "runs again after a 401, and a token without an expiry is kept",
    at(using('print({ token: run === 1 ? "stale" : "t" + run })'), function* () {
      expect(yield* token).toBe("t2")
      yield* TestClock.adjust("1000 days")
      expect(yield* token).toBe("t2")
    }),
  )

  const identities = JSON.stringify(
    [alice, bob].map((id) => ({ clientCertificateData: id.cert, clientKeyData: id.key })),
  )
  it.effect(
    "has its new certificate presented, although a connection with the old one is idle",
    at(using(`print({ ...${identities}[run - 1], ${hourly} })`), function* () {
      expect(yield* user).toBe("alice")
      yield* TestClock.adjust("1 hour")
      expect(yield* user).toBe("bob")
    }),
  )

  it.effect(
    "shares one failure among concurrent callers, and is tried again later",
    at(using('run === 1 ? process.exit(1) : print({ token: "t" + run })'), function* () {
      const errors = yield* together(Effect.flip(token))
      expect(errors.map((error) => error._tag)).toEqual(Array(10).fill("CredentialsError"))
      expect(yield* token).toBe("t2")
    }),
  )

  const hanging = using('fs.writeFileSync(__dirname + "/pid", process.pid + "\\n"); setTimeout(() => {}, 60_000)')
  const pidOf = (home) => eventually(() => Number(/^\d+\n/.exec(readFileSync(join(home, ".kube/bin/pid"), "utf8"))[0]))
  const expectGone = (pid) => eventually(() => expect(() => process.kill(pid, 0)).toThrow("ESRCH"))

  it.effect(
    "is killed after five minutes",
    at(hanging, function* (home) {
      const caller = yield* Effect.fork(Effect.flip(token))
      const pid = yield* pidOf(home)
      yield* TestClock.adjust("5 minutes")
      expect((yield* Fiber.join(caller)).message).toContain("did not finish in 5 minutes")
      yield* expectGone(pid)
    }),
  )

  it.effect("is killed when the layer closes", () =>
    Effect.flatMap(
      at(hanging, function* (home) {
        yield* Effect.fork(token)
        return yield* pidOf(home)
      })(),
      expectGone,
    ),
  )

  for (const [output, problem] of [
    [`{"status": {"token": "${SECRET}`, "something other than JSON"],
    [SECRET, "did not print an ExecCredential"],
    [credential({ token: SECRET }, `${V1}beta1`), `did not print an ExecCredential of ${V1}`],
    [credential({ Token: SECRET }), "neither a token nor a certificate"],
    [credential({ token: SECRET, expirationTimestamp: SECRET }), "not a time"],
    [credential({ token: SECRET, expirationTimestamp: "2030-01-02 03:04" }), "not a time"],
    [credential({ token: `${SECRET}\nx` }), "characters that a header cannot carry"],
    [credential({ clientCertificateData: alice.cert, clientKeyData: SECRET }), "no matching status.clientKeyData"],
    [SECRET.repeat(100_000), "printed more than"],
  ]) {
    it.effect(
      `is not quoted when it fails with "${problem}"`,
      at(using(`console.log(${JSON.stringify(output)})`), function* () {
        const error = yield* Effect.flip(token)
        expect(error).toMatchObject({ _tag: "CredentialsError", message: expect.stringContaining(problem) })
        expect(inspect(error, { depth: 10 })).not.toContain(SECRET)
      }),
    )
  }
})
