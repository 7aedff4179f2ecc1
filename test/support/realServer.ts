import { once } from "node:events"
import { createServer } from "node:https"
import { json } from "node:stream/consumers"
import { Cause, Effect, Layer, Logger, Stream } from "effect"
import { Client, Kinds, Kube, Resource } from "effect-kube"
import { ControlPlane } from "effect-kube/control-plane"
import { LOOPBACK, makeAuthority } from "../../src/host/control-plane/certificates.js"
import { until } from "./until.js"

export const realServer = (options) => Layer.provideMerge(Kube.layer(), ControlPlane.layer(options))
export const onRealServer = { excludeTestServices: true, timeout: "2 minutes" }

/** Runs an effect with services of its own, and gives it the requests that they send and what it logs. */
export const observed = (use, plugins = []) => {
  const requests = []
  const log = []
  const spy = {
    name: "spy",
    aroundRequest: (request, next) => {
      if (request.verb !== "watch" && request.verb !== "list") requests.push(request)
      return next(request)
    },
  }
  const logger = Logger.make(({ logLevel, message, cause }) =>
    log.push(`${logLevel.label} ${message}${Cause.isEmpty(cause) ? "" : `: ${Cause.squash(cause).message}`}`),
  )
  return Effect.flatMap(Client, (client) => Effect.gen(() => use({ client, requests, log }))).pipe(
    Effect.scoped,
    Effect.provide(Kube.layer({ plugins: [...plugins, spy] })),
    Effect.provide(Logger.replace(Logger.defaultLogger, logger)),
  )
}

/** The server's own text of an object, in which no number has been rounded. */
export const textOf = (resource, name) =>
  Effect.flatMap(Client, (client) => client.request({ verb: "get", resource, namespace: "default", name })).pipe(
    Effect.flatMap(({ body }) => Stream.mkString(Stream.decodeText(body))),
    Effect.scoped,
  )

export const isGone = (resource, name) =>
  Effect.flatMap(Client, (client) => client.get(resource, { name })).pipe(
    Effect.as(false),
    Effect.catchTag("NotFound", () => Effect.succeed(true)),
  )

export const OPEN = { type: "object", "x-kubernetes-preserve-unknown-fields": true }

export const namesOf = (kind) => ({ group: "example.com", version: "v1", kind, plural: `${kind.toLowerCase()}s` })

export const versionOf = (name, schema = OPEN, rest = { subresources: { status: {} } }) => ({
  name,
  served: true,
  storage: name === "v1",
  schema: { openAPIV3Schema: schema },
  ...rest,
})

/** Applies a definition that is written by hand, as another tool would, and gives its resource with no Schema. */
export const define = (kind, versions = [versionOf("v1")]) =>
  Effect.gen(function* () {
    const client = yield* Client
    const { group, plural } = namesOf(kind)
    const spec = { group, scope: "Namespaced", names: { kind, plural }, versions }
    const definition = { metadata: { name: `${plural}.${group}` }, spec }
    yield* client.apply(Kinds.CustomResourceDefinition, definition, { fieldManager: "helm" })
    const resource = Resource.make(namesOf(kind))
    yield* until(`${plural} are served`, client.list(resource))
    return resource
  })

const Configuration = Resource.make({
  group: "admissionregistration.k8s.io",
  version: "v1",
  kind: "MutatingWebhookConfiguration",
  plural: "mutatingwebhookconfigurations",
  scope: "Cluster",
})

/**
 * A mutating webhook on loopback for the updates of one ConfigMap, which must exist and be labelled `hook: <its name>`.
 * `mutate` gives the JSON Patch for an object. Returns once the server calls it.
 */
export const mutateUpdates = (name, mutate) =>
  Effect.gen(function* () {
    const client = yield* Client
    const authority = makeAuthority(Date.now())
    let calls = 0
    const server = createServer(authority.server(LOOPBACK), async (incoming, response) => {
      const { apiVersion, kind, request } = await json(incoming)
      calls++
      const patch = Buffer.from(JSON.stringify(mutate(request.object))).toString("base64")
      const verdict = { uid: request.uid, allowed: true, patchType: "JSONPatch", patch }
      response.setHeader("content-type", "application/json")
      response.end(JSON.stringify({ apiVersion, kind, response: verdict }))
    })
    yield* Effect.acquireRelease(
      Effect.promise(() => once(server.listen(0, "127.0.0.1"), "listening")),
      () => Effect.sync(() => server.close().closeAllConnections()),
    )
    const webhook = {
      name: `${name}.example.com`,
      admissionReviewVersions: ["v1"],
      sideEffects: "None",
      clientConfig: { url: `https://127.0.0.1:${server.address().port}`, caBundle: btoa(authority.cert) },
      objectSelector: { matchLabels: { hook: name } },
      rules: [{ operations: ["UPDATE"], apiGroups: [""], apiVersions: ["v1"], resources: ["configmaps"] }],
    }
    yield* Effect.acquireRelease(client.create(Configuration, { metadata: { name }, webhooks: [webhook] }), (made) =>
      Effect.ignore(client.delete(Configuration, made)),
    )
    const probe = client.patch(Kinds.ConfigMap, { name }, { type: "merge", body: {} }, { dryRun: true })
    yield* until(
      "the webhook is called",
      Effect.map(probe, () => calls > 0),
    )
  })
