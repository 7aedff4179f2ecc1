import * as HttpClient from "@effect/platform/HttpClient"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import type * as Layer from "effect/Layer"
import { Connection } from "../client/Connection.js"
import type { ClientService } from "../client/service.js"
import { makeTransport } from "../client/transport.js"
import { makeVerbs } from "../client/verbs.js"
import { layerPerCluster } from "../edition/effect3/runtime.js"
import { Hooks, withProvidedPlugins } from "../plugin/installed.js"
import { redact } from "./redaction.js"
import { withWrites } from "./verbs.js"

/** The Kubernetes API, typed. */
export class Client extends Context.Tag("effect-kube/Client")<Client, ClientService>() {
  /** The client alone. `Kube.layer` includes it. */
  static readonly layer: Layer.Layer<Client, never, Connection | HttpClient.HttpClient> = layerPerCluster(
    Client,
    Effect.map(Effect.all([Connection, HttpClient.HttpClient, Hooks]), ([given, http, hooks]) => {
      // A frozen connection has no room for its cluster.
      const connection = Object.isExtensible(given) ? given : { ...given }
      const transport = makeTransport(connection, http, withProvidedPlugins(hooks), redact)
      return withWrites(makeVerbs(connection, transport), hooks)
    }),
  )
}
