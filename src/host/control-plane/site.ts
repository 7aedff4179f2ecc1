import { randomBytes } from "node:crypto"
import { once } from "node:events"
import { writeFileSync } from "node:fs"
import * as https from "node:https"
import { createServer } from "node:net"
import { join } from "node:path"
import { text } from "node:stream/consumers"
import * as Effect from "effect/Effect"
import { http } from "../nodeHttp.js"
import { toBase64 } from "../pem.js"
import { keyPair } from "../x509.js"
import { LOOPBACK, makeAuthority } from "./certificates.js"
import type { Site } from "./flags.js"

/** All four are held at once, so that they differ. */
export const freePorts = async (): Promise<Site["ports"]> => {
  const servers = Array.from({ length: 4 }, () => createServer().listen(0, "127.0.0.1"))
  try {
    await Promise.all(servers.map((server) => once(server, "listening")))
    const [etcd = 0, peer = 0, apiServer = 0, controllerManager = 0] = servers.map((server) => {
      const address = server.address()
      return typeof address === "object" ? address?.port : undefined
    })
    return { etcd, peer, apiServer, controllerManager }
  } finally {
    await Promise.all(servers.map((server) => new Promise((closed) => server.close(closed))))
  }
}

/** Writes the certificates, the token file and an administrator's kubeconfig into the site's folder. */
export const writeCredentials = (
  { folder, ports }: Site,
  now: number,
): { readonly ca: string; readonly token: string } => {
  const authority = makeAuthority(now)
  const serving = authority.server(LOOPBACK)
  const admin = authority.client("admin", "system:masters")
  const token = randomBytes(24).toString("hex")
  const cluster = {
    server: `https://127.0.0.1:${ports.apiServer}`,
    "certificate-authority-data": toBase64(authority.cert),
  }
  const user = { "client-certificate-data": toBase64(admin.cert), "client-key-data": toBase64(admin.key) }
  const files = {
    "ca.crt": authority.cert,
    "server.crt": serving.cert,
    "server.key": serving.key,
    "service-account.key": keyPair().privateKey.export({ type: "sec1", format: "pem" }),
    "tokens.csv": `${token},admin,admin,system:masters\n`,
    kubeconfig: JSON.stringify({
      apiVersion: "v1",
      kind: "Config",
      clusters: [{ name: "local", cluster }],
      users: [{ name: "admin", user }],
      contexts: [{ name: "local", context: { cluster: "local", user: "admin" } }],
      "current-context": "local",
    }),
  }
  for (const [name, content] of Object.entries(files)) writeFileSync(join(folder, name), content, { mode: 0o600 })
  return { ca: authority.cert, token }
}

/** Whether one request gets a 200 whose body contains `expected`. */
export const answers = (url: string, options: https.RequestOptions, expected = ""): Effect.Effect<boolean> =>
  Effect.async((resume, signal) => {
    const no = (): void => resume(Effect.succeed(false))
    const request = (url.startsWith("https:") ? https : http).request(url, { ...options, agent: false, signal })
    request.on("error", no).setTimeout(5000, () => request.destroy())
    request.on("response", (response) => {
      text(response).then((body) => resume(Effect.succeed(response.statusCode === 200 && body.includes(expected))), no)
    })
    request.end(options.method === "POST" ? "{}" : undefined)
  })
