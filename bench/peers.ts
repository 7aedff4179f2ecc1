import { execFileSync } from "node:child_process"
import { existsSync, readFileSync } from "node:fs"
import { join } from "node:path"
import { ROOT } from "./build.js"
import manifest from "./package.json" with { type: "json" }

/** The peers and their versions, as prose. */
export const PEERS = Object.entries(manifest.dependencies)
  .map(([name, version]) => `${name} ${version}`)
  .join(" and ")

/** Why the peers cannot run on this version of Node, if they cannot. */
export const peersRefuse = (nodeVersion: string): string | undefined => {
  const [major = 0, minor = 0] = nodeVersion.split(".").map(Number)
  return major > 22 || (major === 22 && minor >= 19)
    ? undefined
    : `${PEERS} needs Node 22.19 or later, and this is Node ${nodeVersion}, so it is left out.\n` +
        "To include it, use a newer Node, or name one: npm run bench -- --node /path/to/node"
}

/** Installs the peers from their lock file, unless those versions are there already. */
export const installPeers = (): void => {
  const installed = Object.entries(manifest.dependencies).every(([name, version]) => {
    const path = join(ROOT, "bench/node_modules", name, "package.json")
    return existsSync(path) && JSON.parse(readFileSync(path, "utf8")).version === version
  })
  if (installed) return
  console.error(`Installing ${PEERS}`)
  execFileSync("npm", ["ci", "--ignore-scripts", "--no-audit", "--no-fund", "--loglevel=error", "--prefix", "bench"], {
    cwd: ROOT,
    stdio: ["ignore", "ignore", "inherit"],
    shell: process.platform === "win32",
  })
}
