import { mkdtempSync, rmSync, writeFileSync } from "node:fs"
import { tmpdir } from "node:os"
import { join } from "node:path"
import { afterAll, beforeAll, expect, it } from "@effect/vitest"
import { Effect } from "effect"
import { build } from "esbuild"
import { serve } from "../client/loopback.js"
import { output } from "../examples/processes.js"
import { serve as listen } from "../host/http/transport.js"
import { trusted } from "../host/kubeconfig/files.js"
import { secure } from "../host/kubeconfig/servers.js"
import { flood } from "./floods.js"

const HEAP_MIB = 128
/** Buffers lie outside the heap, so the whole process has a bound too. */
const RESIDENT_MIB = 400

const folder = mkdtempSync(join(tmpdir(), "effect-kube-limits-"))
const child = join(folder, "child.mjs")
const banner = { js: 'const require = (await import("node:module")).createRequire(import.meta.url);' }
beforeAll(() =>
  build({
    entryPoints: ["test/limits/child.ts"],
    outfile: child,
    bundle: true,
    platform: "node",
    format: "esm",
    banner,
  }),
)
afterAll(() => rmSync(folder, { recursive: true }))

const tooLong = "LimitExceeded: the list is longer than 33554432 bytes (maxBytes)"
const tooDeep = "LimitExceeded: the response is nested more than 100000 levels deep"
const OUTCOMES = {
  "an endless line": "LimitExceeded: a line is longer than 16777216 bytes",
  "an endless body": "LimitExceeded: the response is longer than 16777216 bytes",
  "an endless error body": "ServerError: the response is longer than 1048576 bytes",
  "endless pages, listed": tooLong,
  "endless pages, in an informer": tooLong,
  "endless pages, in an informer that drops managedFields": tooLong,
  "an endless streaming list": tooLong,
  "endless empty pages": "LimitExceeded: the server sent 1000 empty pages in a row",
  "a deep page, listed": tooDeep,
  "a deep page, in an informer": tooDeep,
  "a deep line": "LimitExceeded: a line is nested more than 100000 levels deep",
  "a subscriber that sleeps through updates": "51 of 51 final states",
  "a subscriber that sleeps through deletions": "SubscriberOverflow",
  "a watch that is not read": "Slept: 1 s",
}

const overHttp2 = Effect.suspend(() =>
  listen(secure((request, response) => (request.stream ? flood(response, request) : response.writeHead(505).end()))),
).pipe(Effect.map(({ port }) => ({ url: `https://127.0.0.1:${port}` })))

for (const [transport, version, server] of [
  ["kubeconfig", "HTTP/2", overHttp2],
  ["kubeconfig", "HTTP/1.1", serve(flood)],
  ["fetch", "HTTP/1.1", serve(flood)],
]) {
  it.scopedLive(
    `through ${transport} over ${version}, every flood ends in a typed error or in bounded memory`,
    () =>
      Effect.gen(function* () {
        const { url } = yield* server
        const kubeconfig = join(folder, transport)
        const clusters = [{ name: "a", cluster: { server: url, ...trusted } }]
        const contexts = [{ name: "a", context: { cluster: "a" } }]
        writeFileSync(kubeconfig, JSON.stringify({ clusters, contexts, "current-context": "a" }))

        const args = [`--max-old-space-size=${HEAP_MIB}`, child, transport, url, kubeconfig]
        const printed = yield* output(process.execPath, args)
        const results = JSON.parse(`[${printed.trim().split("\n")}]`)
        expect(Object.fromEntries(results.map(({ name, outcome }) => [name, outcome]))).toEqual(OUTCOMES)
        expect(results.filter(({ peakMiB }) => peakMiB > RESIDENT_MIB)).toEqual([])
      }),
    180_000,
  )
}
