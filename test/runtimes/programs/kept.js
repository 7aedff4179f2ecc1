// Keeps an informer from one request to the next: in a global, or under /object in a Durable Object.
import * as FetchHttpClient from "@effect/platform/FetchHttpClient"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as ManagedRuntime from "effect/ManagedRuntime"
import * as Stream from "effect/Stream"
import { Connection, Health, Informer, Kinds, Kube } from "effect-kube"

const start = async (env, namespaces) => {
  const { KUBE_SERVER: server, KUBE_TOKEN: token, KUBE_NAMESPACE: namespace } = env
  const where = namespaces ? { namespaces: [namespace] } : { namespace }
  class Maps extends Informer.Tag()("Maps", Kinds.ConfigMap, where) {}
  const runtime = ManagedRuntime.make(
    Maps.layer.pipe(
      Layer.provideMerge(Kube.layer()),
      Layer.provide(Connection.layer({ server, token })),
      Layer.provide(FetchHttpClient.layer),
    ),
  )
  return { runtime, maps: await runtime.runPromise(Effect.tap(Maps, (maps) => maps.synced)) }
}

const nameOf = ({ metadata }) => metadata.name
const READS = {
  list: (maps) => Effect.map(maps.list, (objects) => objects.map(nameOf).sort()),
  get: (maps) => maps.get("a"),
  byIndex: (maps) => maps.byIndex("namespace", "any"),
  synced: (maps) => maps.synced,
  subscribe: (maps) => Stream.runHead(maps.subscribe()),
  listen: (maps) => Effect.scoped(Informer.listen(maps, () => {})),
  snapshots: (maps) => Stream.runDrain(Informer.snapshots(maps)),
  health: (maps) => Effect.map(maps.health, ({ state }) => state),
  report: () => Effect.map(Health.report, ({ live, ready }) => ({ live, ready })),
}

const answer = async ({ runtime, maps }, name) =>
  Response.json(await runtime.runPromise(Effect.catchAll(READS[name](maps), ({ message }) => Effect.succeed(message))))

export class Keeper {
  constructor(_state, env) {
    this.env = env
  }

  async fetch(request) {
    this.kept ??= start(this.env).then((kept) => {
      const tell = ({ object }) => fetch(`${this.env.TELL}/${nameOf(object)}`).then((response) => response.text())
      kept.runtime.runFork(Stream.runForEach(kept.maps.subscribe(), (change) => Effect.promise(() => tell(change))))
      return kept
    })
    return answer(await this.kept, new URL(request.url).search.slice(1))
  }
}

let kept
let isHeld = false

export default {
  async fetch(request, env, context) {
    const { pathname, search } = new URL(request.url)
    if (pathname === "/object") return env.KEEPER.get(env.KEEPER.idFromName("one")).fetch(request)
    if (pathname === "/read") return answer(kept, search.slice(1))
    if (pathname === "/dispose") return Response.json(await kept.runtime.dispose().then(() => "disposed"))
    if (pathname === "/release") {
      isHeld = false
      return Response.json("released")
    }
    kept = await start(env, search === "?namespaces")
    isHeld = pathname === "/hold"
    const hold = async () => {
      while (isHeld) await new Promise((resolve) => setTimeout(resolve, 20))
    }
    context.waitUntil(hold())
    return answer(kept, "list")
  },
}
