import { Either } from "effect"
import { expect, it } from "vitest"
import { parseYaml } from "../../../src/host/kubeconfig/document.js"

const read = (text) => Either.getOrThrow(parseYaml(text))

it("a kubeconfig is read in the dialect of manifests", () => {
  expect(read('args: [\n-, fd00::]# note\nname: "it\\\'s"')).toEqual({ args: ["-", "fd00::"], name: "it's" })
})

it("it is not cut by line first, so a document may start on the line of its ---", () => {
  expect(read("%YAML 1.1\n--- {a: 1}\n---\nb: [")).toEqual({ a: 1 })
})

it("text after a JSON object is refused, with its position", () => {
  expect(Either.getOrThrow(Either.flip(parseYaml('{"a": 1}\n  hunter2')))).toBe(
    "unexpected text; check the indentation, quotes and brackets, at line 2, column 3",
  )
})
