import { layer } from "@effect/vitest"
import { Effect } from "effect"
import { ControlPlane } from "effect-kube/control-plane"
import { onRealServer } from "../support/realServer.js"
import { perform } from "../testing/contract/stage.js"
import { defaults } from "./defaults.js"
import { identity } from "./identity.js"
import { ownership, rights } from "./ownership.js"
import { quotes, secrets } from "./secrets.js"
import { withKube } from "./stage.js"
import { values } from "./values.js"

layer(ControlPlane.layer(), onRealServer)("writes, on a real server", (it) => {
  const scenarios = { ...identity, ...ownership, ...rights, ...values, ...secrets, ...quotes, ...defaults }
  perform(it, withKube(scenarios), Effect.succeed({}), { concurrent: true })
})
