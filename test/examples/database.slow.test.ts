// The example's own tests are run, as its author would run them, on copies that each have one mistake.
import { spawn } from "node:child_process"
import { once } from "node:events"
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { afterAll, beforeAll, expect, it } from "vitest"
import config from "../../vitest.config.js"
import { root } from "../docs/pages.js"

const using = (change) => ["deploy.ts", "[controller]", `[{ ...controller.uses, ${change} }]`]
const withoutChild = (name) => using(`children: controller.uses.children.filter(({ name }) => name !== "${name}")`)

/** Each is a file, a text in it, what replaces that, and what the failure must say. */
const MISTAKES = {
  "no right to the Lease": ["deploy.ts", ', leads: "database"', "", /cannot get resource "leases"/],
  "no right to Jobs": [...withoutChild("backups"), /cannot (list|watch) resource "jobs"/],
  "no right to the status": [...using("condition: undefined"), /cannot patch resource "databases\/status"/],
  "no right to read Namespaces": [...using("reads: []"), /cannot (list|watch) resource "namespaces"/],
  "a manifest that edits an immutable field": [
    "manifests.ts",
    '{ metadata: { name: "data" }',
    '{ metadata: { name: "data", annotations: { checksum } }',
    /spec.volumeClaimTemplates.* is immutable/,
  ],
  "a test that edits an immutable field": [
    "controller.test.ts",
    'settings: { work_mem: "8MB" }',
    'storage: "2Gi"',
    /storage.* immutable/,
  ],
}

mkdirSync(join(root, ".cache"), { recursive: true })
const folder = mkdtempSync(join(root, ".cache/mistakes-"))
afterAll(() => rmSync(folder, { recursive: true, force: true }))
const results = []

beforeAll(async () => {
  for (const [name, [file, text, replacement]] of Object.entries(MISTAKES)) {
    cpSync(join(root, "docs/examples/database"), join(folder, name), { recursive: true })
    const source = readFileSync(join(folder, name, file), "utf8")
    expect(source).toContain(text)
    writeFileSync(join(folder, name, file), source.replace(text, replacement))
  }
  const alias = config.resolve.alias.map(({ find, replacement }) => `{ find: ${find}, replacement: "${replacement}" }`)
  const test = JSON.stringify({ isolate: false, maxWorkers: 1, testTimeout: 60_000 })
  writeFileSync(join(folder, "vitest.config.js"), `export default { resolve: { alias: [${alias}] }, test: ${test} }`)
  const args = ["run", "-t", "rolls the Pod", "--reporter=json", "--outputFile=report.json"]
  await once(
    spawn(join(root, "node_modules/.bin/vitest"), args, { cwd: folder, stdio: "ignore", timeout: 170_000 }),
    "exit",
  )
  results.push(...JSON.parse(readFileSync(join(folder, "report.json"), "utf8")).testResults)
})

it.each(Object.keys(MISTAKES))("with %s, the database operator's tests fail with the reason, not a timeout", (name) => {
  const { assertionResults } = results.find((result) => result.name.includes(name))
  const failures = assertionResults.flatMap(({ failureMessages }) => failureMessages)
  expect(failures).toEqual([expect.stringMatching(MISTAKES[name][3])])
})
