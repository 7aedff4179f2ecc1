import { layer } from "@effect/vitest"
import { Effect } from "effect"
import { ControlPlane } from "effect-kube/control-plane"
import { onRealServer } from "../../support/realServer.js"
import { perform } from "../../testing/contract/stage.js"
import { withKube } from "../../writes/stage.js"
import { immutable, remote, sets } from "./scenarios.js"

layer(ControlPlane.layer({ controllerManager: true }), onRealServer)("children, on a real server", (it) => {
  perform(it, withKube({ ...sets, ...immutable, ...remote }), Effect.succeed({}), { concurrent: true })
})
