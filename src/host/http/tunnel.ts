import { on } from "node:events"
import { isIPv4, type Socket } from "node:net"
import { unescape as percentDecode } from "node:querystring"

/** A host, without brackets, and a port. */
export interface Address {
  readonly host: string
  readonly port: number
}

const MAX_ANSWER_BYTES = 2 ** 16

/** The far end never speaks first, so all that arrives is the proxy's answer. */
const ask = async (socket: Socket, question: Uint8Array, isWhole: (answer: Buffer) => boolean): Promise<Buffer> => {
  if (socket.destroyed) throw new Error("it closed the connection")
  let answer = Buffer.alloc(0)
  const parts = on(socket, "data", { close: ["close"] })
  socket.write(question)
  for await (const [part] of parts) {
    answer = Buffer.concat([answer, part])
    if (isWhole(answer)) return answer
    if (answer.length > MAX_ANSWER_BYTES) break
  }
  throw new Error("it gave no answer that could be understood")
}

const loginOf = ({ username, password }: URL): ReadonlyArray<string> =>
  [username, password].map((part) => percentDecode(part))

const httpConnect = async (socket: Socket, proxy: URL, { host, port }: Address): Promise<void> => {
  const authority = `${host.includes(":") ? `[${host}]` : host}:${port}`
  const login = Buffer.from(loginOf(proxy).join(":")).toString("base64")
  const lines = [`CONNECT ${authority} HTTP/1.1`, `Host: ${authority}`]
  if (proxy.username || proxy.password) lines.push(`Proxy-Authorization: Basic ${login}`)
  const answer = await ask(socket, Buffer.from(`${lines.join("\r\n")}\r\n\r\n`), (sofar) => sofar.includes("\r\n\r\n"))
  const status = /^HTTP\/1\.[01] (\d{3})/.exec(answer.toString("latin1"))?.[1]
  if (status !== "200") throw new Error(`it answered CONNECT with ${status ?? "something other than HTTP"}`)
}

const SOCKS = { version: 5, anonymous: 0, password: 2, connect: 1, ipv4: 1, name: 3, ipv6: 4 } as const

const counted = (text: string): Buffer => Buffer.concat([Uint8Array.of(Buffer.byteLength(text)), Buffer.from(text)])

/** RFC 1928, with the passwords of RFC 1929. As in Go, the proxy resolves names. */
const socksConnect = async (socket: Socket, proxy: URL, { host, port }: Address): Promise<void> => {
  const methods = proxy.username ? [SOCKS.anonymous, SOCKS.password] : [SOCKS.anonymous]
  const twoBytes = (answer: Buffer): boolean => answer.length >= 2
  const [version, method] = await ask(socket, Uint8Array.of(SOCKS.version, methods.length, ...methods), twoBytes)
  if (version !== SOCKS.version) throw new Error("it does not speak SOCKS5")
  if (!methods.some((offered) => offered === method)) throw new Error("it wants another kind of login")
  if (method === SOCKS.password) {
    const [, refused] = await ask(socket, Buffer.concat([Uint8Array.of(1), ...loginOf(proxy).map(counted)]), twoBytes)
    if (refused) throw new Error("it refused the user and password")
  }
  const target = isIPv4(host) ? [SOCKS.ipv4, ...host.split(".").map(Number)] : [SOCKS.name, ...counted(host)]
  const request = Uint8Array.of(SOCKS.version, SOCKS.connect, 0, ...target, port >> 8, port & 0xff)
  const [, reply] = await ask(socket, request, (answer) => {
    const [, failed, , kind, length = 0] = answer
    return Boolean(failed) || answer.length >= 6 + (kind === SOCKS.ipv4 ? 4 : kind === SOCKS.ipv6 ? 16 : 1 + length)
  })
  if (reply) throw new Error(`it could not connect (SOCKS5 reply ${reply})`)
}

/** Asks a proxy to join this connection to the target. */
export const openTunnel = (socket: Socket, proxy: URL, target: Address): Promise<void> =>
  (proxy.protocol === "socks5:" ? socksConnect : httpConnect)(socket, proxy, target)
