// When one watch reaches the server after an outage, the others on its connection need not wait out their backoff.
import * as Effect from "effect/Effect"
import { firstToEnd } from "../internal/race.js"
import { sleep } from "../internal/time.js"
import type { NetworkState } from "../model/cluster.js"
import type { ClientError } from "../model/KubeError.js"

/** Those that are woken together come back over this many milliseconds each, so that they do not stampede. */
const SPREAD_EACH = 20
const MAX_SPREAD = 5000

/** Whether the network or the server may be down. A proxy in front of a server that is down answers 500 to 504. */
export const isOutage = ({ _tag }: ClientError): boolean => _tag === "TransportError" || _tag === "ServerError"

/** The server has accepted a list, a watch or a request for a log. */
export const announceReachable = (network: NetworkState): void => {
  network.successes++
  const waiting = [...network.waiting]
  network.waiting.clear()
  for (const wake of waiting) wake(waiting.length)
}

/**
 * Sleeps, and ends early when the server is reached or the browser goes online. It then gives the time in milliseconds
 * to spread the next attempt over. `since` is `network.successes` as it was when the failed request was sent.
 */
export const sleepUntilReachable = (
  network: NetworkState,
  millis: number,
  since: number | undefined,
): Effect.Effect<number | undefined> => {
  const woken = Effect.async<number>((resume) => {
    const wake = (count: number): void => {
      leave()
      resume(Effect.succeed(Math.min(count * SPREAD_EACH, MAX_SPREAD)))
    }
    const onOnline = (): void => announceReachable(network)
    const leave = (): void => {
      network.waiting.delete(wake)
      globalThis.removeEventListener?.("online", onOnline)
    }
    network.waiting.add(wake)
    globalThis.addEventListener?.("online", onOnline)
    if (since !== undefined && since !== network.successes) wake(network.waiting.size)
    return Effect.sync(leave)
  })
  return firstToEnd(woken, Effect.as(sleep(Math.ceil(millis)), undefined))
}
