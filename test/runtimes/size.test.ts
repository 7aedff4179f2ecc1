import { writeFileSync } from "node:fs"
import { join } from "node:path"
import { gzipSync } from "node:zlib"
import { expect, it } from "vitest"
import { app, bundle } from "./app.js"

const MAX_GZIPPED_BYTES = 66_000

it("our own share of a browser bundle of Kube, Connection, Informer and Kinds is within its size", async () => {
  const entry = join(app, "size.js")
  writeFileSync(entry, 'export { Connection, Informer, Kinds, Kube } from "effect-kube"')
  const code = await bundle(entry, { minify: true, external: ["effect", "@effect/*"] })
  const gzipped = gzipSync(code, { level: 9 }).length
  console.info(`${Buffer.byteLength(code)} bytes minified, ${gzipped} gzipped`)
  expect(code).toContain("effect-kube/Client")
  expect(code, "the YAML parser").not.toContain("flow-map-end")
  expect(gzipped).toBeLessThanOrEqual(MAX_GZIPPED_BYTES)
})
