import { join } from "node:path"
import { inspect } from "node:util"
import { afterAll, describe, expect, it } from "@effect/vitest"
import { Effect, Layer } from "effect"
import { Connection } from "effect-kube"
import { stringify } from "yaml"
import { config, execUser, makeHomes, trusted } from "./files.js"
import { clientAt, logTo } from "./machine.js"
import { makeRefusals, SECRET, secrets } from "./refusals.js"
import { authority } from "./servers.js"

const homes = makeHomes()
afterAll(homes.remove)

// Nothing in this file sends a request.
const server = "https://cluster.test"
const refusal = (...machine) => Effect.flip(Effect.scoped(Layer.build(clientAt(...machine))))
const connection = (...machine) => Effect.provide(Connection, clientAt(...machine))
const expectNoSecret = (value) => {
  const shown = [String(value), JSON.stringify(value), inspect(value, { depth: 10 })].join()
  for (const secret of secrets) expect(shown).not.toContain(secret)
}

describe("a file that cannot be used", () => {
  for (const { name, files, fails } of makeRefusals(server)) {
    it.effect(`is refused, with no credential shown: ${name}`, () =>
      Effect.gen(function* () {
        const home = homes.make(files)
        const error = yield* refusal(home)
        expect(error).toMatchObject({ _tag: "KubeconfigError", file: join(home, ".kube/config") })
        expect(error.message).toMatch(fails)
        expectNoSecret(error)
      }),
    )
  }

  it.effect.each([
    [{}, "there is no default server"],
    [{ server: `https://al:${SECRET}@cluster.test` }, "must not have a user"],
    [{ server: "ftp://cluster.test" }, "expected an https:// or http:// URL"],
  ])("is refused for the server %j", ([cluster, detail]) =>
    Effect.gen(function* () {
      const error = yield* refusal(homes.make({ ".kube/config": config(cluster) }))
      expect(error).toMatchObject({ field: 'clusters["c"].server', detail: expect.stringContaining(detail) })
      expectNoSecret(error)
    }),
  )

  it.effect("is not echoed when its content stands where its path belongs", () =>
    Effect.gen(function* () {
      const file = config({ server }, { token: SECRET })
      for (const content of [stringify(file), JSON.stringify(file), btoa(stringify(file))]) {
        for (const error of [
          yield* refusal(homes.make(), { KUBECONFIG: content }),
          yield* refusal(homes.make(), {}, { path: content }),
        ]) {
          expect(error.message).toMatch(
            /^Cannot use the kubeconfig: (KUBECONFIG|path): expected a file's path, not its/,
          )
          expectNoSecret(error)
        }
      }
    }),
  )
})

describe("with no configuration, the error says where it looked", () => {
  it.effect("at home and for a Pod", () =>
    Effect.gen(function* () {
      const home = homes.make()
      expect((yield* refusal(home)).detail).toBe(
        `no cluster is configured. Looked at ${home}/.kube/config (does not exist), a Pod's service account (KUBERNETES_SERVICE_HOST and _PORT are not set)`,
      )
    }),
  )

  it.effect("in KUBECONFIG, and then not at home", () =>
    Effect.gen(function* () {
      const home = homes.make({ ".kube/config": config({ server }), empty: "" })
      const { detail } = yield* refusal(home, { KUBECONFIG: `${home}/gone:${home}/empty` })
      expect(detail).toContain(`${home}/gone (does not exist), ${home}/empty (sets no current-context), a Pod's`)
    }),
  )
})

describe("in a Pod", () => {
  const env = { KUBERNETES_SERVICE_HOST: "fd00::1", KUBERNETES_SERVICE_PORT: "6443" }
  const pod = { "pod/ca.crt": authority.cert, "pod/token": SECRET, "pod/namespace": "mounted\n" }

  it.effect("the service account gives the server and the namespace", () =>
    Effect.gen(function* () {
      const home = homes.make(pod)
      expect(yield* connection(home, env)).toMatchObject({ server: "https://[fd00::1]:6443", namespace: "mounted" })
      expect((yield* connection(home, { ...env, POD_NAMESPACE: "own" })).namespace).toBe("own")
      expect((yield* connection(home, env, { namespace: "chosen" })).namespace).toBe("chosen")
    }),
  )

  it.effect("a kubeconfig comes first", () =>
    Effect.gen(function* () {
      const home = homes.make({ ...pod, ".kube/config": config({ server }) })
      expect((yield* connection(home, env)).server).toBe(server)
    }),
  )

  it.effect("a missing file or context that was asked for is not replaced by the Pod's cluster", () =>
    Effect.gen(function* () {
      const home = homes.make(pod)
      expect((yield* refusal(home, env, { path: `${home}/gone` })).detail).toMatch(/gone \(does not exist\)$/)
      expect((yield* refusal(home, env, { context: "x" })).detail).toMatch(/config \(does not exist\)$/)
    }),
  )

  it.effect("a token that is not mounted is named", () =>
    Effect.gen(function* () {
      const error = yield* refusal(homes.make({ "pod/ca.crt": authority.cert }), env)
      expect(error.message).toMatch(/the Pod's service account: token: cannot read .*pod\/token \(ENOENT\)/)
    }),
  )
})

describe("what kubectl passes over in silence gets a warning", () => {
  const cluster = { server, ...trusted }
  it.effect.each([
    [/token-file in .* is not a kubeconfig field/, config(cluster, { "token-file": SECRET })],
    [/<redacted> in .* is not a kubeconfig field/, config(cluster, { [`token ${SECRET}`]: null })],
    [/names the user .*gone.*, which is not defined/, config(cluster, {}, { user: "gone" })],
    [/are not sent/, config({ server: "http://cluster.test" }, { token: SECRET })],
    [/exec is not run/, config(cluster, { token: SECRET, ...execUser() })],
    [/client-key.* is not used/, config(cluster, { "client-key-data": btoa(SECRET) })],
    [/ENOENT.*Using the inline token/, config(cluster, { token: SECRET, tokenFile: "gone" })],
  ])("%s", ([warning, file]) =>
    Effect.gen(function* () {
      const lines = []
      const connected = yield* Effect.provide(connection(homes.make({ ".kube/config": file })), logTo(lines))
      expect(lines).toEqual([expect.stringMatching(warning)])
      expectNoSecret([lines, connected])
    }),
  )
})
