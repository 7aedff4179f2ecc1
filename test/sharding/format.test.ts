import { expect, it } from "@effect/vitest"
import { hashOf, shardOf } from "../../src/sharding/format.js"
import { onCluster } from "../support/watching.js"
import { join, leases } from "./stage.js"

// Replicas of different releases share these. A change here splits them, and needs a new format number.

it("the hash is 32-bit FNV-1a of the key's UTF-8", () => {
  expect(["", "a", "foobar"].map(hashOf)).toEqual([0x811c9dc5, 0xe40c292c, 0xbf9cf968])
  expect(["default/blog", "default/é", "kube-system/日本語", "😀"].map(hashOf)).toEqual([
    0x8d485f53, 0x13c9afeb, 0xdbee884d, 0x33a29608,
  ])
  expect([1, 3, 16, 1024].map((count) => shardOf("default/blog", count))).toEqual([0, 1, 3, 851])
})

it.effect(
  "the Leases have fixed names, a label, and the count and format as annotations",
  onCluster(function* () {
    const replica = yield* join("a", { sharding: { shards: 2 } })
    const stored = (all) =>
      all.map(({ metadata: { name, labels, annotations }, spec }) => ({ name, labels, annotations, spec }))
    const [member, ...shards] = stored(yield* leases)
    const [, uuid] = member.spec.holderIdentity.match(/^a_([0-9a-f-]{36})$/)
    const time = "1970-01-01T00:00:00.000000Z"
    const common = {
      labels: { "effect-kube/sharding": "work" },
      annotations: { "effect-kube/shards": "2", "effect-kube/sharding-format": "1" },
      spec: {
        holderIdentity: `a_${uuid}`,
        leaseDurationSeconds: 15,
        leaseTransitions: 0,
        acquireTime: time,
        renewTime: time,
      },
    }
    const names = [`work-member-${uuid}`, "work-shard-0", "work-shard-1"]
    expect([member, ...shards]).toEqual(names.map((name) => ({ ...common, name })))

    yield* replica.stop
    const spec = { ...common.spec, holderIdentity: "", leaseDurationSeconds: 1 }
    expect(stored(yield* leases)).toEqual(names.slice(1).map((name) => ({ ...common, name, spec })))
  }),
)
