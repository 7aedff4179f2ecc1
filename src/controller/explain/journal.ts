import * as Effect from "effect/Effect"
import type { ControllerWarning, IgnoredReason } from "../../model/explanation.js"
import type { ReconcileRequest } from "../queue.js"
import { dropOldest, Histories, type Ignored, type KeyHistory } from "./history.js"
import { type OnStored, RunRecord } from "./record.js"
import { Symptoms, withAuthor } from "./symptoms.js"
import type { Wake, Wakes } from "./wake.js"
import { type Finding, fightWarning, longRunWarning, loopWarning, WarningLimiter } from "./warnings.js"

/** How many failing keys keep their last run, however many others have run since. */
export const MOST_FAILED = 500
const MOST_UNMAPPED = 100
const MOST_WARNINGS = 50
const LONG_RUN_MILLIS = 120_000

export interface JournalOptions {
  /** The wall clock, and the dispatcher's. */
  readonly wall: () => number
  readonly now: () => number
  readonly log: (warning: ControllerWarning) => void
}

/** What a controller remembers of its runs, and of the changes that led to none. It warns of what it sees in them. */
export class Journal {
  readonly wall: () => number
  readonly histories: Histories = new Histories()
  /** Oldest first. */
  readonly running = new Map<string, RunRecord>()
  /** The last run of the keys that failed last. */
  readonly failed = new Map<string, RunRecord>()
  /** The last changes that were rejected before a mapper could say which keys they concern. */
  readonly unmapped: Array<Ignored> = []
  /** The latest of each type and key, oldest first. */
  readonly warnings = new Map<string, ControllerWarning>()
  /** Judges each object that a run has stored. It is set once the informers are known. */
  inspect: ((...stored: Parameters<OnStored>) => Finding | undefined) | undefined
  readonly #now: () => number
  readonly #log: JournalOptions["log"]
  readonly #limiter = new WarningLimiter()
  readonly #isRunning = Effect.unsafeMakeLatch()

  constructor({ wall, now, log }: JournalOptions) {
    this.wall = wall
    this.#now = now
    this.#log = log
  }

  /** The record for a key's turn. It is remembered only if `begin` follows. */
  open({ key, causes, waited }: ReconcileRequest): RunRecord {
    return new RunRecord(key, causes, waited, this.#onStored)
  }

  /** A handler starts. */
  begin(run: RunRecord, started: number): void {
    const { key } = run
    run.started = started
    run.startedAt = this.wall()
    this.running.set(key, run)
    this.#isRunning.unsafeOpen()
    const history = this.histories.get(key)
    if (history === undefined) return
    run.causes = run.causes.map((wake) => withAuthor(wake, history.runs))
    for (const wake of run.causes) this.#examine(key, history, wake)
    const loop = history.symptoms?.onRun(run.causes, started)
    if (loop) this.#warn(loopWarning(key, loop), history)
  }

  /** Call this however the run has ended. One that was given no outcome has been interrupted. */
  end(key: string): void {
    const run = this.running.get(key)
    if (run === undefined) return
    this.running.delete(key)
    if (run.outcome === "running") {
      run.outcome = "interrupted"
      run.duration = this.#now() - run.started
    }
    this.histories.update(key, (history) => history.addRun(run))
    if (this.failed.size > 0) this.failed.delete(key)
    if (run.outcome === "failed" || run.outcome === "terminal") dropOldest(this.failed.set(key, run), MOST_FAILED)
  }

  /** Notes changes that lead to no run of a key. */
  ignore(key: string, wakes: Wakes, reason: IgnoredReason): void {
    if (reason === "absent" || reason === "no-handler") this.failed.delete(key)
    this.histories.update(key, (history) => {
      for (const given of wakes) {
        const running = this.running.get(key)
        const wake =
          reason === "own-write" ? given : withAuthor(given, running ? [...history.runs, running] : history.runs)
        history.addIgnored({ wake, reason, at: wake.at ?? this.wall() })
        this.#examine(key, history, wake)
      }
    })
  }

  /** The same for a change whose keys only a mapper could name. */
  ignoreUnmapped(wakes: Wakes, reason: IgnoredReason): void {
    for (const wake of wakes) if (wake.at !== undefined) this.unmapped.push({ wake, reason, at: wake.at })
    if (this.unmapped.length > MOST_UNMAPPED) this.unmapped.shift()
  }

  /** Warns of runs that have lasted minutes. It has one timer for all of them, and none once the controller is idle. */
  readonly watchRuns: Effect.Effect<never> = Effect.forever(
    this.#isRunning.whenOpen(
      Effect.suspend(() => {
        if (this.running.size === 0) this.#isRunning.unsafeClose()
        const now = this.#now()
        let pause = LONG_RUN_MILLIS
        for (const { key, started } of this.running.values()) {
          const left = started + LONG_RUN_MILLIS - now
          if (left > 0) pause = Math.min(pause, Math.ceil(left))
          else this.#warnOf(longRunWarning(key, now - started))
        }
        return Effect.sleep(pause)
      }),
    ),
  )

  readonly #onStored: OnStored = (key, write, stored) => {
    const finding = this.inspect?.(key, write, stored)
    // A kind that has no informer at all is one fault, however many keys write it.
    if (finding) this.#warnOf(finding, finding.path === undefined ? finding.object?.resource : undefined)
  }

  #examine(key: string, history: KeyHistory, wake: Wake): void {
    if (wake.writtenBy === key) history.symptoms ??= new Symptoms(key)
    const fight = wake.key === undefined ? undefined : history.symptoms?.onChange(wake, this.#now())
    if (fight) this.#warn(fightWarning(key, fight), history)
  }

  #warnOf(finding: Finding, subject?: string): void {
    this.histories.update(finding.key, (history) => this.#warn(finding, history, subject))
  }

  #warn(finding: Finding, history: KeyHistory, subject = finding.key): void {
    const warning = { ...finding, at: this.wall() }
    const { type } = warning
    history.warnings = [...history.warnings.filter((other) => other.type !== type), warning]
    this.warnings.delete(`${type} ${subject}`)
    dropOldest(this.warnings.set(`${type} ${subject}`, warning), MOST_WARNINGS)
    if (this.#limiter.admits(type, subject, this.#now())) this.#log(warning)
  }
}
