import { expect, it } from "@effect/vitest"
import { differences, Follower, trend } from "./checks.js"

const change = (_tag, version, flags) => ({
  _tag,
  key: "a",
  object: { metadata: { resourceVersion: version } },
  ...flags,
})

it.each([
  ["a newer version", [change("Updated", "6")], false, 0],
  ["an older version", [change("Updated", "4")], false, 1],
  ["a repeat", [change("Updated", "5")], false, 1],
  ["a second addition", [change("Added", "6")], false, 1],
  ["a revival", [change("Deleted", "7"), change("Added", "6")], false, 1],
  ["a reported rollback", [change("Updated", "4", { rollback: true })], true, 0],
  ["an unreported rollback", [change("Updated", "4", { fromSnapshot: true })], true, 1],
  ["a rollback without a restore", [change("Updated", "4", { rollback: true })], false, 1],
])("the soak judges %s", (_, changes, restoring, violations) => {
  const follower = new Follower()
  for (const each of [change("Added", "5"), ...changes]) follower.see(each, restoring)
  expect(follower.violations).toHaveLength(violations)
})

it("the soak finds keys that are missing, extra or different", () => {
  const [server, cache] = [
    { same: [1], changed: [1], missing: [1] },
    { same: [1], changed: [2], extra: [1] },
  ].map((record) => new Map(Object.entries(record)))
  expect(differences("It", server, cache)).toEqual(["It differs from the server at 3 keys, such as changed"])
})

it("the soak's trend leaves out the warm-up", () => {
  expect(trend([1, 10, 11, 12, 13, 14])).toEqual({ early: 10, late: 14 })
})
