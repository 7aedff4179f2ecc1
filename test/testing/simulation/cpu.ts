import { Effect } from "effect"
import { Controller } from "effect-kube"
import { Simulation } from "effect-kube/testing"
import { CurrentWorld } from "../../../src/testing/simulation/world.js"

const LONGEST_HANDLER = 20
const TIME_SLICE = 10
const KEYS = Array.from({ length: 8 }, (_, at) => `sum-${at}`)

/** Takes simulated time, in which no timer fires and no socket is served. */
export const compute = Effect.map(CurrentWorld, ({ loop, dice }) => {
  const millis = dice.between(1, LONGEST_HANDLER)
  loop.compute(millis)
  return millis
})

/** A controller whose handlers never wait. Each change of a theme wakes all its keys at once. */
export const calculator = (Themes) =>
  Effect.flatMap(CurrentWorld, ({ loop }) => {
    let since = { turn: -1, spent: 0 }
    const handler = () =>
      Effect.gen(function* () {
        if (since.turn !== loop.lastTurn) since = { turn: loop.lastTurn, spent: 0 }
        const detail = `a handler began after ${since.spent} ms of others, with no turn of the event loop`
        yield* Simulation.check("the event loop gets its turns", since.spent <= TIME_SLICE + LONGEST_HANDLER, detail)
        since.spent += yield* compute
      })
    const watches = [Controller.watch(Themes, () => KEYS)]
    return Controller.run({ name: "calculator", for: Themes, watches, reconcile: handler, onGone: handler })
  })
