import own from "../../../../.ci/effect4/package.json" with { type: "json" }
import main from "../../../../package.json" with { type: "json" }
import mainConfig from "../../../../tsconfig.json" with { type: "json" }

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
