import { spawn } from "node:child_process"
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs"
import { tmpdir } from "node:os"
import { join } from "node:path"
import { fileURLToPath } from "node:url"
import { expect, layer } from "@effect/vitest"
import { Effect, Fiber, Layer, Logger } from "effect"
import { Client, Kinds, LeaderElection } from "effect-kube"
import { ControlPlane } from "effect-kube/control-plane"
import { until } from "../support/until.js"

const controllerManagerFlags = [
  "--leader-elect=true",
  "--leader-elect-lease-duration=4s",
  "--leader-elect-renew-deadline=3s",
  "--leader-elect-retry-period=500ms",
]
const timing = { leaseDuration: 4000, renewDeadline: 3000, retryPeriod: 300 }

const specOf = (ref) => Effect.flatMap(Client, (client) => Effect.map(client.get(Kinds.Lease, ref), ({ spec }) => spec))

const makeJournal = Effect.acquireRelease(
  Effect.sync(() => mkdtempSync(join(tmpdir(), "effect-kube-journal-"))),
  (folder) => Effect.sync(() => rmSync(folder, { recursive: true })),
).pipe(
  Effect.map((folder) => join(folder, "journal")),
  Effect.tap((journal) => writeFileSync(journal, "")),
)

const startReplica = (...args) =>
  Effect.acquireRelease(
    Effect.sync(() => {
      const script = fileURLToPath(new URL("replica.ts", import.meta.url))
      const child = spawn(process.execPath, ["--import", "tsx", script, ...args], {
        stdio: ["pipe", "ignore", "inherit"],
      })
      const exit = new Promise((resolve) => child.once("exit", resolve))
      return { child, exited: Effect.promise(() => exit) }
    }),
    ({ child, exited }) => Effect.suspend(() => (child.kill("SIGKILL") ? exited : Effect.void)),
  )

const Live = Client.layer.pipe(
  Layer.provideMerge(ControlPlane.layer({ controllerManagerFlags })),
  Layer.merge(Logger.remove(Logger.defaultLogger)),
)

layer(Live, { excludeTestServices: true, timeout: "120 seconds" })("leader election on a real server", (it) => {
  it.scoped("three processes never work at once through a kill, an outage and a clean stop", () =>
    Effect.gen(function* () {
      const plane = yield* ControlPlane
      const journal = yield* makeJournal
      const lines = () =>
        readFileSync(journal, "utf8")
          .split("\n")
          .map((line) => line.split(" "))
      const nth = (n, what) =>
        until(
          `"${what}" is in the journal ${n} times`,
          Effect.sync(() => lines().filter((line) => line[1] === what)[n - 1]?.[0]),
        )
      const replicas = {}
      for (const name of ["a", "b", "c"]) replicas[name] = yield* startReplica(plane.kubeconfig, journal, name)
      yield* nth(3, "stands")

      const killed = yield* nth(1, "begins")
      replicas[killed].child.kill("SIGKILL")
      const cutOff = yield* nth(2, "begins")

      yield* plane.stopApiServer
      expect(yield* nth(1, "lost")).toBe(cutOff)
      yield* plane.startApiServer

      const stopped = yield* nth(3, "begins")
      replicas[stopped].child.stdin.end()
      expect(yield* replicas[stopped].exited).toBe(0)
      const last = yield* nth(4, "begins")
      replicas[last].child.stdin.end()
      expect(yield* replicas[last].exited).toBe(0)

      // Appends are in the order in which they happened, so an overlap would show as interleaved lines.
      const story = lines()
        .filter(([, what]) => ["begins", "works", "ends"].includes(what))
        .map((line) => line.join(" "))
        .filter((line, i, all) => line !== all[i - 1])
      const term = (name) => [`${name} begins`, `${name} works`, `${name} ends`]
      expect(story).toEqual([...term(killed).slice(0, 2), ...term(cutOff), ...term(stopped), ...term(last)])
      expect(yield* specOf({ name: "replicas" })).toMatchObject({
        holderIdentity: "",
        leaseDurationSeconds: 1,
        leaseTransitions: 3,
      })
    }),
  )

  it.scoped("kube-controller-manager and our elector each wait while the other renews", () =>
    Effect.gen(function* () {
      const plane = yield* ControlPlane
      const ref = { name: "kube-controller-manager", namespace: "kube-system" }
      const stand = Effect.gen(function* () {
        const leading = yield* Effect.makeLatch()
        const work = Effect.zipRight(leading.open, Effect.never)
        const fiber = yield* Effect.forkScoped(LeaderElection.run(work, { ...ref, ...timing, identity: "ours" }))
        return { fiber, leading: leading.await }
      })
      const holderIs = (what, test) =>
        until(
          what,
          Effect.map(specOf(ref), (spec) => test(spec.holderIdentity) && spec),
        )
      /** Follows the holder's renewals for longer than a rival takes to find a Lease expired. */
      const keeps = (held) =>
        Effect.gen(function* () {
          const { renewTime: from } = yield* specOf(ref)
          const renewed = (spec) => Date.parse(spec.renewTime) - Date.parse(from) > 6000 && spec
          const spec = yield* until("the holder has renewed for 6 s", Effect.map(specOf(ref), renewed))
          expect(spec).toEqual({ ...held, renewTime: spec.renewTime })
        })

      const first = yield* stand
      yield* first.leading
      const ours = yield* specOf(ref)
      yield* plane.startControllerManager
      yield* keeps(ours)

      yield* Fiber.interrupt(first.fiber)
      const theirs = yield* holderIs("it takes the released Lease", (holder) => holder && !holder.startsWith("ours_"))
      expect(theirs.leaseTransitions).toBe(1)
      const second = yield* stand
      yield* keeps(theirs)

      yield* plane.stopControllerManager
      const abandoned = yield* specOf(ref)
      yield* second.leading
      const taken = yield* specOf(ref)
      expect(taken).toMatchObject({ holderIdentity: expect.stringMatching(/^ours_/), leaseTransitions: 2 })
      expect(Date.parse(taken.acquireTime) - Date.parse(abandoned.renewTime)).toBeGreaterThanOrEqual(4000)
    }),
  )

  it.scoped("a leader keeps others' edits to its Lease, and creates it again when it is deleted", () =>
    Effect.gen(function* () {
      const client = yield* Client
      const ref = { name: "meddled" }
      const work = Effect.gen(function* () {
        const body = { metadata: { labels: { team: "web" } } }
        const edited = yield* client.patch(Kinds.Lease, ref, { type: "merge", body })
        const renewed = yield* until(
          "it renews",
          Effect.map(client.get(Kinds.Lease, ref), (lease) => lease.spec.renewTime !== edited.spec.renewTime && lease),
        )
        expect(renewed.metadata.labels).toEqual({ team: "web" })
        yield* client.delete(Kinds.Lease, ref)
        const reborn = yield* until("it is back", specOf(ref))
        expect(reborn).toEqual({ ...edited.spec, renewTime: reborn.renewTime, leaseDurationSeconds: 4 })
      })
      yield* LeaderElection.run(work, { ...ref, ...timing, leaseDuration: 3500 })
    }),
  )

  it.effect("the server refuses three fractional digits and a duration of 0", () =>
    Effect.gen(function* () {
      const client = yield* Client
      const refusal = (spec) => Effect.flip(client.create(Kinds.Lease, { metadata: { name: "refused" }, spec }))
      expect((yield* refusal({ renewTime: new Date(0).toISOString() })).code).toBe(400)
      expect((yield* refusal({ leaseDurationSeconds: 0 })).code).toBe(422)
    }),
  )
})
