import { layer } from "@effect/vitest"
import { Effect } from "effect"
import { TestCluster } from "effect-kube/testing"
import { perform } from "../testing/contract/stage.js"
import { defaults } from "./defaults.js"
import { identity } from "./identity.js"
import { ownership } from "./ownership.js"
import { secrets } from "./secrets.js"
import { withKube } from "./stage.js"
import { values } from "./values.js"

layer(TestCluster.layer(), { excludeTestServices: true })("writes, in memory", (it) => {
  const scenarios = { ...identity, ...ownership, ...values, ...secrets, ...defaults }
  perform(it, withKube(scenarios), Effect.succeed({}), { concurrent: true })
})
