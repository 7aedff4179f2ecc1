import { spawn } from "node:child_process"
import { once } from "node:events"
import { connect as connectTcp } from "node:net"
import { createInterface } from "node:readline"
import { connect } from "node:tls"
import { afterAll, expect, it } from "vitest"
import { call } from "./call.js"

const MIB = 2 ** 20
const flags = ["--max-old-space-size=256", "--import", "tsx"]
const child = spawn(process.execPath, [...flags, "test/host/webhook-server/child.ts"], {
  stdio: ["ignore", "pipe", "inherit"],
})
afterAll(() => child.kill("SIGKILL"))
const [line] = await once(createInterface(child.stdout), "line")
const config = JSON.parse(line)

/** Writes these parts until the server answers or hangs up. Gives its status, and how many bytes it had taken by then. */
const raw = (parts, { tls = true } = {}) =>
  new Promise((resolve) => {
    const address = { host: "127.0.0.1", port: Number(new URL(config.url).port) }
    const socket = tls ? connect({ ...address, ca: atob(config.caBundle) }) : connectTcp(address)
    const rest = parts[Symbol.iterator]()
    let sent = 0
    const end = (data) => {
      resolve({ status: Number(/^HTTP\/1.1 (\d+)/.exec(data)?.[1]) || "closed", sent })
      socket.destroy()
    }
    const next = () => {
      const { value, done } = rest.next()
      if (done || socket.destroyed) return
      sent += value.length
      socket.write(value, () => setImmediate(next))
    }
    socket.on("data", end).on("close", end).on("error", end)
    next()
  })

const head = (header) => `POST /rules.example.com HTTP/1.1\r\nhost: hook\r\n${header}\r\n\r\n`
const chunks = (count) => [head("transfer-encoding: chunked"), ...Array(count).fill(`100000\r\n${" ".repeat(MIB)}\r\n`)]
const whole = (body) => [head(`content-length: ${body.length}`), body]

it.each([
  ["a declared length of 1 GiB", 20, () => raw([head(`content-length: ${1024 * MIB}`)]), [413]],
  ["a body of 1 GiB in chunks", 8, () => raw(chunks(1024)), [413, 503, 408]],
  ["a body that stalls", 100, () => raw([head("content-length: 1000"), "{"]), [408]],
  ["large bodies that stall", 12, () => raw(chunks(40)), [408, 503]],
  ["headers that stall", 100, () => raw(["POST /rules.example.com HTTP/1.1\r\n"]), [408, "closed"]],
  ["no handshake", 100, () => raw([], { tls: false }), ["closed"]],
  ["no TLS", 20, () => raw(whole("{}"), { tls: false }), ["closed"]],
  ["no HTTP", 20, () => raw(["\0\0\0 nonsense\r\n\r\n"]), [400]],
  ["24 MiB of empty objects", 2, () => raw(whole(`[${"{},".repeat(8 * MIB)}{}]`)), [413]],
  ["45 MiB that is not JSON", 1, () => raw(whole("x".repeat(45 * MIB))), [400]],
  ["deep nesting", 10, () => raw(whole("[".repeat(MIB))), [400]],
])(
  "%s, %i at once, is refused while good reviews are answered, in a heap of 256 MiB",
  async (_, count, send, statuses) => {
    let flooding = true
    const flood = Promise.all(Array.from({ length: count }, send)).finally(() => (flooding = false))
    do {
      expect((await call(config)).text).toContain('"allowed":true')
      await new Promise((resolve) => setTimeout(resolve, 100))
    } while (flooding)
    for (const { status, sent } of await flood) {
      expect(statuses).toContain(status)
      expect(sent).toBeLessThan(100 * MIB)
    }
    expect((await call(config)).status).toBe(200)
  },
)
