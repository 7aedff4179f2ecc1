// The edition's package.json and tsconfig.json, and the packages that it needs.
import { execFileSync } from "node:child_process"
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from "node:fs"
import { dirname, join } from "node:path"
import { fileURLToPath } from "node:url"
import own from "../../../../.ci/effect4/package.json" with { type: "json" }
import main from "../../../../package.json" with { type: "json" }
import mainConfig from "../../../../tsconfig.json" with { type: "json" }

export const ROOT = fileURLToPath(new URL("../../../..", import.meta.url))
export const HOME = join(ROOT, ".cache/effect4")

const without = <A>(record: Readonly<Record<string, A>>, unwanted: RegExp): Record<string, A> =>
  Object.fromEntries(Object.entries(record).filter(([key]) => !unwanted.test(key)))

const { peerDependenciesMeta: _, allowScripts: __, ...shared } = main

/**
 * Adds 400 to the part of the version that a caret range holds fixed, so 0.2.1 is 0.402.1, and 1.0.0 is 401.0.0. A caret
 * or tilde range of one edition then takes that edition's fixes, and never the other edition.
 */
export const versionOnEffect4 = (version: string): string =>
  version.replace(/^(0\.)?(\d+)/, (_, zero = "", part) => `${zero}${Number(part) + 400}`)

/** The edition's package.json. */
export const manifest = {
  ...shared,
  version: versionOnEffect4(main.version),
  publishConfig: { tag: "effect4" },
  engines: own.engines,
  exports: without(main.exports, /effect-schema/),
  scripts: { ...without(main.scripts, /^prepare$|effect4/), typecheck: "tsc" },
  peerDependencies: { effect: `^${own.devDependencies.effect}` },
  dependencies: { ...main.dependencies, ...own.dependencies },
  devDependencies: { ...without(main.devDependencies, /^@effect\//), ...own.devDependencies },
}

export const tsconfig = {
  compilerOptions: {
    ...mainConfig.compilerOptions,
    paths: without(mainConfig.compilerOptions.paths, /effect-schema/),
    // Outside the project, which is written afresh each time.
    tsBuildInfoFile: "../tsconfig.tsbuildinfo",
  },
  include: ["src"],
}

/** Installs Effect 4's packages in `HOME`, unless they are there. */
export const install = (): void => {
  const [lock, installed] = [
    join(ROOT, ".ci/effect4/package-lock.json"),
    join(HOME, "node_modules/.installed-lock.json"),
  ]
  if (existsSync(installed) && readFileSync(installed).equals(readFileSync(lock))) return
  cpSync(dirname(lock), HOME, { recursive: true })
  execFileSync("npm", ["ci", "--include=dev", "--no-audit", "--no-fund", "--loglevel=error"], {
    cwd: HOME,
    stdio: "inherit",
  })
  cpSync(lock, installed)
}

/** Effect 4's packages, and the repository's for the rest. */
export const linkPackages = (out: string): void => {
  const pinned = { ...own.dependencies, ...own.devDependencies }
  for (const name of Object.keys({ ...manifest.dependencies, ...manifest.devDependencies })) {
    const link = join(out, "node_modules", name)
    mkdirSync(dirname(link), { recursive: true })
    symlinkSync(join(name in pinned ? HOME : ROOT, "node_modules", name), link)
  }
  const programs = [ROOT, HOME].flatMap((home) => {
    const folder = join(home, "node_modules/.bin")
    return readdirSync(folder).map((name): [string, string] => [name, join(folder, name)])
  })
  mkdirSync(join(out, "node_modules/.bin"))
  for (const [name, path] of new Map(programs)) symlinkSync(path, join(out, "node_modules/.bin", name))
}
