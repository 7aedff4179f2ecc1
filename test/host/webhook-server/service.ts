import { once } from "node:events"
import { connect, createServer } from "node:net"
import { onTestFinished } from "vitest"
import { listen } from "../kubeconfig/servers.js"

/** Stands in for a Service: each connection goes to the next of the replicas that are ready. */
export const startService = async () => {
  const ready = []
  const server = createServer((socket) => {
    if (ready.length === 0) return void socket.destroy()
    ready.push(ready.shift())
    const replica = connect(ready[0], "127.0.0.1").on("error", () => socket.destroy())
    socket.on("error", () => replica.destroy())
    socket.pipe(replica).pipe(socket)
    socket.on("close", () => replica.destroy())
  })
  const { port, sockets, close } = await listen(server)
  onTestFinished(close)
  /** Has the next call shake hands again, where an open connection would hide a certificate that is not trusted. */
  const hangUp = () => Promise.all([...sockets].map((socket) => once(socket.end(), "close").catch(() => {})))
  return { port, ready, hangUp }
}
