import { writeFileSync } from "node:fs"
import { join } from "node:path"
import { gzipSync } from "node:zlib"
import { expect, it } from "vitest"
import { MAX_GZIPPED_BYTES } from "../edition/effect3/expected.js"
import { app, bundle } from "./app.js"

it("a browser bundle of Kube, Connection, Informer and Kinds, with Effect, is within its size", async () => {
  const entry = join(app, "size.js")
  writeFileSync(entry, 'export { Connection, Informer, Kinds, Kube } from "effect-kube"')
  const code = await bundle(entry, { minify: true })
  const gzipped = gzipSync(code, { level: 9 }).length
  console.info(`${Buffer.byteLength(code)} bytes minified, ${gzipped} gzipped`)
  expect(code).toContain("effect/Fiber")
  expect(code, "the YAML parser").not.toContain("flow-map-end")
  expect(gzipped).toBeLessThanOrEqual(MAX_GZIPPED_BYTES)
})
