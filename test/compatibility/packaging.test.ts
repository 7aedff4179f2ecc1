import { readFileSync } from "node:fs"
import { satisfies } from "semver"
import { expect, it } from "vitest"
import main from "../../package.json" with { type: "json" }
import { manifest, versionOnEffect4 } from "../../src/cli/generate/effect4/packages.js"

it("a range that npm saves for one edition never matches the other, and takes its own fixes", () => {
  const releases = [main.version, "0.2.1", "0.3.0", "0.99.0", "1.0.0", "1.1.0", "4.0.0"]
  const [three, four] = [releases, [manifest.version, ...releases.map(versionOnEffect4)]]
  for (const [ours, theirs] of [
    [three, four],
    [four, three],
  ]) {
    const ranges = ours.flatMap((version) => [`^${version}`, `~${version}`])
    expect(ranges.filter((range) => theirs.some((version) => satisfies(version, range)))).toEqual([])
  }
  expect(satisfies(versionOnEffect4("0.2.1"), `^${versionOnEffect4("0.2.0")}`)).toBe(true)
})

it("nothing is installed only as the peer of a dependency, which --legacy-peer-deps would leave out", () => {
  const { packages } = JSON.parse(readFileSync(new URL("../../package-lock.json", import.meta.url), "utf8"))
  const installed = new Set(Object.keys(main.dependencies))
  const entryOf = (name) => packages[`node_modules/${name}`] ?? {}
  for (const name of installed) for (const next of Object.keys(entryOf(name).dependencies ?? {})) installed.add(next)
  const peers = [...installed].flatMap((name) => {
    const { peerDependencies = {}, peerDependenciesMeta = {} } = entryOf(name)
    return Object.keys(peerDependencies).filter((peer) => !peerDependenciesMeta[peer]?.optional)
  })
  expect(peers).not.toEqual([])
  expect(peers.filter((peer) => !installed.has(peer))).toEqual([])
})
