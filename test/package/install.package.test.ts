import { execFile, spawn } from "node:child_process"
import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs"
import { tmpdir } from "node:os"
import { join } from "node:path"
import { pathToFileURL } from "node:url"
import { Effect } from "effect"
import { Kinds } from "effect-kube"
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from "vitest"
import manifest from "../../package.json" with { type: "json" }
import { read, root } from "../docs/pages.js"
import { kubectl } from "../examples/processes.js"
import { startPlane } from "../runtimes/plane.js"
import { kubeconfigOf } from "../support/accounts.js"
import { programsOf } from "./readme.js"

const temp = mkdtempSync(join(tmpdir(), "effect-kube-package-"))
afterAll(() => rmSync(temp, { recursive: true, force: true }))

const run = (cwd, command, ...args) =>
  new Promise((resolve, reject) =>
    execFile(command, args, { cwd }, (error, stdout) =>
      error ? reject(new Error(`${error.message}\n${stdout}`)) : resolve(stdout),
    ),
  )
const tool = (name) => join(root, "node_modules/.bin", name)

/** Runs a program until the test ends, and gives a reader of what it has printed. */
const startNode = (cwd, file, env) => {
  const child = spawn(process.execPath, [file], { cwd, env })
  onTestFinished(() => child.kill())
  let output = ""
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (text) => (output += text))
  return () => output
}
const poll = (probe) => expect.poll(probe, { timeout: 60_000, interval: 200 })

const repository = join(temp, "repository")
const tarball = join(temp, `${manifest.name}-${manifest.version}.tgz`)

// A repository of the working tree as it is now, committed or not, with nothing built in it.
beforeAll(async () => {
  const listed = await run(root, "git", "ls-files", "-z", "--cached", "--others", "--exclude-standard")
  for (const file of listed.split("\0")) {
    if (file && existsSync(join(root, file))) cpSync(join(root, file), join(repository, file))
  }
  await run(repository, "git", "init")
  await run(repository, "git", "add", ".")
  await run(repository, "git", "-c", "user.name=Test", "-c", "user.email=test@example.com", "commit", "-qm", "Test")
  symlinkSync(join(root, "node_modules"), join(repository, "node_modules"))
  await run(repository, "npm", "pack", "--pack-destination", temp)
})

it("publint finds nothing to warn of", () => run(temp, tool("publint"), "run", tarball, "--strict"))

it("attw finds every entry point's types", () => run(temp, tool("attw"), tarball, "--profile", "esm-only"))

const { kubeconfig, run: perform, client, addPod } = await startPlane()
const { blocks } = read("README.md")
const installLine = blocks.flatMap(({ code }) => code).find((line) => line.startsWith("npm install effect-kube "))

describe.each([
  ["tarball", tarball],
  ["git", `git+${pathToFileURL(repository)}`],
])("installed from %s with the README's line", (name, source) => {
  const app = join(temp, name)
  const install = (...names) => run(app, "npm", "install", "--no-audit", "--no-fund", "--strict-peer-deps", ...names)
  // Libraries' declarations are checked too, and Node's types are absent.
  const compile = (files, ...flags) => {
    for (const [file, text] of Object.entries(files)) writeFileSync(join(app, file), text)
    return run(app, tool("tsc"), "--strict", "--target", "es2022", ...flags, ...Object.keys(files))
  }
  const start = (file) => startNode(app, file, { HOME: app, KUBECONFIG: kubeconfig })

  beforeAll(async () => {
    mkdirSync(app)
    writeFileSync(join(app, "package.json"), '{ "type": "module" }')
    await install(source, ...installLine.split(" ").slice(3))
    await compile(programsOf(blocks, name), "--module", "nodenext")
  }, 600_000)

  it("holds only the build, and does not bring the optional peer", () => {
    expect(readdirSync(join(app, "node_modules/effect-kube")).sort()).toEqual([
      "LICENSE",
      "README.md",
      "dist",
      "package.json",
    ])
    expect(existsSync(join(app, "node_modules/@effect/schema"))).toBe(false)
  })

  it("the first example lists and then watches", async () => {
    await addPod({ name: `${name}-listed` })
    const output = start("example-0.js")
    await poll(output).toMatch(new RegExp(`^[1-9] Pods\n.*Added default/${name}-listed\n`, "s"))
    await addPod({ name: `${name}-watched` })
    await poll(output).toContain(`Added default/${name}-watched\n`)
  })

  it("the operator makes a Website's Deployment", async () => {
    const output = start("operator.js")
    const image = client.get(Kinds.Deployment, { name }).pipe(
      Effect.map(({ spec }) => spec.template.spec.containers[0].image),
      Effect.orElseSucceed(output),
    )
    await poll(() => perform(image)).toBe(`nginx:${name}`)
  })

  it("every entry point loads, and has sound declarations under a bundler's resolution too", async () => {
    await install(`@effect/schema@${manifest.devDependencies["@effect/schema"]}`)
    const entries = Object.keys(manifest.exports).filter((path) => manifest.exports[path].types)
    const code = [
      ...entries.map((path, index) => `export * as entry${index} from "${path.replace(".", manifest.name)}"`),
      'import type { Kinds } from "effect-kube"',
      "// @ts-expect-error: this would pass if the types of built-in kinds had been lost",
      "export const pod: Kinds.Pod = { spec: { containers: 1 } }",
    ]
    await compile({ "entries.ts": code.join("\n") }, "--module", "esnext", "--moduleResolution", "bundler")
    await run(app, process.execPath, "entries.js")
  })

  it("`npx effect-kube types` writes a module, and a library's declarations can name the built-in types", async () => {
    await run(app, "npx", "--no", "effect-kube", "types", join(root, "docs/examples/types"), "--out", "backup.ts")
    const files = {
      "pod.ts": 'import type { Kinds } from "effect-kube"\nexport const pod: Kinds.Pod = {}',
      "inferred.ts": `import type { Backup } from "./backup.js"
        import { pod } from "./pod.js"
        export const parts = (backup: Backup) => [backup.metadata, backup.spec, pod.spec]`,
    }
    await compile(files, "--module", "nodenext", "--declaration", "--skipLibCheck")
  })

  it.each(Object.keys(manifest.bin))("the %s command starts", async (command) => {
    expect(await run(app, join(app, "node_modules/.bin", command), "--help")).toContain(command)
  })
})

it("the tutorial: `init` in an empty folder gives an operator that passes its test and runs as its account", async () => {
  const project = join(temp, "operator")
  mkdirSync(project)
  await run(project, "npx", "--yes", "--package", tarball, "effect-kube", "init", "--kind", "Shop")
  await run(project, "npm", "install", "--no-audit", "--no-fund", "--strict-peer-deps")
  expect(await run(project, "npm", "test")).toMatch(/1 passed/)
  writeFileSync(join(temp, "operator.yaml"), await run(project, "npm", "run", "-s", "manifests"))
  await perform(kubectl(["apply", "--warnings-as-errors", "-f", join(temp, "operator.yaml")]))
  await perform(kubectl(["wait", "--for=condition=Established", "crd/shops.example.com"]))
  await perform(kubectl(["apply", "-f", join(project, "sample.yaml")]))

  // What the Dockerfile does.
  const dockerfile = readFileSync(join(project, "Dockerfile"), "utf8")
  await run(project, "sh", "-c", /^RUN (.*)$/m.exec(dockerfile)[1])
  const KUBECONFIG = await perform(kubeconfigOf({ namespace: "shop-system", name: "shop" }))
  const env = { HOME: project, KUBECONFIG, HEALTH_HOST: "127.0.0.1", HEALTH_PORT: "0" }
  const output = startNode(project, JSON.parse(/^CMD (.*)$/m.exec(dockerfile)[1])[1], env)
  await poll(() => perform(kubectl(["get", "shops"]))).toMatch(/sample +False/)
  const [, port] = /metrics on port (\d+)/.exec(output())
  expect((await fetch(`http://127.0.0.1:${port}/readyz`)).status).toBe(200)
  expect(await (await fetch(`http://127.0.0.1:${port}/metrics`)).text()).toContain(
    'leader_election_master_status{name="shop-system/shop"} 1',
  )
  expect(output()).not.toMatch(/WARN|ERROR/)
}, 600_000)
