import { readdirSync, readFileSync, writeFileSync } from "node:fs"
import { join, resolve } from "node:path"
import { build } from "esbuild"
import { afterAll, describe, expect, it, onTestFinished } from "vitest"
import manifest from "../../package.json" with { type: "json" }
import { config, makeHomes, trusted } from "../host/kubeconfig/files.js"
import { startServers } from "../host/kubeconfig/servers.js"
import { adopt, app, bun, deno, execute, node } from "./app.js"

const installed = join(app, "node_modules", manifest.name)

/** Every name that a program can import, with each `*` filled in. */
const modules = Object.entries(manifest.exports).flatMap(([path, target]) => {
  const file = typeof target === "string" ? target : target.default
  if (!file?.endsWith(".js")) return []
  const name = path.replace(".", manifest.name)
  if (!file.includes("*")) return [name]
  const files = readdirSync(join(installed, file.split("*")[0])).filter((each) => each.endsWith(".js"))
  return files.map((each) => name.replace("*", each.replace(/\.js$/, "")))
})

/** The files that these import, whether at once or on demand, and whether or not anything uses them. */
const filesBehind = async (entries) => {
  const { metafile } = await build({
    stdin: { contents: entries.map((name) => `import ${JSON.stringify(name)}`).join("\n"), resolveDir: app },
    absWorkingDir: app,
    bundle: true,
    format: "esm",
    platform: "node",
    loader: { ".wasm": "empty" },
    write: false,
    metafile: true,
    logLevel: "silent",
  })
  return Object.keys(metafile.inputs).flatMap((file) => (file === "<stdin>" ? [] : resolve(app, file)))
}
const usesWasm = (file) => file.endsWith(".wasm") || /\bWebAssembly\b/.test(readFileSync(file, "utf8"))

it("no entry point or command bundles a file that uses WebAssembly", async () => {
  const commands = Object.values(manifest.bin).map((file) => join(installed, file))
  const files = await filesBehind([...modules, ...commands])
  expect(files.filter(usesWasm)).toEqual([])
  const unseen = Object.keys(manifest.dependencies).filter((name) => !files.some((file) => file.includes(`/${name}/`)))
  expect(unseen).toEqual([])
})

const planted = join(app, "planted-wasm.js")
writeFileSync(planted, "new WebAssembly.Module(Uint8Array.of(0, 97, 115, 109, 1, 0, 0, 0))")

it("the search finds WebAssembly behind an import on demand", async () => {
  const entry = join(app, "planted-lazy.js")
  writeFileSync(entry, 'export const later = () => import("./planted-wasm.js")')
  expect((await filesBehind([entry])).filter(usesWasm)).toEqual([planted])
})

const homes = makeHomes()
afterAll(homes.remove)
const program = join(adopt("test/runtimes/programs"), "noWasm.js")

describe.each([
  ["Node", node, ["HTTP/1.1", "HTTP/2"]],
  ["Bun", bun, ["HTTP/1.1"]],
  ["Deno", deno("--allow-env", "--allow-read", "--allow-net=127.0.0.1"), ["HTTP/1.1"]],
])("on %s", (_, runtime, versions) => {
  const run = async (job) => JSON.parse(await execute(runtime, [program, JSON.stringify(job)]))

  it.each(versions)("nothing reaches for WebAssembly, as the entry points load or over %s", async (version) => {
    const { ports, spoken, close } = await startServers(version)
    onTestFinished(close)
    const main = { server: `https://127.0.0.1:${ports.main}`, ...trusted }
    const clusters = [
      main,
      { server: `http://127.0.0.1:${ports.plain}` },
      { ...main, "proxy-url": `http://127.0.0.1:${ports.proxy}` },
      { ...main, "proxy-url": `https://127.0.0.1:${ports.tlsProxy}` },
      { ...main, "proxy-url": `socks5://127.0.0.1:${ports.socks}` },
    ]
    const kubeconfigs = clusters.map((cluster) => join(homes.make({ config: config(cluster) }), "config"))
    const routes = ["direct", "direct", "http", "https", "socks5"]
    expect(await run({ modules, kubeconfigs })).toEqual({ routes, users: [] })
    // A WebSocket's handshake is always HTTP/1.1.
    expect(spoken).toEqual(new Set([version, "HTTP/1.1"]))
  })

  it("the trap catches a module that does", async () => {
    const { users } = await run({ modules: [planted], kubeconfigs: [] })
    expect(users).toEqual([expect.stringContaining("planted-wasm.js")])
  })
})
