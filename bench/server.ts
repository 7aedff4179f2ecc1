import { once } from "node:events"
import { writeFileSync } from "node:fs"
import * as http from "node:http"
import * as https from "node:https"
import { join } from "node:path"
import { Readable } from "node:stream"
import { makeFleet } from "../src/cli/bench/fleet.js"
import { chunksOf, lineOf } from "../src/cli/bench/wire.js"
import { LOOPBACK, makeAuthority } from "../src/host/control-plane/certificates.js"
import { digestsOf, PODS, type Workload } from "./job.js"
import { VARIANTS } from "./variants.js"

/** A server of one workload, on loopback. */
export interface Server {
  readonly url: string
  readonly kubeconfig: string
  /** A file with the certificate of its authority. */
  readonly ca: string
  readonly close: () => void
}

interface Content {
  readonly page: (from: number, limit: number) => Buffer
  /** The body of the watch, with HTTP's chunk framing in place, so that sending it costs next to nothing. */
  readonly watch: ReadonlyArray<Buffer>
  /** The digests of the objects after the last event, as JSON. */
  readonly final: string
}

const POD_KIND = '"kind":"Pod","apiVersion":"v1",'
const FRAMES_PER_WRITE = 40

const frame = (bytes: Uint8Array): Array<Uint8Array> => [
  Buffer.from(`${bytes.length.toString(16)}\r\n`),
  bytes,
  Buffer.from("\r\n"),
]

const contentOf = (workload: Workload): Content => {
  const fleet = makeFleet({ size: workload.objects, ...(workload.variant && VARIANTS[workload.variant]) })
  const resourceVersion = fleet.version()
  const items = fleet.pods().map((pod) => JSON.stringify(pod).replace(POD_KIND, ""))
  const lines = Array.from({ length: workload.events }, () => lineOf("MODIFIED", fleet.update()))
  const chunks = workload.packed ? chunksOf(lines) : lines.map((line) => Buffer.from(line))
  const pages = new Map<string, Buffer>()
  const render = (from: number, to: number): string => {
    const token = to < items.length ? { continue: String(to) } : {}
    const metadata = JSON.stringify({ ...token, resourceVersion })
    const list = items.slice(from, to).join(",")
    return workload.variant === "sorted"
      ? `{"apiVersion":"v1","items":[${list}],"kind":"PodList","metadata":${metadata}}\n`
      : `{"kind":"PodList","apiVersion":"v1","metadata":${metadata},"items":[${list}]}\n`
  }
  return {
    final: JSON.stringify(digestsOf(fleet.pods())),
    page: (from, limit) => {
      const page = pages.get(`${from}+${limit}`) ?? Buffer.from(render(from, from + limit))
      pages.set(`${from}+${limit}`, page)
      return page
    },
    watch: Array.from({ length: Math.ceil(chunks.length / FRAMES_PER_WRITE) }, (_, i) =>
      Buffer.concat(chunks.slice(i * FRAMES_PER_WRITE, (i + 1) * FRAMES_PER_WRITE).flatMap(frame)),
    ),
  }
}

/** Serves lists at once. It holds a watch's events back until `/release` is asked for, so that a run can time them alone. */
export const serve = async (workload: Workload, folder: string): Promise<Server> => {
  const content = contentOf(workload)
  const signals = new EventTarget()
  let release: (() => void) | undefined

  const handle: http.RequestListener = async (request, response) => {
    const { pathname, searchParams: query } = new URL(request.url ?? "", "http://server")
    if (pathname === "/watching" && release === undefined) await once(signals, "watching")
    if (pathname === "/release") release?.()
    if (pathname === "/final") return void response.end(content.final)
    if (pathname !== PODS) return void response.end()
    response.writeHead(200, { "content-type": "application/json" })
    if (!query.has("watch")) {
      return void response.end(content.page(Number(query.get("continue")), Number(query.get("limit") ?? Infinity)))
    }
    response.flushHeaders()
    release = () => {
      release = undefined
      Readable.from(content.watch).pipe(request.socket, { end: false })
    }
    signals.dispatchEvent(new Event("watching"))
  }

  const authority = makeAuthority(Date.now())
  const server = workload.tls ? https.createServer(authority.server(LOOPBACK), handle) : http.createServer(handle)
  await once(server.listen(0, "127.0.0.1"), "listening")
  const address = server.address()
  if (address === null || typeof address === "string") throw new Error("the server has no port")
  const url = `${workload.tls ? "https" : "http"}://127.0.0.1:${address.port}`

  const ca = join(folder, `ca-${address.port}.pem`)
  const kubeconfig = join(folder, `kubeconfig-${address.port}.json`)
  // @kubernetes/client-node refuses plain HTTP without the second setting.
  const trust = workload.tls ? { "certificate-authority": ca } : { "insecure-skip-tls-verify": true }
  const config = {
    clusters: [{ name: "bench", cluster: { server: url, ...trust } }],
    users: [{ name: "bench", user: { token: "bench" } }],
    contexts: [{ name: "bench", context: { cluster: "bench", user: "bench" } }],
    "current-context": "bench",
  }
  writeFileSync(ca, authority.cert)
  writeFileSync(kubeconfig, JSON.stringify(config))
  return { url, kubeconfig, ca, close: () => server.close().closeAllConnections() }
}
