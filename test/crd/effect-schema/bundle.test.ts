import { fileURLToPath } from "node:url"
import { expect, it } from "@effect/vitest"
import { build } from "esbuild"

/** The files that leave code in a bundle of one export. */
const bundled = async (name, entry) => {
  const { metafile } = await build({
    stdin: {
      contents: `export { ${name} } from "${entry}"`,
      resolveDir: fileURLToPath(new URL("../../../src", import.meta.url)),
    },
    bundle: true,
    format: "esm",
    write: false,
    metafile: true,
  })
  const [{ inputs }] = Object.values(metafile.outputs)
  return Object.keys(inputs).filter((file) => inputs[file].bytesInOutput > 0)
}

const OWN = /node_modules\/effect\/dist\/esm\/(?:Schema|JSONSchema)\.js/
const STANDALONE = /node_modules\/@effect\/schema\//

it("the root entry point does without the optional peer", async () => {
  const files = await bundled("CustomResource", "./index.js")
  expect(files.filter((file) => OWN.test(file))).toHaveLength(2)
  expect(files.filter((file) => STANDALONE.test(file))).toEqual([])
})

it("the standalone entry point uses that package's decoder and generator, and not Effect's", async () => {
  const files = await bundled("CustomResource", "./crd/effect-schema/index.js")
  expect(files.filter((file) => STANDALONE.test(file) && /\/(?:ParseResult|JSONSchema)\.js/.test(file))).toHaveLength(2)
  expect(files.filter((file) => OWN.test(file))).toEqual([])
})

it("importing Kinds brings no Schema code", async () => {
  const files = await bundled("Kinds", "./index.js")
  expect(files.filter((file) => OWN.test(file) || file.includes("src/crd/"))).toEqual([])
})

// Part of effect/Schema comes with any client, because @effect/platform's HttpClient uses it.
it("importing Informer brings nothing that generates definitions", async () => {
  const files = await bundled("Informer", "./index.js")
  expect(files).toContain("src/informer/Informer.ts")
  expect(files.filter((file) => /JSONSchema|src\/crd\//.test(file))).toEqual([])
})
