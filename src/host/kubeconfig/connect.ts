import { HttpClient } from "@effect/platform/HttpClient"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { Connection, type ConnectionOptions, makeConnection } from "../../client/Connection.js"
import { makeHttpClient, type TransportOptions } from "../http/client.js"
import { withSockets } from "../socket/client.js"
import { makeAuthority, makeCredentials } from "./credentials.js"
import { discover, type Machine } from "./discover.js"
import { errorAt, type KubeconfigError, reading } from "./error.js"
import { proxyFromEnv } from "./proxy.js"

/** Options for `Kubeconfig.layer`. */
export interface Options extends Pick<ConnectionOptions, "propagateTrace" | "silenceTimeout" | "maxResponseBytes"> {
  /** The one file to read, like `--kubeconfig`. Defaults to those in `KUBECONFIG`, or else `~/.kube/config`. */
  readonly path?: string | undefined
  /** The context to use, like `--context`. Defaults to `current-context`. */
  readonly context?: string | undefined
  /** Used where a single object is named without a namespace. Defaults to the context's or the Pod's. */
  readonly namespace?: string | undefined
}

/** `Kubeconfig.layer` on a given machine. */
export const connect = (options: Options, machine: Machine): Layer.Layer<Connection | HttpClient, KubeconfigError> =>
  Layer.scopedContext(
    Effect.gen(function* () {
      const settings = yield* discover(options, machine)
      const { cluster, user } = settings
      for (const warning of settings.warnings) yield* Effect.logWarning(`Kubeconfig: ${warning}`)
      const ca = yield* makeAuthority(cluster.ca)
      const credentials = yield* makeCredentials(settings, ca, machine.env)
      // A gateway can serve several clusters at one URL, and choose by the TLS name or by a plugin's credentials.
      const route = [cluster.proxy, cluster.serverName, user.exec?.args].filter((part) => part !== undefined)
      const connection = yield* makeConnection(
        {
          server: cluster.server,
          namespace: options.namespace ?? settings.namespace,
          token: credentials.token,
          onUnauthorized: credentials.discard,
          headers: user.basic === undefined ? undefined : { authorization: user.basic },
          propagateTrace: options.propagateTrace,
          silenceTimeout: options.silenceTimeout,
          maxResponseBytes: options.maxResponseBytes,
        },
        route,
      ).pipe(Effect.mapError(({ field, detail }) => errorAt(field === "server" ? cluster.place : { field }, detail)))
      const server = new URL(cluster.server)
      const transport: TransportOptions = {
        hostname: server.hostname,
        ca,
        insecure: cluster.insecure ?? false,
        serverName: cluster.serverName,
        proxy: cluster.proxy ?? (yield* reading(() => proxyFromEnv(server, machine.env))),
        certificate: credentials.certificate,
        onNoResponse: credentials.recheck,
        impersonation: settings.impersonation,
      }
      const http = yield* withSockets(yield* makeHttpClient(transport), transport)
      return Context.add(Context.make(Connection, connection), HttpClient, http)
    }),
  )
