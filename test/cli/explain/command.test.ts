import { join } from "node:path"
import { expect, it } from "@effect/vitest"
import { Effect } from "effect"
import { afterEach, beforeEach, vi } from "vitest"
import { change, copier, inMemory, serve } from "../../observability/operator.js"
import { makeFolder } from "../bench/folder.js"
import { command } from "../types/definitions.js"

const { folder } = makeFolder()
beforeEach(() => {
  vi.stubEnv("KUBECONFIG", join(folder, "none"))
  vi.stubEnv("KUBERNETES_SERVICE_HOST", "")
})
afterEach(() => vi.unstubAllEnvs())

const explain = (...args) =>
  Effect.promise(() =>
    command("explain", ...args).then(
      ({ result }) => result,
      ({ message }) => `Failed: ${message}`,
    ),
  )

const start = Effect.gen(function* () {
  const address = yield* serve()
  vi.stubEnv("EFFECT_KUBE_EXPLAIN_PORT", String(address.explanations.port))
  yield* Effect.forkScoped(copier())
  return address
})

it.scopedLive("it prints a key's runs with their causes and writes, and without a key the overview", () =>
  Effect.gen(function* () {
    yield* start
    yield* change("web", { color: "red" })
    yield* change("web", { color: "blue" })
    yield* change("broken", { fail: "the disk is full" })
    const story = yield* explain("configmap/web")
    expect(story).toMatch(/^default\/web waits for a change\.\nController copier, for configmaps, at http:/)
    expect(story).toMatch(
      /cause +configmaps default\/web updated.*\(data\.color\)\n +write +apply secrets default\/web: sent/,
    )
    for (const args of [["ConfigMap/web"], ["configmaps", "web", "-n", "default"]])
      expect(JSON.parse(yield* explain(...args, "--json"))).toMatchObject([{ key: "default/web", runs: [{}, {}] }])
    expect(yield* explain("configmap/web", "-n", "other")).toContain("other/web is not among the configmaps")
    expect(yield* explain()).toMatch(
      /1 failing.*Failing:\n +default\/broken .*the disk is full.*Informers:.*watching, 2 objects/s,
    )
  }).pipe(Effect.provide(inMemory())),
)

it.scopedLive("no control character from the cluster is printed, and an error cannot forge a line", () =>
  Effect.gen(function* () {
    yield* start
    const fail = "\u001b[2J\u009b31m\u202e\u0007\rgone\nWarnings:"
    yield* change("web", { fail })
    for (const args of [["configmap/web"], ["configmap/web", "--json"], [], ["--json"]]) {
      const printed = yield* explain(...args)
      expect(printed).toContain("\\u001b[2J\\u009b31m\\u202e")
      expect(printed.replaceAll("\n", "")).not.toMatch(/[\p{Cc}\p{Cf}]/u)
      expect(printed).not.toMatch(/^ *Warnings:/m)
    }
    expect(JSON.parse(yield* explain("configmap/web", "--json"))[0].runs[0].error).toContain(fail)
  }).pipe(Effect.provide(inMemory())),
)

it.scopedLive("it says where it has looked", () =>
  Effect.gen(function* () {
    const { port } = yield* start
    yield* change("web", {})
    expect(yield* explain("pod/web")).toMatch(
      /^Failed: Found no controller for pod.*are for configmaps.*no cluster is configured/s,
    )
    expect(yield* explain("--port", String(port))).toMatch(/^Failed: Found no operator.*not an effect-kube operator/s)
    for (const word of ["web", "configmap/", "configmap/default/web"])
      expect(yield* explain(word)).toContain("Failed: Name one object")
    expect(yield* explain("--port", "x")).toContain("--port takes a port")
  }).pipe(Effect.provide(inMemory())),
)
