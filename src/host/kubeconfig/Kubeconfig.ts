import type { HttpClient } from "@effect/platform/HttpClient"
import type * as Layer from "effect/Layer"
import type { Connection } from "../../client/Connection.js"
import { connect, type Options } from "./connect.js"
import { thisMachine } from "./discover.js"
import type { KubeconfigError } from "./error.js"

export type { Options }

/**
 * Connects where kubectl would, on Node, Bun and Deno: by kubeconfig, or else by the Pod's service account.
 * There is no default server. The `HttpClient` talks to that cluster's host only, and its connections end with the layer.
 */
export const layer = (options: Options = {}): Layer.Layer<Connection | HttpClient, KubeconfigError> =>
  connect(options, thisMachine())
