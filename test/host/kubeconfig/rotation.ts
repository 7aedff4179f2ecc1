import * as http2 from "node:http2"
import * as https from "node:https"
import { LOOPBACK } from "../../../src/host/control-plane/certificates.js"
import { write } from "./files.js"
import { authority, listen, mirror } from "./servers.js"

/** What a client needs of an authority, as files. */
export const filesOf = (issuer, user) => ({ "ca.crt": issuer.cert, ...issuer.client(user, "dev") })

/** A server that refuses other authorities' clients in the handshake, and can move to another authority. */
export const rotatingServer = async (version, handler = mirror()) => {
  const trusting = (issuer) => ({ ...issuer.server(LOOPBACK), ca: issuer.cert })
  const options = { ...trusting(authority), requestCert: true, maxSendHeaderBlockLength: 2 ** 20 }
  const server =
    version === "HTTP/2" ? http2.createSecureServer(options, handler) : https.createServer(options, handler)
  const listening = await listen(server)
  const cut = () => {
    for (const socket of listening.sockets) socket.destroy()
  }
  const moveTo = (issuer, folder, files) => {
    write(folder, files)
    server.setSecureContext(trusting(issuer))
    cut()
  }
  return { ...listening, cut, moveTo }
}
