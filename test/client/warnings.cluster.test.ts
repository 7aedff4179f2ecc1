import { execFileSync } from "node:child_process"
import { createServer } from "node:https"
import { json } from "node:stream/consumers"
import { expect, layer } from "@effect/vitest"
import { Effect, Logger } from "effect"
import { Client, Kinds, Kube } from "effect-kube"
import { LOOPBACK } from "../../src/host/control-plane/certificates.js"
import { locate } from "../../src/host/control-plane/program.js"
import { serve } from "../host/http/transport.js"
import { authority } from "../host/kubeconfig/servers.js"
import { onRealServer, realServer } from "../support/realServer.js"
import { until } from "../support/until.js"

/** The server keeps 4,096 characters of warnings, so these are as many as it ever sends. */
const WARNINGS = Array.from({ length: 4096 }, (_, i) => String.fromCodePoint(0x4e00 + i))

const installWebhook = Effect.gen(function* () {
  const { port } = yield* serve(
    createServer(authority.server(LOOPBACK), async (incoming, response) => {
      const { apiVersion, kind, request } = await json(incoming)
      response.setHeader("content-type", "application/json")
      response.end(
        JSON.stringify({ apiVersion, kind, response: { uid: request.uid, allowed: true, warnings: WARNINGS } }),
      )
    }),
  )
  const webhook = {
    name: "warns.example.com",
    admissionReviewVersions: ["v1"],
    sideEffects: "None",
    clientConfig: { url: `https://127.0.0.1:${port}`, caBundle: btoa(authority.cert) },
    objectSelector: { matchLabels: { warn: "yes" } },
    rules: [{ operations: ["CREATE"], apiGroups: [""], apiVersions: ["v1"], resources: ["configmaps"] }],
  }
  yield* (yield* Client).create(Kinds.ValidatingWebhookConfiguration, {
    metadata: { name: "warns" },
    webhooks: [webhook],
  })
})

const NO_HTTP2 = "--disable-http2-serving"
/** Older servers do not have the flag. */
const hasFlag = execFileSync(Effect.runSync(locate("kube-apiserver")), ["--help"]).includes(NO_HTTP2)

for (const [version, apiServerFlags] of Object.entries({ "HTTP/2": [], ...(hasFlag && { "HTTP/1.1": [NO_HTTP2] }) })) {
  layer(realServer({ apiServerFlags }), onRealServer)(`a real server over ${version}`, (it) => {
    it.scoped("a write with as many warnings as there can be succeeds, and plugins see each", () =>
      Effect.gen(function* () {
        yield* installWebhook
        const heard = []
        const plugins = [{ name: "spy", onWarning: (text) => Effect.sync(() => heard.push(text)) }]
        const metadata = { generateName: "a-", labels: { warn: "yes" } }
        const create = Effect.flatMap(Client, (client) => Effect.orDie(client.create(Kinds.ConfigMap, { metadata })))
        yield* until(
          "the webhook is called",
          Effect.map(create, () => heard.length > 0),
        ).pipe(Effect.provide(Kube.layer({ plugins })), Effect.provide(Logger.remove(Logger.defaultLogger)))
        expect(heard).toEqual(WARNINGS)
      }),
    )
  })
}
