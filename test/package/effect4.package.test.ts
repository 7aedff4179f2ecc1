import { cpSync, readFileSync, rmSync } from "node:fs"
import { join } from "node:path"
import { beforeAll, describe, expect, it } from "vitest"
import manifest from "../../package.json" with { type: "json" }
import { versionOnEffect4 } from "../../src/cli/generate/effect4/packages.js"
import { root } from "../docs/pages.js"
import { startPlane } from "../runtimes/plane.js"
import { run } from "./programs.js"
import { lintsClean, peersOf, temporaryFolder, worksInstalled } from "./suite.js"
import { followsTheTutorial } from "./tutorial.js"

const temp = temporaryFolder()
const plane = await startPlane()
const file = `${manifest.name}-${versionOnEffect4(manifest.version)}.tgz`
const tarball = join(temp, file)

beforeAll(async () => {
  rmSync(join(root, file), { force: true })
  await run(root, "npm", "run", "pack:effect4")
  cpSync(join(root, file), tarball)
}, 600_000)

lintsClean(temp, tarball)

describe("installed with the README's line for Effect 4", () => {
  worksInstalled(temp, plane, { name: "app", source: tarball, peers: peersOf("effect-kube@effect4") })

  it("has Effect 4 as its only peer, and every entry point but effect-schema", () => {
    const installed = JSON.parse(readFileSync(join(temp, "app/node_modules/effect-kube/package.json"), "utf8"))
    expect(installed.peerDependencies).toEqual({ effect: expect.stringMatching(/^\^4\./) })
    expect([...Object.keys(installed.exports), "./effect-schema"].sort()).toEqual(Object.keys(manifest.exports).sort())
  })
})

followsTheTutorial(temp, plane, tarball, "effect4")
