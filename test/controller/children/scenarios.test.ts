import { layer } from "@effect/vitest"
import { Effect } from "effect"
import { TestCluster } from "effect-kube/testing"
import { perform } from "../../testing/contract/stage.js"
import { withKube } from "../../writes/stage.js"
import { immutable, remote, sets } from "./scenarios.js"

layer(TestCluster.layer(), { excludeTestServices: true })("children, in memory", (it) => {
  perform(it, withKube({ ...sets, ...immutable, ...remote }), Effect.succeed({}), { concurrent: true })
})
