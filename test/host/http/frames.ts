import * as tls from "node:tls"
import { LOOPBACK } from "../../../src/host/control-plane/certificates.js"
import { authority } from "../kubeconfig/servers.js"

const [DATA, HEADERS, RST_STREAM, SETTINGS, PING, GOAWAY] = [0, 1, 3, 4, 6, 7]
const [END_STREAM, ACK, END_HEADERS] = [1, 1, 4]
const PREFACE_BYTES = 24
/** `:status: 200`, from HPACK's static table. */
const OK = Uint8Array.of(0x88)

export const CODES = { NO_ERROR: 0, INTERNAL_ERROR: 2, REFUSED_STREAM: 7, CANCEL: 8 }

const words = (...values) => Buffer.from(values.map((value) => value.toString(16).padStart(8, "0")).join(""), "hex")

/**
 * An HTTP/2 server that sends exactly the frames that a test asks for, which Node's own will not. It decodes no headers
 * and keeps no flow-control windows. A request is listed once it has arrived whole.
 */
export const frameServer = ({ maxStreams = 100, onRequest = (_request) => {} } = {}) => {
  const connections = []
  const requests = []
  const server = tls.createServer({ ...authority.server(LOOPBACK), ALPNProtocols: ["h2"] }, (socket) => {
    const send = (type, flags, id, payload = Buffer.alloc(0)) =>
      socket.write(Buffer.concat([words(payload.length * 256 + type), Uint8Array.of(flags), words(id), payload]))
    const connection = {
      socket,
      /** How many PING and SETTINGS frames the client has sent, less its opening SETTINGS. */
      pings: -1,
      /** While true, nothing is acknowledged, as if the packets were lost. */
      silent: false,
      goAway: (lastStreamId, code = CODES.NO_ERROR) => send(GOAWAY, 0, 0, words(lastStreamId, code)),
    }
    connections.push(connection)
    const streams = new Map()
    const open = (id) => {
      const request = {
        id,
        connection,
        body: "",
        cancelled: false,
        start: () => send(HEADERS, END_HEADERS, id, OK),
        write: (text) => send(DATA, 0, id, Buffer.from(text)),
        end: (text = "") => send(DATA, END_STREAM, id, Buffer.from(text)),
        answer: (text) => [request.start(), request.end(text)],
        reset: (code) => send(RST_STREAM, 0, id, words(code)),
      }
      streams.set(id, request)
    }
    const onFrame = (type, flags, id, payload) => {
      if ((type === PING || type === SETTINGS) && !(flags & ACK)) {
        connection.pings++
        if (!connection.silent) send(type, ACK, 0, type === PING ? payload : undefined)
      }
      if (type === HEADERS) open(id)
      const request = streams.get(id)
      if (type === DATA) request.body += payload
      if (type === RST_STREAM) request.cancelled = true
      if ((type === HEADERS || type === DATA) && flags & END_STREAM) {
        requests.push(request)
        onRequest(request)
      }
    }
    let bytes = Buffer.alloc(0)
    let at = PREFACE_BYTES
    socket.setNoDelay(true).on("error", () => {})
    socket.on("data", (part) => {
      bytes = Buffer.concat([bytes, part])
      while (bytes.length >= at + 9 && bytes.length >= at + 9 + bytes.readUIntBE(at, 3)) {
        const start = at
        at += 9 + bytes.readUIntBE(at, 3)
        onFrame(bytes[start + 3], bytes[start + 4], bytes.readUInt32BE(start + 5), bytes.subarray(start + 9, at))
      }
    })
    send(SETTINGS, 0, 0, Buffer.concat([Uint8Array.of(0, 3), words(maxStreams)]))
  })
  return { server, connections, requests }
}
