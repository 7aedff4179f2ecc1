import { inspect } from "node:util"
import { Effect, Redacted } from "effect"
import { Secrets } from "effect-kube"
import { expect, it } from "vitest"

const base64 = (text, encoding = "utf8") => Buffer.from(text, encoding).toString("base64")
const secret = {
  metadata: { name: "db", namespace: "shop" },
  data: { text: base64("\ufeffpässword\n"), empty: "", bytes: base64("hunter2\xff", "latin1"), broken: "hunter2!" },
  stringData: { plain: "a", hidden: Redacted.make("b") },
}
const failureOf = (key) => Effect.runSync(Effect.flip(Secrets.value(secret, key)))

it("gives a value exactly, as Redacted text", () => {
  const read = (key) => Redacted.value(Effect.runSync(Secrets.value(secret, key)))
  expect(["text", "empty", "plain", "hidden"].map(read)).toEqual(["\ufeffpässword\n", "", "a", "b"])
})

it.each(["password", "constructor"])("names the Secret and the missing key %s", (key) => {
  expect(failureOf(key)).toMatchObject({ _tag: "SecretValueError", reason: "Missing", key })
  expect(failureOf(key).message).toBe(`Secret "db" in namespace "shop" has no key "${key}"`)
})

it.each(["bytes", "broken"])("refuses the value of %s, which is not text, without showing it", (key) => {
  const error = failureOf(key)
  expect(error.message).toBe(`The key "${key}" of Secret "db" in namespace "shop" is not UTF-8 text`)
  expect(inspect(error, { depth: 9 }) + JSON.stringify(error)).not.toMatch(/hunter2|aHVudGVy/)
})
