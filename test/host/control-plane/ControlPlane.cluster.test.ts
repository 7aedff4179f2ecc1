import { execFileSync } from "node:child_process"
import { existsSync, readdirSync, rmSync } from "node:fs"
import { dirname } from "node:path"
import { afterAll, expect, it } from "@effect/vitest"
import { Effect, Layer, Schedule } from "effect"
import { Client, Kinds } from "effect-kube"
import { ControlPlane } from "effect-kube/control-plane"
import { vi } from "vitest"
import { makeHomes } from "../kubeconfig/files.js"

const folders = makeHomes()
afterAll(folders.remove)

/** The command lines of the processes that work in a folder. */
const processesIn = (folder) =>
  execFileSync("ps", ["-A", "-ww", "-o", "args="], { encoding: "utf8" })
    .split("\n")
    .filter((line) => line.includes(folder))
const programsIn = (folder) =>
  processesIn(folder)
    .map((line) => /[^/]+$/.exec(line.split(" ")[0])[0])
    .sort()

it.live("survives a crash, goes back to a snapshot, and leaves nothing behind", () =>
  Effect.gen(function* () {
    const story = Effect.gen(function* () {
      const [plane, client] = [yield* ControlPlane, yield* Client]
      const folder = dirname(plane.kubeconfig)
      const create = (name, metadata = {}) => client.create(Kinds.ConfigMap, { metadata: { name, ...metadata } })
      const names = Effect.map(client.list(Kinds.ConfigMap, { namespace: "default" }), ({ items }) =>
        items.map(({ metadata }) => metadata.name),
      )
      expect(programsIn(folder)).toEqual(["etcd", "kube-apiserver"])
      const addresses = processesIn(folder).flatMap((line) =>
        line.match(/(?<=listen-\w+-urls=http:..|bind-address=)[^:\s]+/g),
      )
      expect(addresses).toEqual(Array(3).fill("127.0.0.1"))

      yield* create("before")
      const snapshot = yield* plane.snapshot
      let latest = yield* create("after")
      for (let round = 0; round < 50; round++) {
        latest = yield* client.update(Kinds.ConfigMap, { ...latest, data: { round: `${round}` } })
      }

      yield* plane.stopApiServer
      expect(programsIn(folder)).toEqual(["etcd"])
      expect((yield* Effect.flip(names))._tag).toBe("TransportError")
      yield* plane.startApiServer
      expect(yield* names).toEqual(["after", "before"])

      for (const name of ["first", "second"]) {
        yield* snapshot.rollBack
        expect(yield* names).toEqual(["before"])
        const { metadata } = yield* create(name)
        expect(Number(metadata.resourceVersion)).toBeLessThan(Number(latest.metadata.resourceVersion))
      }

      // A snapshot that is not there must not cost the data.
      for (const name of readdirSync(folder))
        if (name.startsWith("snapshot-")) rmSync(`${folder}/${name}`, { recursive: true })
      expect((yield* Effect.flip(snapshot.rollBack))._tag).toBe("ControlPlaneError")
      expect(yield* names).toEqual(["before", "second"])

      yield* plane.startControllerManager
      const owner = { apiVersion: "v1", kind: "ConfigMap", name: "after", uid: latest.metadata.uid }
      yield* create("orphan", { ownerReferences: [owner] })
      yield* Effect.repeat(names, { while: (now) => now.includes("orphan"), schedule: Schedule.spaced(100) })
      expect(programsIn(folder)).toEqual(["etcd", "kube-apiserver", "kube-controller-manager"])
      return folder
    })
    const folder = yield* Effect.provide(story, Layer.provideMerge(Client.layer, ControlPlane.layer()))
    expect([processesIn(folder), existsSync(folder)]).toEqual([[], false])
  }),
)

it.effect("shows why the API server would not start, and stops etcd", () =>
  Effect.gen(function* () {
    const temporary = folders.make()
    vi.stubEnv("TMPDIR", temporary)
    const layer = ControlPlane.layer({ apiServerFlags: ["--no-such-flag"] })
    const error = yield* Effect.flip(Effect.scoped(Layer.build(layer)))
    expect(error.message).toMatch(/kube-apiserver exited with code 1.*unknown flag: --no-such-flag/s)
    expect([processesIn(temporary), readdirSync(temporary)]).toEqual([[], []])
  }).pipe(Effect.ensuring(Effect.sync(() => vi.unstubAllEnvs()))),
)
