import { expect, it } from "vitest"
import { parseAllDocuments } from "yaml"
import { makeFolder } from "./bench/folder.js"
import { command } from "./types/definitions.js"

const { folder, save } = makeFolder()
const objectsIn = ({ result }) => parseAllDocuments(result, { version: "1.1" }).map((document) => document.toJS())

it("the image and the namespace can be set, and text stays text in kubectl's YAML", async () => {
  const env = ["on", "no", "010", "1:30", "a\n---\nb\n\n", "#"].map((value) => ({ name: "V", value }))
  const options = { name: "shop", image: "shop:1", container: { env }, pod: { hostname: "last\n" } }
  const file = save("deploy.mjs", `export default ${JSON.stringify(options)}`)
  const [account, { metadata, spec }] = objectsIn(await command("manifests", file, "--image", "shop:2", "-n", "ops"))
  expect([account.metadata.namespace, metadata.namespace]).toEqual(["ops", "ops"])
  expect(spec.template.spec).toMatchObject({
    hostname: "last\n",
    containers: [{ image: "shop:2", env: [{}, {}, ...env] }],
  })
})

it.each([
  ["missing.mjs", undefined, "There is no file"],
  ["throws.mjs", 'throw new Error("oops")', "oops"],
  ["named.mjs", "export const options = {}", "as its default export"],
  ["wrong.mjs", 'export default { name: "shop", image: "a", permissions: { watch: [] } }', "permissions.watch"],
])("%s is refused with the cause", async (name, code, cause) => {
  const refusal = await command("manifests", code ? save(name, code) : `${folder}/${name}`).catch((thrown) => thrown)
  expect(refusal).toMatchObject({ _tag: "UsageError", message: expect.stringContaining(cause) })
})
