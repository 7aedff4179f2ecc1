import main from "../package.json" with { type: "json" }
import mainConfig from "../tsconfig.json" with { type: "json" }
import own from "./package.json" with { type: "json" }

const without = <A>(record: Readonly<Record<string, A>>, unwanted: RegExp): Record<string, A> =>
  Object.fromEntries(Object.entries(record).filter(([key]) => !unwanted.test(key)))

const { peerDependenciesMeta: _, allowScripts: __, ...shared } = main

/** The edition's package.json. Its version is a prerelease, which no range of the main edition's matches. */
export const manifest = {
  ...shared,
  version: `${main.version}-effect4`,
  publishConfig: { tag: "effect4" },
  engines: own.engines,
  exports: without(main.exports, /effect-schema/),
  scripts: without(main.scripts, /^prepare$|effect4/),
  peerDependencies: { effect: `^${own.devDependencies.effect}` },
  dependencies: { ...main.dependencies, ...own.dependencies },
  devDependencies: { ...without(main.devDependencies, /^@effect\//), ...own.devDependencies },
}

export const OWN_PACKAGES = Object.keys({ ...own.dependencies, ...own.devDependencies })

export const tsconfig = {
  compilerOptions: { ...mainConfig.compilerOptions, paths: without(mainConfig.compilerOptions.paths, /effect-schema/) },
  include: ["src"],
}
