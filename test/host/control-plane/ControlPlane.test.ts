import { readdirSync, readFileSync } from "node:fs"
import { join } from "node:path"
import { afterAll, afterEach, expect, it } from "@effect/vitest"
import { Effect, Layer } from "effect"
import { ControlPlane } from "effect-kube/control-plane"
import { vi } from "vitest"
import { makeHomes } from "../kubeconfig/files.js"

const folders = makeHomes()
afterAll(folders.remove)
afterEach(() => vi.unstubAllEnvs())

/** Starts from these scripts and no other program. Whatever the failure, it must leave no folder behind. */
const failure = ({ assets = {}, path = {}, options = {} }) =>
  Effect.gen(function* () {
    const temporary = folders.make()
    vi.stubEnv("KUBEBUILDER_ASSETS", folders.make(assets))
    vi.stubEnv("PATH", folders.make(path))
    vi.stubEnv("TMPDIR", temporary)
    const error = yield* Effect.flip(Effect.scoped(Layer.build(ControlPlane.layer(options))))
    expect(readdirSync(temporary)).toEqual([])
    return error
  })
const exits = (saying) => `#!/bin/sh\necho "${saying}" >&2\nexit 7\n`
const both = { etcd: exits("from the assets"), "kube-apiserver": exits("") }

it.effect.each([
  ["etcd", {}],
  ["kube-apiserver", { assets: { etcd: exits("") } }],
  ["kube-controller-manager", { assets: both, options: { controllerManager: true } }],
])("says how to get a missing %s", ([name, setup]) =>
  Effect.gen(function* () {
    const { message } = yield* failure(setup)
    expect(message).toContain(`${name} is neither in KUBEBUILDER_ASSETS (${process.env.KUBEBUILDER_ASSETS}) nor on the`)
    expect(message).toMatch(/micromamba create .*setup-envtest/s)
  }),
)

it.effect("prefers the assets to the PATH, and shows the last words of a program that exits", () =>
  Effect.gen(function* () {
    const path = { ...both, etcd: exits("from the PATH") }
    expect(yield* failure({ assets: both, path })).toMatchObject({
      detail: "etcd exited with code 7 before it was ready",
      log: "from the assets",
    })
    expect((yield* failure({ path })).log).toBe("from the PATH")
  }),
)

it.effect("begins again, twice at most, when a port is taken", () =>
  Effect.gen(function* () {
    const journal = join(folders.make(), "starts")
    const etcd = exits("bind: address already in use").replace("\n", `\necho start >> "${journal}"\n`)
    expect((yield* failure({ assets: { ...both, etcd } })).log).toContain("address already in use")
    expect(readFileSync(journal, "utf8")).toBe("start\n".repeat(3))
  }),
)

it.effect.each([
  ["--bind-address=127.0.0.2", "stays on a free loopback port"],
  ["--secure_port=1", "stays on a free loopback port"],
  ["watch-cache=false", "expected --name or --name=value"],
])("refuses the flag %s", ([flag, detail]) =>
  Effect.gen(function* () {
    expect(yield* failure({ options: { apiServerFlags: [flag] } })).toMatchObject({
      _tag: "InvalidInput",
      field: "apiServerFlags",
      detail: expect.stringContaining(detail),
    })
  }),
)
