// Finds a key that keeps waking itself, and a field that it and another manager keep taking from each other.
import { resourceName } from "../../model/resources.js"
import { STAMP } from "../own/stamp.js"
import type { RunRecord, WriteRecord } from "./record.js"
import { isSameObject, type Wake, type Wakes } from "./wake.js"

/** How many runs in a row a key must wake itself for. */
const LOOP_RUNS = 25
/** Where somebody's answer to its write wakes it, they must fall within this time, which the steps of a rollout do not. */
const LOOP_MILLIS = 60_000
/** How often a field must be taken from the key, with no longer pause than this. */
const FIGHT_ROUNDS = 5
const FIGHT_PAUSE = 600_000
/** How many objects are followed for one key. */
const MOST_OBJECTS = 8

export interface Loop {
  /** The key's own change. */
  readonly change: Wake
  readonly path: string | undefined
  /** Somebody's answer to it, if that is what woke the key. */
  readonly answer: Wake | undefined
  readonly runs: number
}

export interface Fight {
  /** The rival's last change. */
  readonly change: Wake
  readonly path: string
  readonly rounds: number
}

/** They change beside the field that matters. */
const isIncidental = (path: string): boolean => path === "metadata.generation" || path.includes(STAMP)

const isWithin = (path: string, outer: string): boolean =>
  path.startsWith(outer) && (path.length === outer.length || ".[".includes(path.charAt(outer.length)))

/**
 * Whether a write, of so many to that object, made a change that has the version of its answer. One that changes
 * nothing is answered with somebody else's version.
 */
const hasMade = ({ manager, subresource }: WriteRecord, writes: number, wake: Wake): boolean =>
  wake.manager === undefined
    ? wake.count <= writes && wake.paths.some((path) => isWithin(path, "status")) === (subresource === "status")
    : wake.manager === manager

/** Names the key as the author of a change that one of its last runs wrote, where the ledger had no proof. */
export const withAuthor = (wake: Wake, runs: ReadonlyArray<RunRecord>): Wake => {
  if (wake.writtenBy !== undefined || wake.version === undefined || wake.type === "deleted") return wake
  const isToObject = ({ key, resource }: WriteRecord): boolean =>
    key === wake.key && resourceName(resource) === wake.resource
  for (const { key: writtenBy, writes } of runs) {
    const write = writes.find((write) => write.version === wake.version && isToObject(write))
    if (write) return hasMade(write, writes.filter(isToObject).length, wake) ? { ...wake, writtenBy } : wake
  }
  return wake
}

/** One object that the key has changed. */
interface Written {
  /** The key's last change to it. */
  change: Wake
  /** How many of the key's runs had begun by then. */
  run: number
  /** The paths that the key has changed, and nobody else since. */
  held: ReadonlyArray<string>
  fight: (Fight & { readonly at: number }) | undefined
}

/** What one key's changes and causes have shown so far. */
export class Symptoms {
  readonly #key: string
  #written: ReadonlyArray<Written> = []
  #runs = 0
  #loop: (Loop & { readonly since: number }) | undefined

  constructor(key: string) {
    this.#key = key
  }

  get weight(): number {
    return this.#written.reduce((sum, { held }) => sum + 2 + held.length, 2)
  }

  /** Takes each change that concerns the key, whether it wakes it or not. */
  onChange(wake: Wake, now: number): Fight | undefined {
    const written = this.#written.find(({ change }) => isSameObject(change, wake))
    if (wake.writtenBy === this.#key) {
      const paths = wake.paths.filter((path) => !isIncidental(path))
      const held = written ? [...new Set([...paths, ...written.held])].slice(0, 2 * MOST_OBJECTS) : paths
      const others = this.#written.filter((other) => other !== written).slice(1 - MOST_OBJECTS)
      this.#written = [...others, { change: wake, run: this.#runs, held, fight: written?.fight }]
      return undefined
    }
    if (written === undefined || wake.type !== "updated") return undefined
    const taken = written.held.filter((ours) => wake.paths.some((path) => isWithin(path, ours) || isWithin(ours, path)))
    const [first] = taken
    if (first === undefined) return undefined
    written.held = written.held.filter((path) => !taken.includes(path))
    const { fight } = written
    const goesOn = fight !== undefined && taken.includes(fight.path) && now - fight.at <= FIGHT_PAUSE
    written.fight = { change: wake, path: goesOn ? fight.path : first, rounds: goesOn ? fight.rounds + 1 : 1, at: now }
    return written.fight.rounds >= FIGHT_ROUNDS ? written.fight : undefined
  }

  /** Takes the causes of each run, after `onChange` has had them. */
  onRun(causes: Wakes, now: number): Loop | undefined {
    const steps = causes.map((wake) => this.#stepOf(wake))
    const step = steps.find((one) => one !== undefined && one.answer === undefined) ?? steps.find((one) => one)
    this.#runs++
    const loop = this.#loop
    // A run that the handler has asked for is a step of its work, whatever else wakes it.
    if (step === undefined || causes.some(({ type }) => type === "requeue")) this.#loop = undefined
    else if (!steps.includes(undefined)) {
      const goesOn =
        loop !== undefined &&
        (step.answer === undefined ||
          (isSameObject(loop.change, step.change) && (loop.runs >= LOOP_RUNS || now - loop.since <= LOOP_MILLIS)))
      this.#loop = { ...step, runs: goesOn ? loop.runs + 1 : 1, since: goesOn ? loop.since : now }
      if (this.#loop.runs >= LOOP_RUNS) return this.#loop
    }
    return undefined
  }

  /** How a cause follows from the key's own writes, if it does. */
  #stepOf(wake: Wake): Omit<Loop, "runs"> | undefined {
    const pathOf = ({ paths }: Wake): string | undefined => paths.find((path) => !isIncidental(path))
    if (wake.writtenBy === this.#key) return { change: wake, path: pathOf(wake), answer: undefined }
    // A change to the key's own object is what a controller is there for, even if it follows each write of the status.
    if (wake.via === "for") return undefined
    const written = this.#written.find(({ change }) => isSameObject(change, wake))
    if (written?.run !== this.#runs || written.fight?.change === wake) return undefined
    return { change: written.change, path: pathOf(written.change), answer: wake }
  }
}
