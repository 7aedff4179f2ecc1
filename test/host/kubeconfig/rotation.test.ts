import { createServer } from "node:https"
import { afterAll, describe, expect, it } from "@effect/vitest"
import { Effect } from "effect"
import { LOOPBACK } from "../../../src/host/control-plane/certificates.js"
import { serve } from "../http/transport.js"
import { config, makeHomes, write } from "./files.js"
import { clientAt, logTo, seen } from "./machine.js"
import { filesOf, rotatingServer } from "./rotation.js"
import { authority, mirror, stranger, VERSIONS } from "./servers.js"

const homes = makeHomes()
afterAll(homes.remove)

const user = Effect.map(seen, (request) => request.user)

describe.each(VERSIONS)("over %s", (version) => {
  const test = (name, body) =>
    it.scopedLive(name, () =>
      Effect.gen(function* () {
        const server = yield* Effect.acquireRelease(
          Effect.promise(() => rotatingServer(version)),
          ({ close }) => Effect.promise(close),
        )
        const cluster = { server: `https://127.0.0.1:${server.port}`, "certificate-authority": "../ca.crt" }
        const pair = { "client-certificate": "../cert", "client-key": "../key" }
        const home = homes.make({ ".kube/config": config(cluster, pair), ...filesOf(authority, "alice") })
        const lines = []
        yield* Effect.gen(() => body({ server, home, lines })).pipe(
          Effect.provide(clientAt(home)),
          Effect.provide(logTo(lines)),
        )
      }),
    )

  test("a new authority and its client certificate are used at once", function* ({ server, home }) {
    expect(yield* user).toBe("alice")
    server.moveTo(stranger, home, filesOf(stranger, "bob"))
    expect(yield* user).toBe("bob")
  })

  test("an authority that has left the file is no longer trusted", function* ({ server, home }) {
    yield* user
    server.moveTo(authority, home, { "ca.crt": stranger.cert })
    expect((yield* Effect.flip(user)).message).toContain("check the kubeconfig's certificate-authority")
  })

  test("the last authority serves while its file is empty, with one warning", function* ({ server, home, lines }) {
    write(home, { "ca.crt": "" })
    expect(yield* user).toBe("alice")
    server.cut()
    expect(yield* user).toBe("alice")
    expect(lines).toEqual([expect.stringContaining("Keeping the last certificate authority")])
  })
})

it.scopedLive("a Pod trusts a new authority in its ca.crt", () =>
  Effect.gen(function* () {
    const server = createServer(authority.server(LOOPBACK), mirror())
    const { port } = yield* serve(server)
    const home = homes.make({ "pod/token": "t0ken", "pod/ca.crt": authority.cert })
    const story = Effect.gen(function* () {
      yield* seen
      server.setSecureContext(stranger.server(LOOPBACK))
      server.closeAllConnections()
      expect((yield* Effect.flip(seen))._tag).toBe("TransportError")
      write(home, { "pod/ca.crt": authority.cert + stranger.cert })
      expect((yield* seen).authorization).toBe("Bearer t0ken")
    })
    const env = { KUBERNETES_SERVICE_HOST: "127.0.0.1", KUBERNETES_SERVICE_PORT: String(port) }
    yield* Effect.provide(story, clientAt(home, env))
  }),
)
