import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import * as Option from "effect/Option"
import * as Random from "effect/Random"
import type { ClientService } from "../client/Client.js"
import { operationOf } from "../client/paths.js"
import { retryOnConflict } from "../client/retry.js"
import { currentWriter } from "../client/writes.js"
import { runShutdownStep } from "../controller/stopping.js"
import { sleep } from "../internal/time.js"
import * as Kinds from "../kinds/Kinds.js"
import type { Lease } from "../kinds/types/CoordinationV1.js"
import { type ClientError, TransportError } from "../model/KubeError.js"
import { keyOf } from "../model/object.js"
import { type Claim, LeaseMachine } from "./machine.js"
import { JITTER, type Settings } from "./settings.js"

export type Announce = (state: "acquired" | "lost" | "released" | "observed", holder: string) => void

/** Why a term ended against our will: a rival holds the Lease, or else renewing failed. */
export interface Loss {
  readonly holder?: string | undefined
  readonly cause?: ClientError | undefined
}

/** The requests and timers of one election. */
export interface Elector {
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
  const { name, namespace, retryPeriod, requestTimeout } = settings
  const key = keyOf(settings)
  const machine = new LeaseMachine(settings)
  /** A claim whose answer never came may have been stored all the same. */
  let mayHold = false
  /** The failure that was last logged, until a round goes well. */
  let trouble: ClientError | undefined

  const request = (verb: "get" | "create" | "update", send: Effect.Effect<Lease, ClientError>) =>
    send.pipe(
      Effect.interruptible,
      Effect.timeoutFail({
        duration: requestTimeout,
        onTimeout: () =>
          new TransportError({
            operation: operationOf({ verb, resource: Kinds.Lease, name, namespace }),
            detail: `no answer within ${requestTimeout / 1000} s`,
          }),
      }),
      // An election inside a reconcile does not write on that controller's behalf.
      Effect.locally(currentWriter, undefined),
    )

  const read: Effect.Effect<Lease | undefined, ClientError> = request(
    "get",
    client.get(Kinds.Lease, { name, namespace }),
  ).pipe(Effect.catchTag("NotFound", () => Effect.succeed(undefined)))

  const send = ({ _tag, lease }: Claim): Effect.Effect<void, ClientError> =>
    Effect.gen(function* () {
      mayHold = true
      const sentAt = now()
      const stored = yield* _tag === "Create"
        ? request("create", client.create(Kinds.Lease, lease))
        : request("update", client.update(Kinds.Lease, lease))
      machine.claimed(stored, sentAt, now())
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

  const complain = (error: ClientError): Effect.Effect<void> => {
    if (error._tag === "Conflict" || error._tag === "AlreadyExists") return Effect.logDebug(error.message)
    const repeated = error._tag === trouble?._tag
    trouble = error
    if (repeated) return Effect.logDebug(error.message)
    const advice = error._tag === "Forbidden" ? " It needs get, create and update on leases.coordination.k8s.io." : ""
    return Effect.logWarning(`${error.message}. This process cannot hold Lease ${key} until that clears.${advice}`)
  }

  const recover: Effect.Effect<void> = Effect.suspend(() => {
    if (trouble === undefined) return Effect.void
    trouble = undefined
    return Effect.logInfo(`Lease ${key} can be reached again`)
  })

  const round = (attempt: typeof readAndAct): Effect.Effect<string | undefined> =>
    Effect.matchEffect(attempt, {
      onSuccess: (rival) => Effect.as(recover, rival),
      onFailure: (error) => Effect.as(complain(error), undefined),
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
      if (machine.remaining(startedAt) === 0) return { cause: trouble }
      const holder = yield* round(renewOnce)
      if (holder !== undefined) return { holder }
    }
  })

  const deadline: Effect.Effect<Loss> = Effect.gen(function* () {
    while (machine.remaining(now()) > 0) yield* sleep(Math.ceil(machine.remaining(now())))
    return { cause: trouble }
  })

  const releaseOnce = Effect.gen(function* () {
    const freed = machine.release(yield* read, yield* Clock.currentTimeMillis)
    if (freed !== undefined) yield* request("update", client.update(Kinds.Lease, freed))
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

  return { campaign, renew, deadline, release }
}
