import { HttpClientRequest } from "@effect/platform"
import { Effect, FiberRef } from "effect"
import { makeHttpClient } from "../../../src/testing/http.js"
import { DEFINITIONS } from "../../../src/testing/server/catalog.js"
import { tooOld } from "../../../src/testing/server/lists.js"
import { CurrentWorld, currentActor } from "../../../src/testing/simulation/world.js"

/** What the scenario does to the server's widgets without going through the SDK's client. */

export const WIDGETS = "widgets.example.com"

const COLLECTION = "https://test-cluster.invalid/apis/example.com/v1/namespaces/default/widgets"

/** Sends this very text, as a client in another language would, and gives the status. */
export const sendText = (method, name, text) =>
  Effect.gen(function* () {
    const http = makeHttpClient((yield* CurrentWorld).wire, yield* FiberRef.get(currentActor))
    const type = method === "PATCH" ? "application/merge-patch+json" : "application/json"
    const request = HttpClientRequest.make(method)(`${COLLECTION}${name ? `/${name}` : ""}?fieldManager=kubectl`)
    const response = yield* http.execute(HttpClientRequest.bodyText(request, text, type))
    yield* response.text
    return response.status
  })

export const storedWidget = ({ wire }, name) => wire.server.storage.get(WIDGETS, `default/${name}`)?.object

export const expireWatches = ({ wire }) => {
  for (const exchange of wire.open) {
    if (exchange.watcher && exchange.request.resource === WIDGETS) exchange.fail(tooOld("the watch cache is new"))
  }
}

export const compact = ({ wire: { server } }) => {
  server.storage.compacted = server.storage.version
}

/** No event tells of a new default, so a cache can get it only from a list. */
export const relistAfterUpgrades = Effect.map(CurrentWorld, (world) =>
  world.wire.listeners.push(({ resource }) => {
    if (resource !== DEFINITIONS) return
    compact(world)
    expireWatches(world)
  }),
)
