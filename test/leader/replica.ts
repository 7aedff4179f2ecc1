// One replica of an operator whose work is to append to a journal: replica.ts KUBECONFIG JOURNAL NAME
import { appendFileSync } from "node:fs"
import { Effect, Fiber, Layer } from "effect"
import { Client, LeaderElection } from "effect-kube"
import { Kubeconfig } from "effect-kube/kubeconfig"

const [path, journal, identity] = process.argv.slice(2)
const note = (what) => Effect.sync(() => appendFileSync(journal, `${identity} ${what}\n`))
const tick = Effect.zipRight(note("works"), Effect.sleep(20))

// Asked to stop, it works on for longer than the Lease lasts.
let stopping = false
const windDown = Effect.suspend(() => Effect.repeatN(tick, stopping ? 250 : 0))

const fiber = note("begins").pipe(
  Effect.zipRight(Effect.forever(tick)),
  Effect.ensuring(Effect.zipRight(windDown, note("ends"))),
  LeaderElection.run({ name: "replicas", identity, leaseDuration: 4000, renewDeadline: 3000, retryPeriod: 300 }),
  Effect.catchTag("LeadershipLost", () => note("lost")),
  Effect.forever,
  Effect.provide(Layer.provide(Client.layer, Kubeconfig.layer({ path }))),
  Effect.runFork,
)
fiber.addObserver((exit) => {
  if (!stopping) console.error(String(exit))
  process.exit(stopping ? 0 : 1)
})

// Standard input closes when the test asks for a clean stop, and also if the test dies.
process.stdin.resume().on("end", () => {
  stopping = true
  Effect.runFork(Fiber.interrupt(fiber))
})
Effect.runSync(note("stands"))
