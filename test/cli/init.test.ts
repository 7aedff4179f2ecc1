import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { expect, it } from "vitest"
import { root } from "../docs/pages.js"
import { makeFolder } from "./bench/folder.js"
import { command } from "./types/definitions.js"

const { folder } = makeFolder()
const read = (...path) => readFileSync(join(...path), "utf8")

it("the manual's starter is what the command writes", async () => {
  const project = join(folder, "new/my project")
  expect((await command("init", project)).result).toContain(`cd '${project}'`)
  const sources = readdirSync(join(project, "src"))
  expect(sources).toEqual(readdirSync(join(root, "docs/examples/starter")))
  for (const file of sources) expect(read(project, "src", file)).toBe(read(root, "docs/examples/starter", file))
})

it("no file is overwritten, even through a link, and what package.json lacks is named", async () => {
  const project = join(folder, "used")
  mkdirSync(join(project, "src"), { recursive: true })
  const mine = { "package.json": '\ufeff{ "type": "module" }\r\n', "src/main.ts": "" }
  for (const [path, text] of Object.entries(mine)) writeFileSync(join(project, path), text)
  symlinkSync(join(folder, "elsewhere"), join(project, "Dockerfile"))
  const { result, notes } = await command("init", project)
  for (const [path, text] of Object.entries(mine)) expect(read(project, path)).toBe(text)
  expect(existsSync(join(folder, "elsewhere"))).toBe(false)
  expect(notes).toContain("left as they are: package.json, src/main.ts, Dockerfile")
  expect(result).toContain("npm pkg set 'scripts.start=tsx src/main.ts'")
  expect((await command("init", project)).result).toContain("Wrote nothing")
})

it("the names follow from the kind", async () => {
  await command("init", join(folder, "named"), "--kind", "BackupPolicy", "--group", "ops.example.org")
  expect(read(folder, "named/src/resource.ts")).toContain('plural: "backuppolicies"')
  expect(read(folder, "named/sample.yaml")).toContain("apiVersion: ops.example.org/v1\nkind: BackupPolicy")
})

it.each([
  ["--kind", 'A"; evil("'],
  ["--kind", "Child"],
  ["--group", "example"],
  ["--group", "apps.k8s.io"],
  ["--name", "Shop"],
  ["--plural", "a b"],
])("%s %s is refused, and nothing is written", async (option, value) => {
  await expect(command("init", join(folder, "bad"), option, value)).rejects.toThrow(`${option} takes`)
  expect(existsSync(join(folder, "bad"))).toBe(false)
})
