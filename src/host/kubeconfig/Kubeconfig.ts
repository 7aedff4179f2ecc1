import { homedir } from "node:os"
import process from "node:process"
import type { HttpClient } from "@effect/platform/HttpClient"
import type * as Layer from "effect/Layer"
import type { Connection, ConnectionOptions } from "../../client/Connection.js"
import { connect } from "./connect.js"
import type { KubeconfigError } from "./error.js"

/** Options for {@link layer}. */
export interface Options extends Pick<ConnectionOptions, "propagateTrace" | "silenceTimeout" | "maxResponseBytes"> {
  /** The one file to read, like `--kubeconfig`. Defaults to those in `KUBECONFIG`, or else `~/.kube/config`. */
  readonly path?: string | undefined
  /** The context to use, like `--context`. Defaults to `current-context`. */
  readonly context?: string | undefined
  /** Used where a single object is named without a namespace. Defaults to the context's or the Pod's. */
  readonly namespace?: string | undefined
}

/**
 * Connects where kubectl would, on Node, Bun and Deno: by kubeconfig, or else by the Pod's service account.
 * There is no default server. The `HttpClient` talks to that cluster's host only, and its connections end with the layer.
 */
export const layer = (options: Options = {}): Layer.Layer<Connection | HttpClient, KubeconfigError> =>
  connect(options, {
    env: process.env,
    home: () => process.env.HOME || homedir(),
    serviceAccount: "/var/run/secrets/kubernetes.io/serviceaccount",
  })
