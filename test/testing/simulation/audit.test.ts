import { expect, it } from "@effect/vitest"
import { Effect } from "effect"
import { Fault } from "effect-kube/testing"
import { advance, create, onCluster } from "../../support/watching.js"
import { Audit, auditor } from "./audit.js"

it.effect(
  "the audit dates a write from its first attempt, as the controller does",
  onCluster(
    function* ({ cluster }) {
      const audit = yield* Audit.make("versions")
      yield* cluster.inject(Fault.throttle({ retryAfterSeconds: 2 }), { verb: "create" })
      const writes = Effect.all([create("throttled"), create("next")])
      yield* Effect.fork(Effect.provideService(writes, Audit, audit))
      yield* advance("2 seconds")
      expect(audit.writes).toMatchObject([
        { sent: 0, answered: 2000 },
        { sent: 2000, answered: 2000 },
      ])
    },
    { plugins: [auditor] },
  ),
)
