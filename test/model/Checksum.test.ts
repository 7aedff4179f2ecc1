import { createHash } from "node:crypto"
import { Option } from "effect"
import { Checksum } from "effect-kube"
import { expect, it } from "vitest"

const config = { data: { b: "2", a: "1" }, binaryData: { raw: "/w==" } }
const secret = { stringData: { password: "hunter2" } }

it("keeps its value from release to release, since another would roll every Pod", () => {
  const text = '[[[["a","1"],["b","2"]],[["raw","/w=="]]],null,[[["password","aHVudGVyMg=="]],[]]]'
  expect(Checksum.of(config, undefined, secret)).toBe(createHash("sha256").update(text).digest("hex"))
  expect(Checksum.of(config, undefined, secret)).toBe(
    "1b7aff3718948935e18226edf7d14377998d81dcddb8f6a0cdb956a785d8a26a",
  )
})

it("ignores metadata, the order of keys, an Option's wrapping and absent objects at the end", () => {
  const same = { metadata: { name: "x", uid: "1" }, binaryData: config.binaryData, data: { a: "1", b: "2" } }
  expect(Checksum.of(Option.some(same), Option.none(), undefined)).toBe(Checksum.of(config))
})

it("ignores the line breaks in a Secret's base64, as a server does", () => {
  expect(Checksum.of({ kind: "Secret", data: { password: "aHVudGVy\nMg==\n" } })).toBe(Checksum.of(secret))
})

it("tells apart whatever a Pod could", () => {
  const all = [
    [],
    [{}],
    [{ data: { a: "" } }],
    [{ data: { a: "bc" } }],
    [{ data: { a: "bc\n" } }],
    [{ data: { ab: "c" } }],
    [{ data: { a: "YQ==" } }],
    [{ binaryData: { a: "YQ==" } }],
    [{ data: JSON.parse('{"__proto__":"a"}') }],
    [config, secret],
    [secret, config],
    [secret],
    [undefined, secret],
  ]
  expect(new Set(all.map((objects) => Checksum.of(...objects))).size).toBe(all.length)
})
