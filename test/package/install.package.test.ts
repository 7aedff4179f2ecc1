import { cpSync, existsSync, mkdirSync, symlinkSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { pathToFileURL } from "node:url"
import { beforeAll, describe, it } from "vitest"
import manifest from "../../package.json" with { type: "json" }
import { root } from "../docs/pages.js"
import { startPlane } from "../runtimes/plane.js"
import { run } from "./programs.js"
import { examplesHaveDeclarations, lintsClean, peersOf, temporaryFolder, worksInstalled } from "./suite.js"
import { followsTheTutorial } from "./tutorial.js"

const temp = temporaryFolder()
const plane = await startPlane()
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

lintsClean(temp, tarball)

describe.each([
  ["tarball", tarball],
  ["git", `git+${pathToFileURL(repository)}`],
])("installed from %s with the README's line", (name, source) => {
  const optionalPeers = [`@effect/schema@${manifest.devDependencies["@effect/schema"]}`]
  worksInstalled(temp, plane, { name, source, peers: peersOf("effect-kube"), optionalPeers })
})

it("installed with --legacy-peer-deps, every entry point and the command still load", async () => {
  const app = join(temp, "legacy")
  mkdirSync(app)
  writeFileSync(join(app, "package.json"), "{}")
  await run(app, "npm", "install", "--no-audit", "--no-fund", "--legacy-peer-deps", tarball, ...peersOf("effect-kube"))
  const imports = Object.keys(manifest.exports)
    .filter((path) => manifest.exports[path].default && path !== "./effect-schema")
    .map((path) => `import "${path.replace(".", manifest.name)}"`)
  await run(app, process.execPath, "--input-type=module", "--eval", imports.join("\n"))
  await run(app, "npx", "--no", "effect-kube", "types", join(root, "docs/examples/types"))
})

followsTheTutorial(temp, plane, tarball, "effect3")
examplesHaveDeclarations(temp)
