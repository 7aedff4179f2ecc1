import type { ControllerWarning, IgnoredReason } from "../../model/explanation.js"
import type { RunRecord } from "./record.js"
import type { Symptoms } from "./symptoms.js"
import type { Wake } from "./wake.js"

const MOST_RUNS = 10
const MOST_IGNORED = 10
/** What one generation of histories may weigh. A unit stands for about 100 bytes. */
export const GENERATION_WEIGHT = 50_000

const MINUTE = 60_000

/** A change that led to no run. */
export interface Ignored {
  readonly wake: Wake
  readonly reason: IgnoredReason
  readonly at: number
}

const weightOfText = (text: string | undefined): number => (text === undefined ? 0 : 1 + (text.length >> 6))

const weightOfWake = ({ key, paths }: Wake): number =>
  key === undefined ? 0 : paths.reduce((sum, path) => sum + weightOfText(path), 3)

const weightOfRun = ({ causes, writes, detail }: RunRecord): number =>
  causes.reduce((sum, wake) => sum + weightOfWake(wake), 2 + 2 * writes.length + weightOfText(detail))

/** Drops the entry that was set first, once there are too many. */
export const dropOldest = (map: Map<string, unknown>, most: number): void => {
  if (map.size <= most) return
  const [oldest = ""] = map.keys()
  map.delete(oldest)
}

const NONE: ReadonlyArray<never> = []

/** What is remembered of one key. Lists are oldest first. */
export class KeyHistory {
  runs: ReadonlyArray<RunRecord> = NONE
  ignored: ReadonlyArray<Ignored> = NONE
  /** The latest of each type. */
  warnings: ReadonlyArray<ControllerWarning> = NONE
  symptoms: Symptoms | undefined
  #minute = 0
  #runsInMinute = 0
  #runsInMinuteBefore = 0
  /** As of its last `Histories.update`. */
  weight = 0

  addRun(run: RunRecord): void {
    run.weight = weightOfRun(run)
    this.runs = this.runs.length === 0 ? [run] : [...this.runs.slice(1 - MOST_RUNS), run]
    const minute = Math.floor(run.startedAt / MINUTE)
    if (minute !== this.#minute) {
      this.#runsInMinuteBefore = minute === this.#minute + 1 ? this.#runsInMinute : 0
      this.#runsInMinute = 0
      this.#minute = minute
    }
    this.#runsInMinute++
  }

  /** Own writes are many, and have room of their own, so that they push out no change that a filter rejected. */
  addIgnored(change: Ignored): void {
    if (this.ignored.length === 0) {
      this.ignored = [change]
      return
    }
    const alike = this.ignored.filter(({ reason }) => (reason === "own-write") === (change.reason === "own-write"))
    const dropped = alike.length < MOST_IGNORED ? undefined : alike[0]
    this.ignored = [...this.ignored.filter((other) => other !== dropped), change]
  }

  /** The runs that began in this minute of the clock and the one before. */
  recentRuns(now: number): number {
    const age = Math.floor(now / MINUTE) - this.#minute
    return age > 1 ? 0 : this.#runsInMinute + (age === 1 ? 0 : this.#runsInMinuteBefore)
  }

  weigh(): number {
    let weight = 3 + 8 * this.warnings.length + (this.symptoms?.weight ?? 0)
    for (const run of this.runs) weight += run.weight
    for (const { wake } of this.ignored) weight += 1 + weightOfWake(wake)
    return weight
  }
}

/**
 * The histories of the keys that were last active. They are kept in two generations: when the young one is full, the
 * old one is dropped, and a key that is active moves to the young one. So a busy key pushes out no quiet one.
 */
export class Histories {
  #young = new Map<string, KeyHistory>()
  #old = new Map<string, KeyHistory>()
  #youngWeight = 0

  get(key: string): KeyHistory | undefined {
    return this.#young.get(key) ?? this.#old.get(key)
  }

  /** Changes a key's history, which is made if there is none. */
  update(key: string, change: (history: KeyHistory) => void): void {
    let history = this.#young.get(key)
    if (history === undefined) {
      history = this.#old.get(key)
      if (history === undefined) history = new KeyHistory()
      else this.#old.delete(key)
      this.#young.set(key, history)
    } else this.#youngWeight -= history.weight
    change(history)
    history.weight = history.weigh()
    this.#youngWeight += history.weight
    if (this.#youngWeight < GENERATION_WEIGHT) return
    this.#old = this.#young
    this.#young = new Map()
    this.#youngWeight = 0
  }

  entries(): Array<[key: string, history: KeyHistory]> {
    return [...this.#old, ...this.#young]
  }
}
