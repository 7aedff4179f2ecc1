import { expect, it } from "@effect/vitest"
import { Effect } from "effect"
import { onCluster } from "../support/watching.js"
import { counted, leased, leave, reconcile, run } from "./fixtures.js"

const refused = (field, effects) =>
  onCluster(function* ({ cluster }) {
    for (const effect of effects) expect(yield* Effect.flip(effect)).toMatchObject({ _tag: "InvalidInput", field })
    expect(yield* cluster.requests()).toEqual([])
  })

const MALFORMED = ["", "host", "1.2.3", "1.2.3.4.", "01.2.3.4", "1.2.3.256", "1::2::3", "[2001:db8::1]"]
const UNROUTABLE = ["127.0.0.1", "0.0.0.0", "169.254.0.1", "224.0.0.1", "::1", "::", "fe80::1", "::ffff:127.0.0.1"]

for (const [field, change] of [
  ...[...MALFORMED, ...UNROUTABLE].map((ip) => ["ip", { ip }]),
  ...[0, 1.5, undefined].map((count) => ["count", { count }]),
  ["count", { lease: true }],
  ["lease.duration", { count: undefined, lease: { duration: 0 } }],
  ...["", "a/b", "A"].map((name) => ["name", { name }]),
  ...[0, 65_536].map((port) => ["ports", { ports: [{ port }] }]),
]) {
  const member = counted(1, change)
  it.effect(
    `a member with ${JSON.stringify(change)} is refused before anything is sent`,
    refused(field, [reconcile(member), leave(member), run(member)]),
  )
}

it.effect("an interval of 0 is refused", refused("interval", [run(counted(1), { interval: 0 })]))
it.effect("a timeout of 0 is refused", refused("timeout", [run(counted(1), { timeout: 0 })]))
it.effect(
  "an interval that lets the Lease lapse is refused",
  refused("interval", [run(leased(1), { interval: 15_000 })]),
)
