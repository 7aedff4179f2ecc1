import * as Arr from "effect/Array"
import * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import type * as Fiber from "effect/Fiber"
import * as Option from "effect/Option"
import type * as Scope from "effect/Scope"
import { liveClock } from "../../edition/effect3/runtime.js"
import { firstToEnd } from "../../internal/race.js"
import type { Cluster, RunningController } from "../../model/cluster.js"
import type { Source } from "../../model/source.js"
import type { Network } from "../network.js"
import { describeCommit } from "./commits.js"
import { NotSettled } from "./NotSettled.js"
import { Troubles } from "./troubles.js"
import { busyController, laggingInformer, refusedInformer, unansweredRequest } from "./unfinished.js"

/**
 * A fiber that has been forked or woken shows nowhere until it makes a request or starts a run. Fibers take turns in
 * order, so all that can run have done so after this many turns without either, however slow the machine.
 */
const QUIET_TURNS = 64
/** Effect puts a fiber that has run for long behind a timer, so the turns are counted on both sides of one. */
const QUIET_ROUNDS = 2
const POLL_MILLIS = 10
/** How often one key may run in one `settle`. */
const MOST_RUNS = 100
/** How many more keys may run than there were objects at first. */
const MOST_NEW_KEYS = 10_000
const SHOWN_WRITES = 6

const firstOf = <A, B>(items: ReadonlyArray<A>, find: (item: A) => B | undefined): B | undefined =>
  Option.getOrUndefined(Arr.findFirst(items, (item) => Option.fromNullable(find(item))))

/** Follows the controllers and informers on the connections of one test cluster. */
export class Settling {
  readonly #clusters = new Set<Cluster>()
  /** Opens when a handler starts. */
  readonly #ran = Effect.unsafeMakeLatch()
  readonly #troubles = new Troubles(() => {
    this.#activity++
    this.#ran.unsafeOpen()
  })
  #activity = 0

  constructor(
    private readonly network: Network,
    private readonly patience: number,
  ) {
    network.onRefusal = (request, refusal) => this.#troubles.onRefusal(request, refusal)
  }

  observe(cluster: Cluster): void {
    this.#clusters.add(cluster)
    cluster.observers.add(this.#troubles)
  }

  start<A, E, R>(operator: Effect.Effect<A, E, R>): Effect.Effect<Fiber.RuntimeFiber<A, E>, never, R | Scope.Scope> {
    const observed = Effect.onError(operator, (cause) => Effect.sync(() => this.#troubles.onEnd("The operator", cause)))
    return Effect.forkScoped(Effect.interruptible(observed))
  }

  readonly settle: Effect.Effect<void, NotSettled> = Effect.gen(this, function* () {
    const troubles = this.#troubles
    const runs = troubles.begin()
    const mostKeys = this.network.server.storage.everything().length + MOST_NEW_KEYS
    let [quietRounds, stuckFor] = [0, 0]
    while (quietRounds < QUIET_ROUNDS) {
      const isQuiet = yield* this.#isQuietAfter(quietRounds > 0 ? 0 : stuckFor > 0 ? POLL_MILLIS : undefined)
      const trouble = troubles.certain() ?? this.#restless(runs, mostKeys)
      if (trouble) return yield* trouble
      if (!isQuiet || this.#controllers.filter((controller) => controller.skipDelays()).length > 0) {
        quietRounds = stuckFor = 0
        continue
      }
      const refused = firstOf(this.#informers, (source) => refusedInformer(this.network.server, source))
      if (refused) return yield* refused
      const unfinished = this.#unfinished()
      quietRounds = unfinished === undefined ? quietRounds + 1 : 0
      // Polls are counted, not time, so that a machine which stalls uses up no patience.
      stuckFor = unfinished === undefined ? 0 : stuckFor + POLL_MILLIS
      if (stuckFor > this.patience) {
        const advice = "If it waits for time to pass under TestClock, adjust the clock first."
        return yield* new NotSettled({ reason: "Stuck", detail: `Nothing happens, yet ${unfinished}. ${advice}` })
      }
    }
    const left = troubles.atRest(this.#controllers.length > 0)
    if (left) return yield* left
  }).pipe(Effect.ensuring(Effect.sync(() => this.#troubles.clear())))

  get #controllers(): ReadonlyArray<RunningController> {
    return [...this.#clusters].flatMap((cluster) => [...cluster.controllers])
  }

  get #informers(): ReadonlyArray<Source> {
    return [...this.#clusters].flatMap((cluster) => [...cluster.informers]).filter(({ exit }) => exit === undefined)
  }

  /** Lets other fibers run, after a real pause if one is given. Says whether they made no request and started no run. */
  #isQuietAfter(millis: number | undefined): Effect.Effect<boolean> {
    return Effect.gen(this, function* () {
      const [runs, requests] = [this.#activity, this.network.activity]
      this.#ran.unsafeClose()
      // A controller that never rests may keep every timer from firing, so a run ends the pause too.
      if (millis !== undefined) yield* firstToEnd(liveClock().sleep(Duration.millis(millis)), this.#ran.await)
      for (let turn = 0; turn < QUIET_TURNS; turn++) yield* Effect.yieldNow()
      return runs === this.#activity && requests === this.network.activity
    })
  }

  #unfinished(): string | undefined {
    const { network } = this
    return (
      unansweredRequest(network) ??
      firstOf(this.#informers, (source) => laggingInformer(network.server, source)) ??
      firstOf(this.#controllers, busyController)
    )
  }

  #restless(runs: ReadonlyMap<string, number>, mostKeys: number): NotSettled | undefined {
    const [run] = [...runs].find(([, count]) => count > MOST_RUNS) ?? []
    if (run === undefined && runs.size <= mostKeys) return undefined
    const { storage } = this.network.server
    const writes = storage.since(storage.version - SHOWN_WRITES).map((commit) => `\n  ${describeCommit(commit)}`)
    const what = run === undefined ? "new keys keep coming" : `${run} has run ${MOST_RUNS} times`
    const detail = `The controllers never rest: ${what}. The latest writes:${writes.join("") || " none"}`
    return new NotSettled({ reason: "Restless", detail })
  }
}
