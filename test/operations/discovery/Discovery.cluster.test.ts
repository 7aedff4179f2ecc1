import { execFile } from "node:child_process"
import { mkdtempSync } from "node:fs"
import { expect, layer } from "@effect/vitest"
import { Effect, Layer } from "effect"
import { Client, Discovery, Informer, Kube } from "effect-kube"
import { ControlPlane } from "effect-kube/control-plane"
import { TestCluster } from "effect-kube/testing"
import { locate } from "../../../src/host/control-plane/program.js"
import { observed, onRealServer, realServer } from "../../support/realServer.js"
import { install, withoutBackend } from "../../testing/contract/discovery.js"

/** Each run has an empty cache. */
const kubectl = (...args) =>
  Effect.flatMap(Effect.all([locate("kubectl"), ControlPlane]), ([file, { kubeconfig }]) =>
    Effect.async((resume) => {
      const flags = ["--kubeconfig", kubeconfig, "--cache-dir", mkdtempSync(`${kubeconfig}-cache`)]
      execFile(file, [...flags, ...args], (_, stdout, stderr) => resume(Effect.succeed({ stdout, stderr })))
    }),
  )

/** The collections that `kubectl get` asks for, from its log. It asks for none if it does not know a name. */
const byKubectl = (...names) =>
  Effect.map(kubectl("get", names.join(), "--all-namespaces", "--output=name", "-v=6"), ({ stderr }) =>
    Array.from(stderr.matchAll(/https:\/\/[^/]+\/apis?\/(\S+)\?limit=500/g), ([, path]) => path),
  )

const byUs = (name) =>
  Effect.match(Discovery.resolve(name), {
    onSuccess: ({ apiVersion, plural }) => `${apiVersion}/${plural}`,
    onFailure: ({ _tag }) => _tag,
  })

const both = (names) =>
  Effect.forEach(
    names,
    (name) =>
      Effect.map(Effect.all([byKubectl(name), byUs(name)]), ([[theirs = "UnknownResource"], ours]) => ({
        name,
        theirs,
        ours,
      })),
    { concurrency: 2 },
  )

const differences = (names) => Effect.map(both(names), (all) => all.filter(({ theirs, ours }) => theirs !== ours))

const tableOf = (text) => {
  const [header, ...rows] = text.trimEnd().split("\n")
  const starts = Array.from(header.matchAll(/\S+/g), ({ index }) => index)
  return rows.map((row) => starts.map((start, i) => row.slice(start, starts[i + 1]).trim()).join("|")).sort()
}

const expectSameResources = Effect.gen(function* () {
  const { resources } = yield* Discovery.refresh
  const ours = resources
    .filter(({ preferred }) => preferred)
    .map((it) => [it.plural, it.shortNames, it.apiVersion, it.namespaced, it.kind, it.verbs, it.categories].join("|"))
  expect(ours.length).toBeGreaterThan(50)
  expect(ours.sort()).toEqual(tableOf((yield* kubectl("api-resources", "--output=wide")).stdout))
})

const hasAggregatedDiscovery = Effect.map(
  kubectl("get", "--raw=/version"),
  ({ stdout }) => JSON.parse(stdout).minor >= 30,
)

layer(realServer(), onRealServer)("discovery, beside kubectl", (it) => {
  const test = (name, body) => it.scoped(name, () => Effect.gen(body), 120_000)

  test("lists the same resources, in two requests where the server allows", function* () {
    yield* expectSameResources
    const aggregated = yield* hasAggregatedDiscovery
    yield* observed(function* ({ requests }) {
      const { resources } = yield* Discovery.refresh
      const versions = new Set(resources.map(({ apiVersion }) => apiVersion))
      expect(requests).toHaveLength(aggregated ? 2 : 2 + versions.size)
    })
  })

  test("resolves every name of every resource alike", function* () {
    const { resources } = yield* Discovery.list
    const spellings = [
      (it) => it.plural,
      (it) => it.singular,
      (it) => it.kind,
      (it) => it.plural.toUpperCase(),
      (it) => it.shortNames[0],
      (it) => it.shortNames[1],
    ]
    const suffixes = [() => "", (it) => `.${it.group}`, (it) => `.${it.version}.${it.group}`]
    // kubectl asks once for each resource, so one run takes one name of each.
    for (const spell of spellings) {
      for (const suffix of suffixes) {
        const names = resources
          .filter(spell)
          .map((it) => spell(it) + suffix(it))
          .filter((name) => !/^hpa\.v/.test(name))
        const ours = new Set(yield* Effect.forEach(names, byUs))
        expect(ours).not.toContain("UnknownResource")
        expect([...ours], names[0]).toEqual(yield* byKubectl(...names))
      }
    }
  })

  test("reads odd names alike, and takes the version that a name asks for", function* () {
    const odd = `pods. pods.v1. pods.v1 po.v1. pods.apps deploy.app roles.rbac Role.rbac deployments.v2.apps
      deployments.v1 deployments..apps events.events nothing .apps`
    expect(yield* differences(odd.split(/\s+/))).toEqual([])
    // kubectl 1.34 gives v2 for the first, and does not know the second.
    expect(yield* Effect.forEach(["hpa.v1.autoscaling", "ingresses.v1.networking"], byUs)).toEqual([
      "autoscaling/v1/horizontalpodautoscalers",
      "networking.k8s.io/v1/ingresses",
    ])
  })

  test("describes each built-in kind as the in-memory server does", function* () {
    if (!(yield* hasAggregatedDiscovery)) return
    const memory = yield* Effect.provide(Discovery.list, Layer.provide(Kube.layer(), TestCluster.layer()))
    for (const { subresources, ...fake } of memory.resources) {
      const { subresources: all, ...real } = yield* Discovery.resolve(fake)
      expect(fake).toEqual(real)
      expect(subresources, fake.kind).toEqual(
        all.filter((name) => /^(status|scale|log|eviction|token|attach|exec|portforward)$/.test(name)),
      )
    }
  })

  test("settles definitions that collide", function* () {
    const client = yield* Client
    yield* install(client, "a.example.com", "Widget", { names: { shortNames: ["wd", "onlya"] } })
    yield* install(client, "b.example.com", "Widget", { names: { shortNames: ["wd"] }, versions: ["v1beta1", "v2"] })
    yield* install(client, "b.example.com", "Gadget", {
      names: { shortNames: ["gizmo", "pods"] },
      versions: ["v1beta1"],
    })
    yield* install(client, "a.example.com", "Gizmo", { names: { shortNames: ["cm"] } })
    yield* install(client, "a.example.com", "Deployment", { names: { shortNames: ["deploy"] } })
    yield* install(client, "a.example.com", "Service")
    yield* install(client, "a.example.com", "Ox", { names: { plural: "oxen", singular: "bullock" } })
    yield* expectSameResources
    const settled = `deployments Deployment deploy deploy.a.example.com services service.a.example.com svc cm pods gizmo
      cm.a.example.com onlya widgets.a widgets.b.example.com wd.b.example.com Widget.v1beta1.b.example.com gadgets
      gadgets.v2.b.example.com oxen bullock ox.a.example.com oxs`
    expect(yield* differences(settled.split(/\s+/))).toEqual([])
    // kubectl takes the first group, in the order of the alphabet.
    for (const { theirs, ours } of yield* both(["widgets", "Widget", "wd"])) {
      expect([theirs, ours]).toEqual(["a.example.com/v1/widgets", "AmbiguousResource"])
    }
    expect((yield* Effect.flip(Discovery.resolve("wd"))).message).toBe(
      'The resource name "wd" is ambiguous: use widgets.a.example.com or widgets.b.example.com',
    )
  })

  test("gives a resource that can be applied and watched", function* () {
    // kubectl needs the group with a kind that is not the singular.
    const Ox = yield* Discovery.resolve("Ox")
    const applied = yield* (yield* Client).apply(Ox, { metadata: { name: "a" } })
    expect(yield* (yield* Informer.make(Ox)).list).toEqual([applied])
  })

  test("lists all the rest when an APIService has no backend", function* () {
    const { failed } = yield* withoutBackend(yield* Client, "broken.example.com")
    expect(failed.map(({ apiVersion }) => apiVersion)).toEqual(["broken.example.com/v1"])
    yield* expectSameResources
    expect(yield* differences(["deploy", "bullock", "nothing"])).toEqual([])
    expect(yield* byUs("things.broken.example.com")).toBe("ServerError")
  })
})
