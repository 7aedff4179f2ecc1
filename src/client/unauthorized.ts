import * as Effect from "effect/Effect"
import * as Redacted from "effect/Redacted"
import type { CredentialsError } from "../model/KubeError.js"
import type { ConnectionService } from "./Connection.js"

type Token = Redacted.Redacted | undefined

/** The credentials that a request went out with. */
export interface Presented {
  /** Absent with a client certificate alone. */
  readonly token: Token
  /** How often credentials had been discarded by then. */
  readonly discards: number
}

const isSame = (one: Token, other: Token): boolean => (one && Redacted.value(one)) === (other && Redacted.value(other))

/**
 * Decides which 401s run `onUnauthorized`. When a token expires, every request in flight gets one, and the late ones
 * say nothing about the token that has replaced it.
 */
export class Reauthenticator {
  readonly #connection: ConnectionService
  readonly #lock = Effect.unsafeMakeSemaphore(1)
  #discards = 0
  #lastDiscarded: Token

  constructor(connection: ConnectionService) {
    this.#connection = connection
  }

  /** The credentials for a request that is about to be sent. */
  readonly current: Effect.Effect<Presented, CredentialsError> = Effect.suspend(() => {
    const discards = this.#discards
    return Effect.map(this.#connection.token, (token) => ({ token, discards }))
  })

  /** Whether the token has changed by itself since it was presented, as it does when it expires. */
  isReplaced(refused: Presented): Effect.Effect<boolean, CredentialsError> {
    return Effect.suspend(() =>
      this.#isDiscarded(refused)
        ? Effect.succeed(false)
        : Effect.map(this.#connection.token, (token) => !isSame(token, refused.token)),
    )
  }

  /** Runs `onUnauthorized`, once for all the requests that presented these credentials. */
  discard(refused: Presented): Effect.Effect<void> {
    const once = Effect.suspend(() =>
      this.#isDiscarded(refused)
        ? Effect.void
        : Effect.map(this.#connection.onUnauthorized ?? Effect.void, () => {
            this.#discards++
            this.#lastDiscarded = refused.token
          }),
    )
    return this.#lock.withPermits(1)(once)
  }

  #isDiscarded({ token, discards }: Presented): boolean {
    return discards < this.#discards && isSame(token, this.#lastDiscarded)
  }
}
