import { mkdirSync, mkdtempSync, rmSync, symlinkSync, truncateSync, writeFileSync } from "node:fs"
import { tmpdir } from "node:os"
import { dirname, join } from "node:path"
import { pathToFileURL } from "node:url"
import { Effect } from "effect"
import { ManifestFiles } from "effect-kube/manifest-files"
import { expect, it, onTestFinished } from "vitest"

const named = (name) => `apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: ${name}\n`

const folderOf = (files) => {
  const folder = mkdtempSync(join(tmpdir(), "manifests #1 "))
  onTestFinished(() => rmSync(folder, { recursive: true }))
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true })
    writeFileSync(join(folder, path), content)
  }
  return folder
}

const read = (path, options?) => Effect.runPromise(ManifestFiles.read(path, options))
const names = async (path, options?) => (await read(path, options)).map(({ metadata }) => metadata.name)
const refusal = (path) => Effect.runPromise(Effect.flip(ManifestFiles.read(path)))

it("a folder gives its YAML and JSON files in byte order, and subfolders only when asked", async () => {
  const order = ["10.yaml", "9.yml", "B.json", "a.yaml", "b.yaml/c.yaml", "z.yaml", "～.yaml", "🙂.yaml"]
  const files = [...order, "README.md", "a.yaml.bak", "C.YAML"].reverse()
  const folder = folderOf(Object.fromEntries(files.map((file) => [file, named(file)])))
  expect(await names(folder)).toEqual(order.filter((file) => !file.includes("/")))
  expect(await names(pathToFileURL(folder), { recursive: true })).toEqual(order)
  expect(await names(join(folder, "README.md"))).toEqual(["README.md"])
})

it("follows a link to a file, and not one to a folder", async () => {
  const folder = folderOf({ "target.txt": named("linked") })
  symlinkSync("target.txt", join(folder, "link.yaml"))
  symlinkSync(".", join(folder, "loop.yaml"))
  expect(await names(folder, { recursive: true })).toEqual(["linked"])
})

const text = `${named("a")}data:\n  text: |\n    żółć 🙂\n    second\n`

it.each([
  ["a byte order mark", `\ufeff${text}`],
  ["CRLF", text.replaceAll("\n", "\r\n")],
  ["CR", text.replaceAll("\n", "\r")],
  ["no last line break", text.trimEnd()],
  ["UTF-16LE", Buffer.from(`\ufeff${text}`, "utf16le")],
  ["UTF-16BE", Buffer.from(`\ufeff${text}`, "utf16le").swap16()],
])("a file with %s reads like a clean one", async (_, content) => {
  expect(await read(folderOf({ "a.yaml": content }))).toMatchObject([{ data: { text: "żółć 🙂\nsecond\n" } }])
})

it.each([
  ["Latin-1", Buffer.from(named("café"), "latin1"), "the bytes are not UTF-8; save the file as UTF-8"],
  ["UTF-16 with no mark", Buffer.from(named("a"), "utf16le"), "UTF-16 with no byte order mark"],
  ["no kind", `${named("a")}---\napiVersion: v1`, "b.yaml, document 2, line 6: the object has no kind"],
])("a file with %s is named, with the cause", async (_, content, cause) => {
  const folder = folderOf({ "a.yaml": named("a"), "b.yaml": content })
  expect(await refusal(folder)).toMatchObject({ file: join(folder, "b.yaml"), message: expect.stringContaining(cause) })
})

it("refuses a missing path, a folder with no manifests, a URL that is no file, and a huge file", async () => {
  const folder = folderOf({ "sub/a.yaml": "" })
  expect((await refusal(join(folder, "missing"))).detail).toBe("there is no such file or folder")
  expect((await refusal(folder)).detail).toMatch(/has no .yaml, .yml or .json file.*recursive/)
  expect((await refusal(new URL("data:,a"))).detail).toContain("scheme file")
  truncateSync(join(folder, "sub/a.yaml"), 2 ** 32)
  expect((await refusal(join(folder, "sub"))).detail).toContain("limit of 16 MiB")
})
