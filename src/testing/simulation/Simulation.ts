import * as Data from "effect/Data"
import type * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import * as Option from "effect/Option"
import * as Random from "effect/Random"
import { Census, onSpanEnd } from "../../edition/effect3/simulation.js"
import { Entropy } from "../../internal/uuid.js"
import { checkDuration } from "../../model/duration.js"
import { InvalidInput } from "../../model/KubeError.js"
import { accountOf } from "../account.js"
import { conduct } from "./conduct.js"
import { Dice } from "./dice.js"
import { drive } from "./drive.js"
import { excerptOf } from "./excerpt.js"
import { Exclusion } from "./exclusion.js"
import { Journal, Referee } from "./journal.js"
import { Loop } from "./loop.js"
import { KINDS, type Report, type Scenario } from "./scenario.js"
import { Secrets } from "./secrets.js"
import { Wire } from "./wire.js"
import { CurrentWorld } from "./world.js"

export type { FaultKind, Invariant, Program, Report, Scenario } from "./scenario.js"

/** A run broke an invariant. Its message has the seed, and what happened to the objects at fault. */
export class SimulationFailure extends Data.TaggedError("SimulationFailure")<{
  readonly seed: number
  /** A built-in invariant, the name of one of the scenario's checks, or `"setup"`. */
  readonly invariant: string
  readonly detail: string
  /** Everything that happened up to the failure, a line each. */
  readonly trace: ReadonlyArray<string>
}> {
  override get message(): string {
    const shown = excerptOf(this.trace, this)
    const hidden = this.trace.length - shown.length
    const lines = hidden > 0 ? [`(${hidden} more lines are in \`trace\`)`, ...shown] : shown
    return [`Seed ${this.seed} broke ${this.invariant}: ${this.detail}`, ...lines].join("\n")
  }
}

/**
 * An invariant of your own that must hold at this very point, in a process, a reconcile, a plugin or a rival.
 * If it does not, the run ends at once. Outside a simulation that is a defect.
 */
export const check = (invariant: string, holds: boolean, detail = "it did not hold"): Effect.Effect<void> =>
  holds
    ? Effect.void
    : Effect.flatMap(
        Effect.serviceOption(Referee),
        Option.match({
          onSome: (referee) => Effect.sync(() => referee({ invariant, detail })),
          onNone: () => Effect.dieMessage(`${invariant}: ${detail}`),
        }),
      )

const millisOf = (field: string, input: Duration.DurationInput): Effect.Effect<number, InvalidInput> =>
  checkDuration(field, input, { finite: true })

/**
 * Runs a scenario against an API server in memory, under faults and in simulated time, and checks the invariants.
 * The seed, a whole number below 2³², decides everything, so running it again replays the run exactly.
 *
 * Give the scenario as an Effect to make fresh state for each run, or to draw its options from the seeded `Random`.
 * Its programs inherit nothing from the caller, and may wait only on Effect's clock and primitives, not on promises.
 */
export const run = (
  scenario: Scenario | Effect.Effect<Scenario>,
  options: { readonly seed: number },
): Effect.Effect<Report, SimulationFailure | InvalidInput> =>
  Effect.gen(function* () {
    const { seed } = options
    if (seed >>> 0 !== seed) {
      return yield* new InvalidInput({ field: "seed", detail: `expected a whole number below 2^32, not ${seed}` })
    }
    const random = Random.make(`seed ${seed}`)
    const chosen = Effect.isEffect(scenario) ? yield* Effect.withRandom(scenario, random) : scenario
    const unknown = chosen.faults?.find((kind) => !KINDS.includes(kind))
    if (unknown !== undefined) {
      const detail = `${JSON.stringify(unknown)} is not one of: ${KINDS.join(", ")}`
      return yield* new InvalidInput({ field: "faults", detail })
    }
    const duration = yield* millisOf("duration", chosen.duration ?? "1 minute")
    const patience = yield* millisOf("patience", chosen.patience ?? "30 minutes")
    const dice = new Dice(seed, 1)
    const loop = new Loop(new Dice(seed, 2))
    const journal = new Journal(() => loop.elapsed, chosen.unchecked ?? [])
    const wire = new Wire(
      { ...chosen.cluster, account: yield* accountOf(chosen.cluster ?? {}) },
      loop,
      new Dice(seed, 3),
      journal,
    )
    const secrets = new Secrets(wire, journal, chosen.secrets ?? [])
    const world = { scenario: chosen, duration, patience, loop, dice, journal, wire, secrets }
    const exclusion = new Exclusion(world)

    const census = new Census()

    const program = conduct(world, exclusion, census).pipe(
      Effect.provideService(Referee, ({ invariant, detail }) => journal.violate(invariant, detail)),
      Effect.provideService(CurrentWorld, world),
      Effect.provideService(Entropy, (length) =>
        Effect.sync(() => Uint8Array.from({ length }, () => dice.between(0, 255))),
      ),
      Effect.withRandom(random),
      onSpanEnd((name, content) => secrets.check(`the span "${name}" holds`, content)),
    )
    const fiber = loop.fork(program)

    yield* drive(world, fiber, census, () => exclusion.checkLeaders())
    const { trace, faults, violation } = journal
    return violation === undefined ? { trace, faults } : yield* new SimulationFailure({ seed, ...violation, trace })
  })
