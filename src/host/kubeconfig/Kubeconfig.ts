import { readFileSync } from "node:fs"
import * as FetchHttpClient from "@effect/platform/FetchHttpClient"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { Agent } from "undici"
import { parse } from "yaml"
import { Connection } from "../../client/Connection.js"
import { stringAt } from "../../model/json.js"

/** Connects to the first cluster of a file, as its first user, with inline credentials. */
export const layer = (options: { readonly path: string }) =>
  Layer.unwrapScoped(
    Effect.gen(function* () {
      const { clusters, users } = parse(readFileSync(options.path, "utf8"))
      const data = (entry: unknown, ...path: Array<string>) => Buffer.from(stringAt(entry, ...path) ?? "", "base64")
      const connect = {
        ca: data(clusters[0], "cluster", "certificate-authority-data"),
        cert: data(users[0], "user", "client-certificate-data"),
        key: data(users[0], "user", "client-key-data"),
      }
      const dispatcher = yield* Effect.acquireRelease(
        Effect.sync(() => new Agent({ connect, bodyTimeout: 0, allowH2: false })),
        (agent) => Effect.promise(() => agent.destroy()),
      )
      const init = { dispatcher, redirect: "manual" } as const
      return Layer.merge(
        Connection.layer({ server: clusters[0].cluster.server, token: stringAt(users[0], "user", "token") }),
        Layer.provide(Layer.fresh(FetchHttpClient.layer), Layer.succeed(FetchHttpClient.RequestInit, init)),
      )
    }),
  )
