import * as Arr from "effect/Array"
import { cloneJson } from "../../internal/json.js"
import { describeThrown } from "../../internal/thrown.js"
import type { Change } from "../../model/change.js"
import type { Id } from "../../model/Resource.js"
import { compose } from "../../plugin/hooks.js"
import { UsageError } from "../error.js"
import type { Subject } from "./subjects.js"

/** Changes are timed in blocks that fit the processor's cache, since a real filter gets an object that was just parsed. */
const BLOCK = 100
const MOST_BLOCKS = 50
/** Long enough for the clock, and short enough that most tries are not interrupted by another process. */
const TRY_MILLIS = 0.2
const TRIES = 4
/** A subject whose best pass over a block takes this long gets no third try. */
const SLOW_MILLIS = 10

export type Blocks = ReadonlyArray<ReadonlyArray<Change>>

/** Picks runs of consecutive changes evenly from so many, by their position. */
export const sampleOf = (changes: number): ((position: number) => boolean) => {
  const stride = Math.ceil(changes / (BLOCK * MOST_BLOCKS))
  return (position) => Math.floor(position / BLOCK) % stride === 0
}

export const blocksOf = (changes: ReadonlyArray<Change>): Blocks => Arr.chunksOf(changes, BLOCK)

/** Runs a subject over one block once, and gives the milliseconds that it took. */
export type Pass = (block: number) => number

/** Written to, so that no compiler can drop a call as unused. */
const sink: { passed: number; object: unknown } = { passed: 0, object: undefined }

/** Every filter is called from this one place, so that none gains by being inlined. */
const timeFilter = (filter: (change: Change) => boolean, changes: ReadonlyArray<Change>): number => {
  let passed = 0
  const began = performance.now()
  for (const change of changes) if (filter(change)) passed++
  const millis = performance.now() - began
  sink.passed = passed
  return millis
}

/** `plain` are the changes of an informer with no transform, and `transformed` those of one with the subject's. */
export const passOf = (subject: Subject, resource: Id, plain: Blocks, transformed: Blocks): Pass => {
  const { transform, filter: ofPlugins } = compose(subject.plugins ?? [])
  const ignore = (): void => {}
  const filter = subject.filter ?? (ofPlugins ? (change: Change) => ofPlugins(change, resource, ignore) : () => true)
  const timeTransform = (changes: ReadonlyArray<Change>): number => {
    if (transform === undefined) return 0
    // A transform may change its argument.
    const objects = changes.map(({ object }) => cloneJson(object))
    const began = performance.now()
    for (const object of objects) sink.object = transform(object, resource)
    return performance.now() - began
  }
  return (block) => {
    try {
      return timeTransform(plain[block] ?? []) + timeFilter(filter, transformed[block] ?? [])
    } catch (thrown) {
      throw new UsageError({
        message: `${subject.name} threw when it was given a change again: ${describeThrown(thrown)}`,
      })
    }
  }
}

/** The best of a few tries, since whatever else the machine does can only add time. */
const timeBlock = (pass: Pass, block: number, now: () => number): number => {
  let best = Number.POSITIVE_INFINITY
  for (let tries = 0; tries < TRIES && (tries < 2 || best < SLOW_MILLIS); tries++) {
    const began = now()
    let [millis, passes] = [0, 0]
    do {
      millis += pass(block)
      passes++
    } while (now() - began < TRY_MILLIS)
    best = Math.min(best, millis / passes)
  }
  return best
}

/**
 * Gives the milliseconds that each subject takes over all blocks. They take turns block by block, and another goes
 * first each time, so a slow spell of the machine falls on all alike.
 */
export const timeRound = (
  passes: ReadonlyArray<Pass>,
  blocks: number,
  round: number,
  now: () => number = () => performance.now(),
): Array<number> => {
  const totals = passes.map((pass) => ({ pass, millis: 0 }))
  for (let block = 0; block < blocks; block++)
    for (const total of Arr.rotate(totals, round + block)) total.millis += timeBlock(total.pass, block, now)
  return totals.map(({ millis }) => millis)
}
