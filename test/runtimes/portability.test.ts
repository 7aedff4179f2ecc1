import { writeFileSync } from "node:fs"
import { join } from "node:path"
import { expect, it } from "vitest"
import manifest from "../../package.json" with { type: "json" }
import { app } from "./app.js"
import { audit, inputsOf } from "./portability.js"

// An entry point is portable unless it is built from src/host.
const portable = Object.entries(manifest.exports)
  .filter(([, target]) => target.default?.startsWith("./dist/host/") === false)
  .map(([path]) => path.replace(".", manifest.name))

it("the portable entry points use nothing of Node's, no eval and no WASM, and do no work as they load", async () => {
  const { files, offences } = await audit(portable)
  expect(files).toContain("node_modules/effect-kube/dist/testing/server/storage.js")
  // The yaml library sets fields of its own classes and functions as it loads. Effect 4 has no store of its own for
  // what two copies of a package share.
  const known = ["yaml.js has a statement at module scope", "loading defines Symbol(effect-kube/globals)"]
  expect(offences.filter((offence) => !known.includes(offence))).toEqual([])
})

it("only effect-kube/testing loads the libraries for CEL and RE2", async () => {
  const librariesOf = async (modules) => {
    const { files } = await inputsOf(modules)
    return ["@marcbachmann/cel-js", "re2js"].filter((name) => files.some((file) => file.includes(`/${name}/`)))
  }
  const testing = `${manifest.name}/testing`
  const others = Object.entries(manifest.exports)
    .filter(([, target]) => target.default)
    .map(([path]) => path.replace(".", manifest.name))
    .filter((name) => name !== testing)
  expect(await librariesOf(others)).toEqual([])
  expect(await librariesOf([testing])).toHaveLength(2)
})

it("the audit finds each kind of offence, also behind an import", async () => {
  const entry = join(app, "planted-entry.js")
  writeFileSync(entry, 'export * from "./planted.js"')
  writeFileSync(
    join(app, "planted.js"),
    `import "node:os"
    import "path"
    import * as Effect from "effect/Effect"
    export const later = () => [Buffer, globalThis.process, WebAssembly, eval, new Function(""), import("node:fs")]
    export const innocent = async (job) => [job.process, { process: 1 }, await Effect.runPromise(job), Date.now()]
    export const ran = Effect.runSync(Effect.void)
    export const awaited = await 1
    export const values = [Math.random(), new Date(), setTimeout(() => {})]
    globalThis.planted = true`,
  )
  const { offences } = await audit([entry])
  expect(offences.filter((offence) => offence.startsWith("planted.js"))).toEqual(
    [
      ...["node:os", "path", "node:fs"].map((name) => `imports ${name}`),
      ...["Buffer", "process", "WebAssembly", "eval", "Function"].map((name) => `uses ${name}`),
      "runs an Effect at module scope",
      "awaits at module scope",
      "has a statement at module scope",
    ].map((offence) => `planted.js ${offence}`),
  )
  expect(offences).toEqual(
    expect.arrayContaining([
      "loading calls random",
      "loading calls new Date",
      "loading calls setTimeout",
      "loading defines planted",
    ]),
  )
})
