import { once } from "node:events"
import { connect, createServer } from "node:net"
import { setTimeout as sleep } from "node:timers/promises"
import { Effect } from "effect"

const SLICE = 200
const SLICE_MILLIS = 50

/**
 * A TCP proxy between two loopback ports. TLS passes through it, so it breaks streams at arbitrary bytes.
 * Its `mode` is `open`, `cut`, `stall`, `throttle` or `refuse`, and `counts` says how often each has acted.
 */
export const startProxy = (target) =>
  Effect.gen(function* () {
    const clients = new Set()
    const proxy = { mode: "open", port: 0, clients, counts: { cut: 0, stalled: 0, throttled: 0, refused: 0 } }

    const relay = async (from, to) => {
      const send = (bytes) => new Promise((sent) => to.write(bytes, sent))
      for await (let bytes of from) {
        if (proxy.mode === "stall") proxy.counts.stalled++
        while (proxy.mode === "stall") await sleep(SLICE_MILLIS)
        while (proxy.mode === "throttle" && bytes.length > SLICE && !to.destroyed) {
          proxy.counts.throttled++
          await send(bytes.subarray(0, SLICE))
          bytes = bytes.subarray(SLICE)
          await sleep(SLICE_MILLIS)
        }
        if (proxy.mode === "cut" && Math.random() < 0.02) {
          proxy.counts.cut++
          return send(bytes.subarray(0, Math.floor(Math.random() * bytes.length)))
        }
        await send(bytes)
      }
    }

    const server = createServer({ noDelay: true }, (client) => {
      if (proxy.mode === "refuse") {
        proxy.counts.refused++
        return client.destroy()
      }
      const upstream = connect({ host: "127.0.0.1", port: target, noDelay: true })
      const end = () => {
        clients.delete(client)
        client.destroy()
        upstream.destroy()
      }
      clients.add(client)
      client.on("error", end)
      upstream.on("error", end)
      relay(client, upstream).then(end, end)
      relay(upstream, client).then(end, end)
    })
    const dropAll = () => {
      for (const client of clients) client.destroy()
    }
    yield* Effect.acquireRelease(
      Effect.promise(() => once(server.listen(0, "127.0.0.1"), "listening")),
      () => Effect.sync(() => server.close() && dropAll()),
    )
    return Object.assign(proxy, { port: server.address().port, dropAll })
  })
