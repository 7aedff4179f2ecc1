import { once } from "node:events"
import { createServer } from "node:http"
import { join } from "node:path"
import { Kinds } from "effect-kube"
import { afterAll, describe, expect, it, onTestFinished } from "vitest"
import { line, page as listPage, object } from "../support/wire.js"
import { adopt, bundle } from "./app.js"
import { openPage, pinOf } from "./chromium.js"
import { startPlane } from "./plane.js"

const script = await bundle(join(adopt("test/runtimes/programs"), "watches.js"), { format: "iife", globalName: "sdk" })

const serve = async (handler, atEnd = onTestFinished) => {
  const server = createServer(handler).listen(0, "127.0.0.1")
  await once(server, "listening")
  atEnd(() => void server.close().closeAllConnections())
  return { server, url: `http://127.0.0.1:${server.address().port}` }
}
const blank = (_, response) => response.setHeader("content-type", "text/html").end("<!doctype html>")

const start = async (url, program, browser) => {
  const page = await openPage(url, browser)
  await page.addScriptTag({ content: script })
  await page.evaluate((program) => sdk.start(program), program)
  const look = (pick) => expect.poll(async () => (await page.evaluate(() => sdk.look())).map(pick), { timeout: 60_000 })
  return { page, look, seen: () => page.evaluate(() => sdk.seen) }
}

const site = await serve(blank, afterAll)
const { server, token, ca, run, client } = await startPlane({
  apiServerFlags: [`--cors-allowed-origins=^${site.url.replaceAll(".", "\\.")}$`, "--watch-cache=false"],
})

describe("on a real server", () => {
  const watch = async (namespace, { options, ...program }) => {
    await run(client.create(Kinds.Namespace, { metadata: { name: namespace } }))
    const all = { connection: { server, token }, options: { namespace, ...options }, ...program }
    const started = await start(site.url, all, { pin: await pinOf(server, ca) })
    await started.look(({ state }) => state).toEqual(Array(program.count ?? 1).fill("watching"))
    const data = { text: "ż".repeat(100_000) }
    return { ...started, made: await run(client.create(Kinds.ConfigMap, { metadata: { namespace, name: "a" }, data })) }
  }

  it("forty watches are WebSockets with a token, and pass through plugins", async () => {
    const { look, seen, made } = await watch("many", { count: 40 })
    await look(({ items }) => items[0]?.data.text === made.data.text).toEqual(Array(40).fill(true))
    const { statuses, bytes } = await seen()
    expect(statuses).toEqual(Array(40).fill(101))
    expect(bytes).toBeGreaterThan(40 * 200_000)
  })

  it("a streaming list of metadata goes on as a watch on the same socket, and holds nothing else", async () => {
    const { look, seen, made } = await watch("metadata", { metadataOnly: true, options: { streamingList: true } })
    const { metadata } = made
    await look(({ items }) => items).toEqual([
      [{ apiVersion: "meta.k8s.io/v1", kind: "PartialObjectMetadata", metadata }],
    ])
    expect((await seen()).statuses).toEqual([101])
  })

  it("a custom fetch is not bypassed", async () => {
    const { look, seen } = await watch("custom", { customFetch: true })
    await look(({ items }) => items.length).toEqual([1])
    expect(await seen()).toMatchObject({
      statuses: [200],
      fetched: [expect.any(String), expect.stringContaining("watch=")],
    })
  })
})

describe("where no socket can be had", () => {
  /** Serves the page and ConfigMaps over HTTP/1.1. */
  const proxy = async (onUpgrade) => {
    const state = { watches: [], handshakes: 0 }
    const { server, url } = await serve((request, response) => {
      if (!request.url.startsWith("/api/")) return blank(request, response)
      if (!request.url.includes("watch=")) return response.end(listPage(1, []))
      state.watches.push(response)
      return response.write(line("ADDED", object("a", state.watches.length + 1)))
    })
    server.on("upgrade", (_, socket) => {
      state.handshakes++
      socket.on("error", () => {})
      socket.resume().on("end", () => socket.destroy())
      onUpgrade?.(socket)
    })
    return Object.assign(state, { url })
  }
  const refuse = (socket) => socket.end("HTTP/1.1 400 Bad Request\r\n\r\n")

  it.each([
    ["refuses", refuse, undefined],
    ["never answers", undefined, "3 seconds"],
  ])(
    "behind a proxy that %s a handshake, a watch uses fetch and does not try again",
    async (_, how, silenceTimeout) => {
      const state = await proxy(how)
      const { look } = await start(state.url, { connection: { server: state.url, silenceTimeout } })
      for (const version of ["2", "3", "4"]) {
        await look(({ items }) => items[0]?.metadata.resourceVersion).toEqual([version])
        state.watches.at(-1).end()
      }
      expect(state.handshakes).toBe(1)
    },
  )

  it("the seventh watch and other requests name the limit, and the header that is its cause", async () => {
    const state = await proxy(refuse)
    const connection = { server: state.url, headers: { "x-team": "a" }, silenceTimeout: "3 seconds" }
    const { page, look } = await start(state.url, { connection, count: 7 })
    const named = /six connections.*hold 6, because.*x-team/
    await look(({ error }) => error).toContainEqual(expect.stringMatching(named))
    expect(await page.evaluate(() => sdk.failureOfGet())).toMatch(named)
    expect(state.handshakes).toBe(0)
  })
})
