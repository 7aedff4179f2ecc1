import { readdirSync, readFileSync } from "node:fs"
import { expect, it } from "@effect/vitest"
import { Effect, Fiber, Option, TestClock } from "effect"
import { Client, Controller } from "effect-kube"
import { concurrently } from "../../src/internal/concurrently.js"
import { failAfter, firstToEnd, within } from "../../src/internal/race.js"
import { Loop } from "../../src/testing/simulation/loop.js"
import { onCluster } from "../support/watching.js"

/** Preempts and interrupts a program at each of its steps in turn, and gives the steps after which it did not end. */
const hangsOf = (program) => {
  const hangs = []
  for (let step = 1, left = 0; left <= 0; step++) {
    const loop = new Loop()
    left = step
    loop.preempts = () => {
      if (--left !== 0) return false
      loop.scheduleTask(() => Effect.runFork(Fiber.interrupt(fiber)))
      return true
    }
    const fiber = loop.fork(program)
    while (!loop.atRest) loop.step()
    if (left > 0) Effect.runFork(Fiber.interrupt(fiber))
    while (!loop.atRest) loop.step()
    if (!fiber.unsafePoll()) hangs.push(step)
  }
  return hangs
}

it("a race or a time limit that is interrupted at any step ends at once", () => {
  expect(hangsOf(firstToEnd(Effect.never, Effect.never))).toEqual([])
  expect(hangsOf(within(Effect.never, "1 hour"))).toEqual([])
})

it("so does work that runs side by side", () => {
  expect(hangsOf(concurrently([1, 2, 3], () => Effect.never, 2))).toEqual([])
})

it.effect(
  "a controller that is interrupted at any step of its start ends at once",
  onCluster(function* () {
    const controller = Controller.run({ name: "tester", for: Effect.never, reconcile: () => Effect.void })
    expect(hangsOf(Effect.provideService(controller, Client, yield* Client))).toEqual([])
  }),
)

it.effect("the first to end decides, even by failing, and the other has ended by then", () =>
  Effect.gen(function* () {
    const ended = []
    const loser = Effect.ensuring(
      Effect.never,
      Effect.map(Effect.yieldNow(), () => ended.push("loser")),
    )
    const race = firstToEnd(loser, Effect.zipRight(Effect.yieldNow(), Effect.fail("first")))
    expect([yield* Effect.flip(Effect.uninterruptible(race)), ended]).toEqual(["first", ["loser"]])
  }),
)

it.effect("a time limit gives the result, none, or its error", () =>
  Effect.gen(function* () {
    const late = Effect.flip(failAfter({ duration: 10, onTimeout: () => "late" })(Effect.never))
    const all = [within(Effect.delay(Effect.succeed(1), 9), 10), within(Effect.never, 10), late]
    const fiber = yield* Effect.fork(Effect.all(all, { concurrency: "unbounded" }))
    for (const millis of [0, 9, 1]) yield* Effect.zipRight(Effect.yieldNow(), TestClock.adjust(millis))
    expect(yield* Fiber.join(fiber)).toEqual([Option.some(1), Option.none(), "late"])
  }),
)

it("no source file uses one of Effect's races or timeouts, which can miss an interruption", () => {
  const root = new URL("../../src/", import.meta.url)
  const offenders = readdirSync(root, { recursive: true })
    .filter((file) => file.endsWith(".ts") && !/^(edition|kinds|cli.generate)/.test(file))
    .filter((file) =>
      /^(?!\s*(\/?\*|\/\/)).*\bEffect\.(race(?!All\b)|timeout)/m.test(readFileSync(new URL(file, root), "utf8")),
    )
  expect(offenders).toEqual([])
})
