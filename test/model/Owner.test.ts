import { expect, it } from "@effect/vitest"
import { Either } from "effect"
import { Owner } from "effect-kube"

const owner = (uid, metadata = { namespace: "x" }) => ({
  apiVersion: "a/v1",
  kind: "A",
  metadata: { name: uid, uid, ...metadata },
})
const reference = (uid) => ({ apiVersion: "a/v1", kind: "A", name: uid, uid })
const child = Object.freeze({ metadata: Object.freeze({ name: "child", namespace: "x" }), data: {} })
const set = (...given) => Either.getOrThrow(Owner.set(...given))

it("an owner becomes the controller of a copy, once", () => {
  const owned = set(child, owner("one"))
  const controlling = { ...reference("one"), controller: true, blockOwnerDeletion: true }
  expect(owned).toEqual({ ...child, metadata: { ...child.metadata, ownerReferences: [controlling] } })
  expect(set(owned, owner("one"))).toEqual(owned)
  expect([Owner.controllerOf(owned), Owner.controllerOf(child)]).toEqual([controlling, undefined])
})

it("a plain owner, even a cluster-scoped one, stands beside the controller", () => {
  const both = set(set(child, owner("one", {}), { controller: false }), owner("two"))
  expect(both.metadata.ownerReferences[0]).toEqual(reference("one"))
  expect(Owner.controllerOf(both).uid).toBe("two")
})

it.each([
  ["A one controls", set(child, owner("one")), owner("two")],
  ["its own namespace", child, owner("one", { namespace: "y" })],
  ["its own namespace", { metadata: { name: "cluster-scoped" } }, owner("one")],
  ["has no uid", child, owner("")],
  ["its real kind", child, { ...owner("one"), kind: "PartialObjectMetadata" }],
])("an owner is refused with “%s”", (detail, object, refused) => {
  expect(Owner.set(object, refused).left).toMatchObject({ field: "owner", detail: expect.stringContaining(detail) })
})
