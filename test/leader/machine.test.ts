import { describe, expect, it } from "@effect/vitest"
import { Either, FastCheck as fc } from "effect"
import { LeaseMachine } from "../../src/leader/machine.js"
import { settingsOf } from "../../src/leader/settings.js"

const WALL = Date.UTC(2030, 0, 1)
const NOW = "2030-01-01T00:00:00.000000Z"
const LONG_AGO = "2001-01-01T00:00:00.000000Z"

const machineOf = (id = "1") => new LeaseMachine(Either.getOrThrow(settingsOf({ name: "lock" }, "shop", id)))
const leaseOf = (spec, metadata = {}) => ({
  metadata: { name: "lock", namespace: "shop", uid: "u", resourceVersion: "7", ...metadata },
  spec: {
    holderIdentity: "rival",
    leaseDurationSeconds: 30,
    acquireTime: LONG_AGO,
    renewTime: LONG_AGO,
    leaseTransitions: 4,
    ...spec,
  },
})
const ours = leaseOf({ holderIdentity: "lock_1", leaseDurationSeconds: 15 })
const leader = () => {
  const machine = machineOf()
  machine.claimed(ours, 0, 0)
  return machine
}

describe("a candidate", () => {
  it("creates a missing Lease with no transitions and six fractional digits", () => {
    expect(machineOf().read(undefined, 0, WALL)).toEqual({
      _tag: "Create",
      lease: {
        metadata: { name: "lock", namespace: "shop" },
        spec: {
          holderIdentity: "lock_1",
          leaseDurationSeconds: 15,
          acquireTime: NOW,
          renewTime: NOW,
          leaseTransitions: 0,
        },
      },
    })
  })

  it.each(["", undefined])("takes a Lease whose holder is %j, keeping its version and unknown fields", (holder) => {
    const lease = { ...leaseOf({ holderIdentity: holder, novel: 1 }, { labels: { a: "b" } }), status: { x: 1 } }
    expect(machineOf().read(lease, 0, WALL)).toEqual({
      _tag: "Update",
      lease: {
        ...lease,
        spec: {
          novel: 1,
          holderIdentity: "lock_1",
          leaseDurationSeconds: 15,
          acquireTime: NOW,
          renewTime: NOW,
          leaseTransitions: 5,
        },
      },
    })
  })

  it("waits out the record's own duration from first sight, however old its renewTime", () => {
    const machine = machineOf()
    const moves = [1000, 30_999, 31_000].map((now) => machine.read(leaseOf({}), now, WALL)._tag)
    expect(moves).toEqual(["Wait", "Wait", "Update"])
  })

  it("takes an unchanged Lease whose renewTime is in the future", () => {
    const machine = machineOf()
    const lease = leaseOf({ renewTime: "2999-01-01T00:00:00.000000Z" })
    expect([0, 30_000].map((now) => machine.read(lease, now, WALL)._tag)).toEqual(["Wait", "Update"])
  })

  it.each([
    ["a renewal", leaseOf({ renewTime: NOW }), "Wait"],
    ["a Lease made anew", leaseOf({}, { uid: "other" }), "Wait"],
    ["a new label", leaseOf({}, { resourceVersion: "8", labels: { a: "b" } }), "Update"],
  ])("counts from the last change to the record: %s", (_, later, move) => {
    const machine = machineOf()
    machine.read(leaseOf({}), 0, WALL)
    machine.read(later, 20_000, WALL)
    expect(machine.read(later, 30_000, WALL)._tag).toBe(move)
  })

  it("uses its own duration for a held Lease that states none", () => {
    const machine = machineOf()
    const lease = leaseOf({ leaseDurationSeconds: undefined })
    expect([0, 14_999, 15_000].map((now) => machine.read(lease, now, WALL)._tag)).toEqual(["Wait", "Wait", "Update"])
  })

  it("waits a full duration before it creates a Lease that was deleted under its holder", () => {
    const machine = machineOf()
    machine.read(leaseOf({}), 0, WALL)
    const moves = [20_000, 49_999, 50_000].map((now) => machine.read(undefined, now, WALL)._tag)
    expect(moves).toEqual(["Wait", "Wait", "Create"])
  })

  it("names each new holder once", () => {
    const machine = machineOf()
    const news = ["a", "a", "b", "b", "a"].map(
      (holderIdentity, now) => machine.read(leaseOf({ holderIdentity, renewTime: `${now}` }), now, WALL).newHolder,
    )
    expect(news).toEqual(["a", undefined, "b", undefined, "a"])
  })

  it("that finds itself the holder does not lead until it has renewed, and counts no transition", () => {
    const machine = machineOf()
    expect(machine.read(ours, 0, WALL).lease.spec).toEqual({ ...ours.spec, renewTime: NOW })
    expect(machine.remaining(0)).toBe(0)
  })

  it("does not lead on an answer that took the whole deadline", () => {
    const machine = machineOf()
    machine.claimed(ours, 0, 10_000)
    expect(machine.renewedAt).toBeUndefined()
  })
})

describe("a leader", () => {
  it("moves only renewTime when it renews", () => {
    expect(leader().claim(WALL)).toEqual({ _tag: "Update", lease: { ...ours, spec: { ...ours.spec, renewTime: NOW } } })
  })

  it("changes the record even if the wall clock stands still", () => {
    expect(leader().claim(Date.parse(LONG_AGO)).lease.spec.renewTime).toBe("2001-01-01T00:00:00.001000Z")
  })

  it("counts its deadline from sending, not from the answer", () => {
    const machine = leader()
    machine.claimed(ours, 2000, 6000)
    expect([6000, 12_000, 13_000].map((now) => machine.remaining(now))).toEqual([6000, 0, 0])
  })

  it("is not revived by an answer that comes after its deadline", () => {
    const machine = leader()
    machine.claimed(ours, 9000, 10_000)
    expect(machine.remaining(10_000)).toBe(0)
  })

  it("steps down on seeing another holder", () => {
    expect(leader().read(leaseOf({}), 1, WALL)).toEqual({ _tag: "StepDown", holder: "rival" })
  })

  it("creates its deleted Lease again, as the same term", () => {
    expect(leader().read(undefined, 1, WALL)).toEqual({
      _tag: "Create",
      lease: { metadata: { name: "lock", namespace: "shop" }, spec: { ...ours.spec, renewTime: NOW } },
    })
  })

  it("releases only a Lease that still names it", () => {
    expect(leader().release(ours, WALL)).toEqual({
      ...ours,
      spec: { ...ours.spec, holderIdentity: "", leaseDurationSeconds: 1, renewTime: NOW },
    })
    expect(leader().release(leaseOf({}), WALL)).toBeUndefined()
    expect(leader().release(undefined, WALL)).toBeUndefined()
  })
})

it("no two machines lead at once, whatever is delayed or lost and however their clocks are set", () => {
  const step = fc.record({
    who: fc.nat(2),
    elapsed: fc.oneof({ weight: 5, arbitrary: fc.nat(1000) }, { weight: 1, arbitrary: fc.nat(12_000) }),
    lost: fc.nat(7).map((n) => n === 0),
    wall: fc.nat(1e9),
  })
  let takeovers = 0
  fc.assert(
    fc.property(fc.array(step, { minLength: 150, maxLength: 300 }), (steps) => {
      let stored = null
      let version = 0
      let now = 0
      // Each yield is a message in flight, during which anything else may happen.
      function* replica(machine, offset) {
        while (true) {
          const copy = stored ?? undefined
          const { wall } = yield
          const move = machine.read(copy, now + offset, wall)
          if (move._tag === "StepDown") return
          if (move._tag === "Wait") continue
          const sentAt = now + offset
          yield
          if (move.lease.metadata.resourceVersion !== stored?.metadata.resourceVersion) continue
          if (stored && stored.spec.holderIdentity !== move.lease.spec.holderIdentity) takeovers++
          const answer = { ...move.lease, metadata: { uid: "u", resourceVersion: `${++version}` } }
          stored = answer
          if (!(yield).lost) machine.claimed(answer, sentAt, now + offset)
        }
      }
      const start = (id, offset) => {
        const machine = machineOf(id)
        return { machine, offset, process: replica(machine, offset) }
      }
      const replicas = [0, 1, 2].map((who) => start(`first-${who}`, who * 1e6))
      const leads = ({ machine, offset }) => machine.remaining(now + offset) > 0
      for (const [index, input] of steps.entries()) {
        now += input.elapsed
        const current = replicas[input.who]
        const ended = current.process.next(input).done || (current.machine.renewedAt !== undefined && !leads(current))
        expect(replicas.filter(leads).length).toBeLessThanOrEqual(1)
        if (ended) replicas[input.who] = start(`${index}`, current.offset)
      }
    }),
    { seed: 1, numRuns: 150 },
  )
  expect(takeovers).toBeGreaterThan(100)
})
