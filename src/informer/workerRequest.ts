import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import { liveClock } from "../edition/effect3/runtime.js"
import { sleep } from "../internal/time.js"

// In a Cloudflare worker, connections and timers belong to the request that started them, and end with it without a
// call to any code. An informer that is kept in a global then holds a cache that nothing updates. A later request
// cannot take the watch over: stopping the old one would touch its connection, which workerd refuses, and each fiber
// that waits for the informer would be woken inside a request that is not its own.

/** The request has ended if it gives no answer in this many turns of the event loop, which take about 0.5 s. */
const TURNS = 32
/** An answer is trusted for this long, so that a loop of reads does not wait at each. */
const TRUST_MILLIS = 10

/** Says whether the request that started an informer has ended. All requests to one Durable Object count as one. */
export type HasEnded = Effect.Effect<boolean>

const watchRequest = (clock: Clock.Clock): HasEnded => {
  // workerd counts a signal as I/O, and throws if another request looks at it.
  const { signal } = new AbortController()
  const isRunningHere = (): boolean => {
    try {
      return !signal.aborted
    } catch {
      return false
    }
  }

  // Whoever resolves a promise, workerd runs its callbacks in the request that made it, or never if that has ended.
  let answers = 0
  let ask = (): void => {}
  const awaitQuestion = (): void => {
    new Promise<void>((resolve) => {
      ask = resolve
    }).then(() => {
      // Before the compatibility date 2024-10-14, the callback runs in the request that asks, which proves nothing.
      if (!isRunningHere()) return
      answers++
      awaitQuestion()
    })
  }
  awaitQuestion()

  let trustedUntil = 0
  // It polls on timers of its own, so that it goes on in its own request. Counting turns, and not time, keeps a busy
  // event loop from looking like an end.
  const isSilent = Effect.gen(function* () {
    const before = answers
    ask()
    for (let turn = 1; turn <= TURNS && answers === before; turn++) yield* sleep(turn)
    if (answers === before) return true
    trustedUntil = clock.unsafeCurrentTimeMillis() + TRUST_MILLIS
    return false
  })
  return Effect.suspend(() =>
    isRunningHere() || clock.unsafeCurrentTimeMillis() < trustedUntil ? Effect.succeed(false) : isSilent,
  )
}

/** Follows the running request of a worker. On any other runtime there is none, and nothing to check. */
export const currentWorkerRequest: Effect.Effect<HasEnded | undefined> = Clock.clockWith((clock) =>
  Effect.sync(() =>
    globalThis.navigator?.userAgent === "Cloudflare-Workers" && clock === liveClock() ? watchRequest(clock) : undefined,
  ),
)
