import { once } from "node:events"
import { createServer } from "node:https"
import { Effect } from "effect"
import { Client, Kinds } from "effect-kube"
import { LOOPBACK, makeAuthority } from "../../src/host/control-plane/certificates.js"
import { serveStreams } from "./kubeletStreams.js"

/**
 * A Node whose kubelet is a loopback server that serves logs, exec and ports. The API server validates each request
 * for a log and passes it on. It has the `write` and `exit` of `TestLogs`.
 */
export const mockKubelet = Effect.gen(function* () {
  const runs = new Map()
  const newRun = () => ({ lines: [], followers: new Set(), exited: false })
  const runsAt = (path) => runs.get(path) ?? runs.set(path, [newRun()]).get(path)
  const runsOf = ({ metadata, spec }, { container = spec.containers[0].name } = {}) =>
    runsAt(`/containerLogs/${metadata.namespace}/${metadata.name}/${container}`)

  const server = createServer(makeAuthority(Date.now()).server(LOOPBACK), (request, response) => {
    const url = new URL(request.url, "https://localhost")
    const { previous, follow, timestamps, tailLines, sinceSeconds, sinceTime } = Object.fromEntries(url.searchParams)
    const run = runsAt(url.pathname).at(previous ? -2 : -1)
    if (!run) return response.writeHead(400).end("previous terminated container not found")
    const since = sinceTime ? Date.parse(sinceTime) : sinceSeconds ? Date.now() - sinceSeconds * 1000 : 0
    const send = ({ time, text }) => response.write(`${timestamps ? `${time.toISOString()} ` : ""}${text}\n`)
    response.writeHead(200, { "content-type": "text/plain" }).flushHeaders()
    const start = tailLines ? Math.max(0, run.lines.length - tailLines) : 0
    for (const line of run.lines.slice(start)) if (line.time >= since) send(line)
    if (!follow || run.exited) return response.end()
    const follower = { send, response }
    run.followers.add(follower)
    return response.on("close", () => run.followers.delete(follower))
  })
  const streams = serveStreams(server)
  yield* Effect.acquireRelease(
    Effect.promise(() => once(server.listen(0, "127.0.0.1"), "listening")),
    () => Effect.sync(() => server.close().closeAllConnections()),
  )

  const { port } = server.address()
  const status = {
    addresses: [{ type: "InternalIP", address: "127.0.0.1" }],
    daemonEndpoints: { kubeletEndpoint: { Port: port } },
  }
  const node = yield* (yield* Client).create(Kinds.Node, { metadata: { generateName: "mock-" }, status })
  // Without its port, the API server would dial the default one, which is not ours.
  if (node.status.daemonEndpoints.kubeletEndpoint.Port !== port)
    return yield* Effect.dieMessage("the Node lost its port")

  return {
    nodeName: node.metadata.name,
    streams,
    followers: (pod) => Effect.sync(() => runsOf(pod).at(-1).followers.size),
    /** Breaks the connections from the API server, as when the kubelet restarts. */
    cut: Effect.sync(() => server.closeAllConnections()),
    write: (pod, texts, options) =>
      Effect.sync(() => {
        const all = runsOf(pod, options)
        if (all.at(-1).exited) all.push(newRun())
        const { lines, followers } = all.at(-1)
        for (const text of texts.split("\n")) {
          lines.push({ time: new Date(), text })
          for (const { send } of followers) send(lines.at(-1))
        }
      }),
    exit: (pod, options) =>
      Effect.sync(() => {
        const run = runsOf(pod, options).at(-1)
        run.exited = true
        for (const { response } of run.followers) response.end()
      }),
  }
})
