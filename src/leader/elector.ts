import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import * as Option from "effect/Option"
import * as Random from "effect/Random"
import { retryOnConflict } from "../client/retry.js"
import type { ClientService } from "../client/service.js"
import type { GaugeSeries } from "../edition/gauges.js"
import { runShutdownStep } from "../internal/stopping.js"
import { sleep } from "../internal/time.js"
import type { ClientError } from "../model/KubeError.js"
import { keyOf } from "../model/object.js"
import { type Claim, LeaseMachine } from "./machine.js"
import { leaseRequests, TroubleLog } from "./requests.js"
import { JITTER, type Settings } from "./settings.js"

export type Announce = (state: "acquired" | "lost" | "released" | "observed", holder: string) => void

/** The telemetry plugin sets it, from what is announced. */
export const gaugeOfLease = (lease: string): GaugeSeries => ["leader_election_master_status", { name: lease }]

/** Why a term ended against our will: a rival holds the Lease, or else renewing failed. */
export interface Loss {
  readonly holder?: string | undefined
  readonly cause?: ClientError | undefined
}

export const describeLoss = ({ holder, cause }: Loss): string =>
  holder === undefined
    ? `it was not renewed in time${cause === undefined ? "" : `. ${cause.message}`}`
    : `${JSON.stringify(holder)} holds it now`

/** The requests and timers of one election. */
export interface Elector {
  /** For a candidate that reads the Lease in its own way, and calls `send` in place of `campaign`. */
  readonly machine: LeaseMachine
  /** Sends one claim. The term has begun if the machine then has time `remaining`. */
  readonly send: (claim: Claim) => Effect.Effect<void, ClientError>
  /** Ends when the term begins. */
  readonly campaign: Effect.Effect<void>
  /** Renews, and ends only on seeing another holder or once the deadline has passed. */
  readonly renew: Effect.Effect<Loss>
  /** Ends when the deadline passes. It sends nothing, so no stuck request can delay it. */
  readonly deadline: Effect.Effect<Loss>
  /** Frees the Lease if it is ours, and says whether it did. It takes at most one request's time. */
  readonly release: Effect.Effect<boolean>
}

const RELEASE_ATTEMPTS = 3

export const makeElector = (
  client: ClientService,
  settings: Settings,
  now: () => number,
  announce: Announce,
): Elector => {
  const { name, retryPeriod, requestTimeout } = settings
  const key = keyOf(settings)
  const machine = new LeaseMachine(settings)
  /** A claim whose answer never came may have been stored all the same. */
  let mayHold = false
  const trouble = new TroubleLog(`Lease ${key}`, `This process cannot hold Lease ${key}`, "get, create and update")
  const requests = leaseRequests(client, settings)
  const read = requests.get(name)

  const send = (claim: Claim): Effect.Effect<void, ClientError> =>
    Effect.gen(function* () {
      mayHold = true
      const sentAt = now()
      machine.claimed(yield* requests.write(claim), sentAt, now())
    })

  /** Gives the rival that has deposed us, if there is one. */
  const readAndAct: Effect.Effect<string | undefined, ClientError> = Effect.gen(function* () {
    const lease = yield* read
    const move = machine.read(lease, now(), yield* Clock.currentTimeMillis)
    if (move._tag === "StepDown") return move.holder
    if (move._tag !== "Wait") yield* send(move)
    else if (move.newHolder !== undefined) announce("observed", move.newHolder)
    return undefined
  })

  const round = (attempt: typeof readAndAct): Effect.Effect<string | undefined> =>
    Effect.matchEffect(attempt, {
      onSuccess: (rival) => Effect.as(trouble.succeeded(), rival),
      onFailure: (error) => Effect.as(trouble.failed(error), undefined),
    })

  const campaign = Effect.gen(function* () {
    yield* round(readAndAct)
    while (machine.renewedAt === undefined) {
      yield* sleep(retryPeriod * (1 + JITTER * (yield* Random.next)))
      yield* round(readAndAct)
    }
  })

  const renewOnce = Clock.currentTimeMillis.pipe(
    Effect.flatMap((wall) => send(machine.claim(wall))),
    Effect.matchEffect({ onSuccess: () => Effect.succeed(undefined), onFailure: () => readAndAct }),
  )

  const renew: Effect.Effect<Loss> = Effect.gen(function* () {
    let startedAt = machine.renewedAt ?? now()
    while (true) {
      yield* sleep(Math.max(0, startedAt + retryPeriod - now()))
      startedAt = now()
      if (machine.remaining(startedAt) === 0) return { cause: trouble.current }
      const holder = yield* round(renewOnce)
      if (holder !== undefined) return { holder }
    }
  })

  const deadline: Effect.Effect<Loss> = Effect.gen(function* () {
    while (machine.remaining(now()) > 0) yield* sleep(Math.ceil(machine.remaining(now())))
    return { cause: trouble.current }
  })

  const releaseOnce = Effect.gen(function* () {
    const freed = machine.release(yield* read, yield* Clock.currentTimeMillis)
    if (freed !== undefined) yield* requests.write({ _tag: "Update", lease: freed })
    return freed !== undefined
  })

  const leaveToExpire = (reason: string): Effect.Effect<boolean> =>
    Effect.as(Effect.logWarning(`Lease ${key} could not be released, and is left to expire. ${reason}`), false)

  const release = Effect.suspend(() => {
    if (!mayHold) return Effect.succeed(false)
    // A renewal that was interrupted can still land between the read and the write.
    const attempts = retryOnConflict(releaseOnce, {
      attempts: RELEASE_ATTEMPTS,
      isConflict: (error) => error._tag === "Conflict",
    })
    return Effect.matchEffect(runShutdownStep(attempts, requestTimeout), {
      onSuccess: Option.match({
        onSome: Effect.succeed,
        onNone: () => leaveToExpire("The server did not answer in time"),
      }),
      onFailure: (error) => leaveToExpire(error.message),
    })
  })

  return { machine, send, campaign, renew, deadline, release }
}
