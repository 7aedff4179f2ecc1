// An edge worker. Whoever can reach it sees the names and phases of one namespace's Pods, so put it behind a login.
import * as FetchHttpClient from "@effect/platform/FetchHttpClient"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Stream from "effect/Stream"
import { Client, Connection, Filter, Informer, Kinds, Kube } from "effect-kube"

interface Env {
  readonly KUBE_SERVER: string
  readonly KUBE_TOKEN: string
  readonly KUBE_NAMESPACE: string
}

// Built for each invocation, since a worker may not use one request's connections or timers in another.
const cluster = (env: Env) =>
  Kube.layer().pipe(
    Layer.provide(Connection.layer({ server: env.KUBE_SERVER, token: env.KUBE_TOKEN })),
    Layer.provide(FetchHttpClient.layer),
  )

// JSON has no raw line breaks, so no text from the cluster can start an event of its own.
const event = (name: string, data: unknown): string => `event: ${name}\ndata: ${JSON.stringify(data)}\n\n`

/** The Pods that match `labels`, and then each change of phase. Other updates are filtered out. */
const phases = (namespace: string, labels: string | undefined) =>
  Effect.gen(function* () {
    const pods = yield* Informer.make(Kinds.Pod, { namespace, labels, managedFields: "drop", wait: false })
    const changes = Stream.map(
      pods.subscribe({ filter: Filter.fieldChanged((pod) => pod.status?.phase) }),
      ({ _tag, object }) => event(_tag, { name: object.metadata.name, phase: object.status?.phase }),
    )
    // A worker learns that its reader has left only by writing, so this also ends abandoned watches.
    const health = Stream.mapEffect(Stream.tick("5 seconds"), () =>
      Effect.map(pods.health, ({ state }) => event("Health", { state })),
    )
    return Stream.merge(changes, health)
  }).pipe(Stream.unwrapScoped)

/** One pass: keeps a count of Pods by phase in a ConfigMap. The server stores nothing if the counts are the same. */
const summarise = (namespace: string) =>
  Effect.gen(function* () {
    const client = yield* Client
    const { items } = yield* client.list(Kinds.Pod, { namespace })
    const data: Record<string, string> = {}
    for (const phase of ["Pending", "Running", "Succeeded", "Failed"]) {
      data[phase] = String(items.filter((pod) => pod.status?.phase === phase).length)
    }
    const summary = { metadata: { namespace, name: "pod-summary" }, data }
    yield* client.apply(Kinds.ConfigMap, summary, { fieldManager: "pod-summary", force: true })
  })

export default {
  /** `GET /?labels=app=web` answers with server-sent events. The watch lives for as long as the body is read. */
  fetch(request: Request, env: Env): Response {
    const labels = new URL(request.url).searchParams.get("labels") ?? undefined
    const body = phases(env.KUBE_NAMESPACE, labels).pipe(
      Stream.provideLayer(cluster(env)),
      Stream.catchAll(({ message }) => Stream.make(event("Stopped", { message }))),
      Stream.encodeText,
      Stream.toReadableStream(),
    )
    return new Response(body, { headers: { "content-type": "text/event-stream", "cache-control": "no-store" } })
  },

  /** Runs on the worker's cron trigger. */
  scheduled(_controller: unknown, env: Env): Promise<void> {
    return summarise(env.KUBE_NAMESPACE).pipe(Effect.provide(cluster(env)), Effect.runPromise)
  },
}
