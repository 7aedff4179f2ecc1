import { mkdtempSync, rmSync } from "node:fs"
import { tmpdir } from "node:os"
import { join } from "node:path"
import { Effect, Either, FastCheck } from "effect"
import { Manifests } from "effect-kube"
import { afterAll, expect, it } from "vitest"
import { toYaml } from "../../../src/cli/manifests/yaml.js"
import { locate } from "../../../src/host/control-plane/program.js"
import { awkwardValue, readAllByKubectl, valueText } from "./generated.js"

const folder = mkdtempSync(join(tmpdir(), "manifests-"))
afterAll(() => rmSync(folder, { recursive: true }))

const byKubectl = async (name, texts) =>
  readAllByKubectl(await Effect.runPromise(locate("kubectl")), join(folder, name), texts)

/** JSON has one zero. */
const asJson = (value) => JSON.parse(JSON.stringify(value))

it("generated text is read as kubectl reads it, or refused as kubectl refuses it", async () => {
  const texts = FastCheck.sample(valueText, { seed: 1, numRuns: 3000 }).map(
    (value, index) => `apiVersion: v1\nkind: A\nmetadata: {name: n${index}}\nvalue:${value}\n`,
  )
  const theirs = await byKubectl("read", texts)
  expect(theirs.size).toBeGreaterThan(1000)
  for (const [index, text] of texts.entries()) {
    const [ours, expected] = [Manifests.parse(text), theirs.get(`n${index}`)]
    // kubectl gives the documents before a bad one, and we give none. We allow a tab, or a date, in more places.
    if (Either.isLeft(ours) ? ours.left.document > 1 : expected === undefined && /\t|!!timestamp/.test(text)) continue
    const first = Either.isRight(ours) ? ours.right[0] : null
    expect(asJson(first), JSON.stringify(text)).toEqual(asJson(expected ?? null))
  }
})

it("kubectl reads back the YAML that is written", async () => {
  const values = [...FastCheck.sample(awkwardValue, { seed: 1, numRuns: 1000 }), "\u007f\u0090\ufffe", "\ta\nb", 1e21]
  const objects = values.map((value, index) => ({
    apiVersion: "v1",
    kind: "A",
    metadata: { name: `n${index}` },
    value,
  }))
  const theirs = await byKubectl("written", objects.map(toYaml))
  for (const object of objects) expect(theirs.get(object.metadata.name), toYaml(object)).toEqual(object)
})
