// The kubelet's side of exec, attach and port-forward. Nothing is run: the programs are the functions below.
import { once } from "node:events"
import { connect } from "node:net"
import { PassThrough } from "node:stream"
import { constants, deflateRawSync } from "node:zlib"
import { WebSocketServer } from "ws"

const [STDIN, STDOUT, STDERR, STATUS, RESIZE] = [0, 1, 2, 3, 4]
const V4 = "v4.channel.k8s.io"

/** Each gives an exit code, a whole Status, or nothing if it has cut the connection. */
const PROGRAMS = {
  echo: async ({ args, out }) => {
    await out(`${args.join(" ")}\n`)
    return 0
  },
  args: async ({ args, out }) => {
    await out(JSON.stringify(args))
    return 0
  },
  exit: async ({ args, out, err }) => {
    await out("out")
    await err("err")
    return Number(args[0])
  },
  /** Every byte, so many times over. */
  bytes: async ({ args, out, run }) => {
    const all = Buffer.alloc(
      2 ** 15,
      Uint8Array.from({ length: 256 }, (_, byte) => byte),
    )
    for (let left = 256 * args[0]; left > 0 && !run.closed; left -= all.length) await out(all.subarray(0, left))
    return 0
  },
  cat: async ({ stdin, out }) => {
    for await (const part of stdin) await out(part)
    return 0
  },
  /** Ends after so many bytes, and needs no end of its input. */
  head: async ({ args, stdin, out }) => {
    let left = Number(args[0])
    for await (const part of stdin) {
      await out(part.subarray(0, left))
      left -= part.length
      if (left <= 0) break
    }
    return 0
  },
  sizes: async ({ args, sizes, out }) => {
    let text = ""
    for await (const part of sizes) {
      text += part
      if (text.split("}").length > args[0]) break
    }
    await out(text.replaceAll("\n", ""))
    return 0
  },
  sleep: async ({ socket, out }) => {
    await out("asleep")
    await once(socket, "close").catch(() => {})
  },
  cut: async ({ socket, out }) => {
    await out("half")
    socket.end()
  },
}

const missing = ({ command }) => ({
  status: "Failure",
  reason: "InternalError",
  code: 500,
  message: `cannot start [${command.join(" ")}]: executable file not found in $PATH`,
})

const statusOf = (exitCode) =>
  exitCode === 0
    ? { status: "Success" }
    : {
        status: "Failure",
        reason: "NonZeroExitCode",
        details: { causes: [{ reason: "ExitCode", message: `${exitCode}` }] },
      }

const webSockets = new WebSocketServer({ noServer: true, handleProtocols: (offered) => offered.has(V4) && V4 })

/** Like a real kubelet's, it speaks v4 and not v5. */
const acceptWebSocket = (request, socket, head, receive) =>
  new Promise((resolve) =>
    webSockets.handleUpgrade(request, socket, head, (webSocket) => {
      webSocket.on("error", () => {}).on("message", (message) => receive(message[0], message.subarray(1)))
      resolve({
        send: (channel, data) => new Promise((sent) => webSocket.send(Buffer.concat([Buffer.of(channel), data]), sent)),
        close: () => webSocket.close(1000),
      })
    }),
  )

/**
 * As much of SPDY/3.1 as the API server needs. Its streams come in a fixed order, so their compressed headers are never
 * read. The libraries for SPDY refuse a stream that is not an HTTP request.
 */
const acceptSpdy = (channels, socket, receive) =>
  new Promise((resolve) => {
    const [SYN_STREAM, SYN_REPLY, PING, FIN] = [1, 2, 6, 1]
    const write = (first, flags, body) => {
      const head = Buffer.alloc(8)
      head.writeUInt32BE(first)
      head.writeUInt32BE(flags * 2 ** 24 + body.length, 4)
      return new Promise((sent) => socket.write(Buffer.concat([head, body]), sent))
    }
    const control = (type, body) => write(0x80030000 + type, 0, body)
    const ids = []
    const connection = {
      send: (channel, data) => write(ids[channels.indexOf(channel)], 0, data),
      close: () => {
        for (const id of ids) write(id, FIN, Buffer.alloc(0))
      },
    }
    const onFrame = (first, flags, body) => {
      if (first < 2 ** 31) {
        const channel = channels[ids.indexOf(first)]
        if (body.length > 0) receive(channel, body)
        if (flags & FIN) receive(channel, null)
      } else if ((first & 0xffff) === PING) control(PING, body)
      else if ((first & 0xffff) === SYN_STREAM) {
        // All replies are one zlib stream, and each has no headers.
        const none = deflateRawSync(Buffer.alloc(4), { finishFlush: constants.Z_SYNC_FLUSH })
        control(SYN_REPLY, Buffer.concat([body.subarray(0, 4), Buffer.from(ids.length ? [] : [0x78, 0x01]), none]))
        if (ids.push(body.readUInt32BE()) === channels.length) resolve(connection)
      }
    }
    let unread = Buffer.alloc(0)
    socket.on("end", () => socket.end())
    socket.on("data", (part) => {
      unread = Buffer.concat([unread, part])
      while (unread.length >= 8 && unread.length >= 8 + unread.readUIntBE(5, 3)) {
        const end = 8 + unread.readUIntBE(5, 3)
        onFrame(unread.readUInt32BE(), unread[4], unread.subarray(8, end))
        unread = unread.subarray(end)
      }
    })
    socket.write(
      `HTTP/1.1 101 Switching Protocols\r\nConnection: Upgrade\r\nUpgrade: SPDY/3.1\r\nX-Stream-Protocol-Version: ${V4}\r\n\r\n`,
    )
  })

/**
 * A port with a `localPort` leads to the test's own server there. Port 7 echoes, port 80 answers one HTTP request with
 * its first line, and nothing listens on any other.
 */
const forward = async (port, { send }, input, localPort) => {
  const greeting = Buffer.of(port & 0xff, port >> 8)
  await Promise.all([send(0, greeting), send(1, greeting)])
  if (localPort) for await (const part of input.pipe(connect(localPort, "127.0.0.1"))) await send(0, part)
  else if (port === 7) for await (const part of input) await send(0, part)
  else if (port === 80) {
    const [request] = await once(input, "data")
    await send(0, Buffer.from(`HTTP/1.1 200 OK\r\nconnection: close\r\n\r\n${`${request}`.split("\r\n")[0]}`))
  } else await send(1, Buffer.from(`error forwarding port ${port}: connection refused`))
}

/** Serves upgrades on a server, and gives the list of its runs: `{ pod, container, command, over, sent, closed }`. */
export const serveStreams = (server, localPorts = new Map()) => {
  const runs = []
  server.on("upgrade", async (request, socket, head) => {
    const { pathname, searchParams: query } = new URL(request.url, "https://localhost")
    const [, action, , pod, container] = pathname.split("/")
    const command = action === "attach" ? ["head", "5"] : query.getAll("command")
    const run = { pod, container, command, over: request.headers.upgrade, sent: 0, closed: false }
    runs.push(run)
    const [stdin, sizes] = [new PassThrough(), new PassThrough()]
    socket.on("error", () => {})
    socket.on("close", () => {
      run.closed = true
      stdin.end()
      sizes.end()
    })
    stdin.on("drain", () => socket.resume()).on("close", () => socket.resume())
    const receive = (channel, data) => {
      const target = { [STDIN]: stdin, [RESIZE]: sizes }[channel]
      if (!target?.writable) return
      if (data === null) target.end()
      else if (!target.write(data)) socket.pause()
    }
    const wanted = { input: STDIN, output: STDOUT, error: STDERR, tty: RESIZE }
    const channels = [STATUS, ...Object.keys(wanted).flatMap((name) => (query.get(name) === "1" ? wanted[name] : []))]
    const connection = await (run.over === "SPDY/3.1"
      ? acceptSpdy(channels, socket, receive)
      : acceptWebSocket(request, socket, head, receive))
    const port = Number(query.get("port"))
    if (action === "portForward")
      return forward(port, connection, stdin, localPorts.get(`${pod}:${port}`)).then(connection.close)

    if (!channels.includes(STDIN)) stdin.end()
    const writer = (channel) => async (data) => {
      await connection.send(channel, Buffer.from(data))
      run.sent += data.length
    }
    const [out, err] = [writer(STDOUT), writer(channels.includes(STDERR) ? STDERR : STDOUT)]
    await out("")
    const program = PROGRAMS[command[0]] ?? missing
    const result = await program({ command, args: command.slice(1), stdin, sizes, out, err, socket, run })
    if (result === undefined) return
    await writer(STATUS)(JSON.stringify(typeof result === "number" ? statusOf(result) : result))
    connection.close()
  })
  return runs
}
