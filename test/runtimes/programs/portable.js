import * as FetchHttpClient from "@effect/platform/FetchHttpClient"
import * as Layer from "effect/Layer"
import { Connection } from "effect-kube"
import { TestCluster } from "effect-kube/testing"
import { scenario } from "./scenario.js"

/** Runs the scenario through `fetch` on the given server, or without one in memory. */
export const run = ({ server, token, namespace = "scenario" } = {}) =>
  scenario(
    server ? Layer.merge(Connection.layer({ server, token }), FetchHttpClient.layer) : TestCluster.layer(),
    namespace,
  )
