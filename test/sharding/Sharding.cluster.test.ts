import { appendFileSync, readFileSync } from "node:fs"
import { expect, layer } from "@effect/vitest"
import { Effect, Fiber, Schedule } from "effect"
import { Client, Crd, Deploy, Kinds, Manifests } from "effect-kube"
import website from "../../docs/examples/website/deploy.js"
import { Website } from "../../docs/examples/website/Website.js"
import { STOPPED } from "../edition/effect3/expected.js"
import { launch } from "../examples/processes.js"
import { kubeconfigOf } from "../support/accounts.js"
import { onRealServer, realServer } from "../support/realServer.js"
import { until } from "../support/until.js"

const NAMES = Array.from({ length: 24 }, (_, index) => `site-${index}`)
const list = (resource, options) =>
  Effect.flatMap(Client, (client) =>
    Effect.map(client.list(resource, { namespace: "default", ...options }), ({ items }) => items),
  )

/** The holders of the shards' or the members' Leases, sorted and without their UUIDs. */
const holdersOf = (role) =>
  Effect.map(list(Kinds.Lease, { labels: { "effect-kube/sharding": "website" } }), (leases) =>
    leases
      .filter(({ metadata }) => metadata.name.startsWith(`website-${role}-`))
      .map(({ spec }) => spec.holderIdentity.split("_")[0])
      .sort()
      .join(""),
  )
const untilHeld = (role, wanted) =>
  until(
    `the ${role}s are ${wanted}`,
    Effect.map(holdersOf(role), (holders) => holders === wanted),
  )

/** The example's own permissions, with sharding in place of the election. */
const restrictedKubeconfig = Effect.gen(function* () {
  const { name, image, permissions } = website
  const options = { name, image, permissions: { ...permissions, leads: undefined, shards: name } }
  yield* Manifests.apply(yield* Deploy.manifests({ ...options, namespace: "default" }))
  return yield* kubeconfigOf({ namespace: "default", name })
})

/** Each reconcile that began while another process was running its key. */
const overlapsIn = (lines) => {
  const running = new Map()
  return lines.filter(([who, what, key]) => {
    const overlaps = what === "begins" && running.has(key)
    if (what === "begins") running.set(key, who)
    for (const [other, by] of running)
      if (by === who && (what === "dies" || (what === "ends" && other === key))) running.delete(other)
    return overlaps
  })
}

layer(realServer(), onRealServer)("sharding on a real server", (it) => {
  it.scoped(
    "four processes share the Website operator while one is killed and another added",
    () =>
      Effect.gen(function* () {
        const client = yield* Client
        yield* Crd.install(Website)
        const KUBECONFIG = yield* restrictedKubeconfig
        const JOURNAL = `${KUBECONFIG}.journal`
        const start = (IDENTITY) => launch("test/sharding/websiteReplica.ts", { KUBECONFIG, JOURNAL, IDENTITY })
        const [a, b, c, d] = yield* Effect.forEach("abcd", start)
        for (const name of NAMES) yield* client.create(Website, { metadata: { name }, spec: { image: "nginx:0" } })
        yield* untilHeld("shard", "aabbccdd")

        let edits = 0
        const kept = NAMES.slice(0, 16)
        const editOne = Effect.suspend(() => {
          const body = { spec: { image: `nginx:${++edits}`, replicas: edits % 5 } }
          return client.patch(Website, { name: kept[edits % kept.length] }, { type: "merge", body })
        })
        const editor = yield* Effect.forkScoped(Effect.repeat(editOne, Schedule.spaced(100)))
        b.child.kill("SIGKILL")
        yield* b.exited
        appendFileSync(JOURNAL, "b dies\n")
        // Some of these are in the dead process's shards, and wait on their finalizers.
        for (const name of NAMES.slice(kept.length)) yield* client.delete(Website, { name })
        const e = yield* start("e")
        yield* untilHeld("shard", "aaccddee")
        yield* untilHeld("member", "acde")
        yield* Fiber.interrupt(editor)

        const isCorrect = (site, deployments, services) => {
          const childIn = (all) => all.find(({ metadata }) => metadata.ownerReferences?.[0].uid === site.metadata.uid)
          const spec = childIn(deployments)?.spec
          return (
            childIn(services) !== undefined &&
            spec?.replicas === site.spec.replicas &&
            spec.template.spec.containers[0].image === site.spec.image &&
            site.status?.conditions?.[0]?.observedGeneration === site.metadata.generation
          )
        }
        yield* until(
          "every Website is correct, and the deleted ones are gone",
          Effect.map(
            Effect.all([list(Website), list(Kinds.Deployment), list(Kinds.Service)]),
            ([sites, ...children]) =>
              sites.length === kept.length && sites.every((site) => isCorrect(site, ...children)),
          ),
        )

        const survivors = [a, c, d, e]
        for (const { child } of survivors) child.kill("SIGTERM")
        expect(yield* Effect.forEach(survivors, ({ exited }) => exited)).toEqual(Array(4).fill(STOPPED))
        expect(survivors.flatMap(({ printed }) => printed).join("")).not.toMatch(/ERROR|forbidden/i)
        expect([yield* holdersOf("shard"), yield* holdersOf("member")]).toEqual(["", ""])
        const lines = readFileSync(JOURNAL, "utf8")
          .trim()
          .split("\n")
          .map((line) => line.split(" "))
        expect(overlapsIn(lines)).toEqual([])
        expect([...new Set(lines.filter(([, what]) => what === "ends").map(([who]) => who))]).toEqual(
          expect.arrayContaining([..."acde"]),
        )
      }),
    180_000,
  )
})
