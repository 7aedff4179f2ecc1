import { expect, layer } from "@effect/vitest"
import { Effect, Stream } from "effect"
import { Client, Kinds } from "effect-kube"
import { openSocket } from "../../src/client/socket/open.js"
import { onRealServer, realServer } from "../support/realServer.js"

const protocols = ["base64.binary.k8s.io"]

layer(realServer(), onRealServer)("a WebSocket to a real server", (it) => {
  it.effect("carries a watch, one event a message, and ends without an error", () =>
    Effect.gen(function* () {
      const client = yield* Client
      // With no version, a watch can answer with a 504 inside the stream.
      const { resourceVersion } = (yield* client.create(Kinds.ConfigMap, { metadata: { name: "before" } })).metadata
      for (const name of ["a", "b"]) yield* client.create(Kinds.ConfigMap, { metadata: { name, labels: { a: "b" } } })
      const query = { timeoutSeconds: "2", labelSelector: "a=b", resourceVersion }
      const socket = yield* openSocket(client, { verb: "watch", resource: Kinds.ConfigMap, query }, { protocols })
      expect(socket).toMatchObject({ status: 101, protocol: protocols[0] })
      const messages = [...(yield* Stream.runCollect(socket.body))]
      const names = messages.map((message) => JSON.parse(new TextDecoder().decode(message)).object.metadata.name)
      expect(names.sort()).toEqual(["a", "b"])
    }).pipe(Effect.scoped),
  )

  it.effect("is refused with the server's reason", () =>
    Effect.gen(function* () {
      const request = { verb: "watch", resource: Kinds.Secret, headers: { "impersonate-user": "nobody" } }
      const error = yield* Effect.flip(openSocket(yield* Client, request, { protocols }))
      expect(error).toMatchObject({ _tag: "Forbidden", detail: expect.stringContaining('"nobody" cannot watch') })
    }).pipe(Effect.scoped),
  )
})
