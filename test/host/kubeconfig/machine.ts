import { join } from "node:path"
import { Effect, Layer, Logger } from "effect"
import { Client, Kinds } from "effect-kube"
import { connect } from "../../../src/host/kubeconfig/connect.js"

/** `Kubeconfig.layer` and a client, on a machine that has only this home folder and these variables. */
export const clientAt = (home, env = {}, options = {}) =>
  Layer.provideMerge(Client.layer, connect(options, { env, home: () => home, serviceAccount: join(home, "pod") }))

/** What the mirror saw of one request. */
export const seen = Effect.flatMap(Client, (client) => client.get(Kinds.ConfigMap, { name: "x" })).pipe(
  Effect.map(({ data }) => data),
)

export const logTo = (lines) =>
  Logger.replace(
    Logger.defaultLogger,
    Logger.map(Logger.logfmtLogger, (line) => lines.push(line)),
  )
