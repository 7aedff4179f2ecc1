import { cpSync, existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs"
import { tmpdir } from "node:os"
import { join } from "node:path"
import { Effect } from "effect"
import { Kinds } from "effect-kube"
import { afterAll, beforeAll, expect, it } from "vitest"
import main from "../../package.json" with { type: "json" }
import { brokenLinks } from "../docs/links.js"
import { pages, pagesIn, read, root } from "../docs/pages.js"
import { usesOfEveryExport } from "./inferred.js"
import { poll, run, startNode, tool } from "./programs.js"
import { programsOf } from "./readme.js"

const { blocks } = read("README.md")

/** What the README's line installs beside this package. */
export const peersOf = (specifier) =>
  blocks
    .flatMap(({ code }) => code)
    .find((line) => line.startsWith(`npm install ${specifier} `))
    .replace(/ *#.*/, "")
    .split(" ")
    .slice(3)

export const temporaryFolder = () => {
  const temp = mkdtempSync(join(tmpdir(), "effect-kube-package-"))
  afterAll(() => rmSync(temp, { recursive: true, force: true }))
  return temp
}

export const lintsClean = (temp, tarball) => {
  it("publint finds nothing to warn of", () => run(temp, tool("publint"), "run", tarball, "--strict"))

  it("attw finds every entry point's types", () => run(temp, tool("attw"), tarball, "--profile", "esm-only"))
}

/** Installs the package in an empty app, and uses it there. */
export const worksInstalled = (temp, plane, { name, source, peers, optionalPeers = [] }) => {
  const { kubeconfig, run: perform, client, addPod } = plane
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
    await install(source, ...peers)
    await compile(programsOf(blocks, name), "--module", "nodenext", "--declaration")
  }, 600_000)

  it("holds only the build and the manual, and brings no Effect package that was not asked for", () => {
    expect(readdirSync(join(app, "node_modules/effect-kube")).sort()).toEqual([
      "CHANGELOG.md",
      "CONTRIBUTING.md",
      "LICENSE",
      "README.md",
      "dist",
      "docs",
      "package.json",
    ])
    const scope = join(app, "node_modules/@effect")
    const installed = existsSync(scope) ? readdirSync(scope).map((name) => `@effect/${name}`) : []
    expect(installed).toEqual(peers.flatMap((peer) => /^@effect\/\w+/.exec(peer) ?? []))
  })

  it("has every page of the manual but not the API reference, and each relative link resolves inside it", () => {
    const installed = join(app, "node_modules/effect-kube")
    expect(pagesIn(installed)).toEqual(pages)
    expect(pagesIn(installed).flatMap((page) => brokenLinks(installed, page))).toEqual([])
    expect(existsSync(join(installed, "docs/reference"))).toBe(false)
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
    if (optionalPeers.length > 0) await install(...optionalPeers)
    const manifest = JSON.parse(readFileSync(join(app, "node_modules/effect-kube/package.json"), "utf8"))
    const entries = Object.keys(manifest.exports).filter((path) => manifest.exports[path].default)
    const code = [
      ...entries.map((path, index) => `export * as entry${index} from "${path.replace(".", manifest.name)}"`),
      'import type { Kinds } from "effect-kube"',
      "// @ts-expect-error: this would pass if the types of built-in kinds had been lost",
      "export const pod: Kinds.Pod = { spec: { containers: 1 } }",
    ]
    await compile({ "entries.ts": code.join("\n") }, "--module", "esnext", "--moduleResolution", "bundler")
    await run(app, process.execPath, "entries.js")
  })

  it("a declaration file can name the inferred type of every export, and of its members", async () => {
    if (optionalPeers.length > 0) await install(...optionalPeers)
    const files = usesOfEveryExport(app)
    expect(files["uses.ts"].split("\n").length).toBeGreaterThan(500)
    await compile(files, "--module", "nodenext", "--declaration", "--skipLibCheck")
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

  it.each(Object.keys(main.bin))("the %s command starts", async (command) => {
    expect(await run(app, join(app, "node_modules/.bin", command), "--help")).toContain(command)
  })
}

/** The examples are written for Effect 3. They are compiled in the tutorial's project, which has what they import. */
export const examplesHaveDeclarations = (temp) =>
  it("the examples compile with `declaration`", async () => {
    const project = join(temp, "operator")
    await run(project, "npm", "install", "--no-audit", "--no-fund", "--include=dev")
    cpSync(join(root, "docs/examples"), join(project, "examples"), { recursive: true })
    const compilerOptions = { declaration: true, target: "es2023" }
    const config = { extends: "./tsconfig.json", compilerOptions, include: ["examples"] }
    writeFileSync(join(project, "tsconfig.examples.json"), JSON.stringify(config))
    await run(project, "npx", "--no", "--", "tsc", "-p", "tsconfig.examples.json")
  })
