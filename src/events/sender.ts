import * as Effect from "effect/Effect"
import * as Random from "effect/Random"
import type { ClientService } from "../client/service.js"
import { firstToEnd } from "../internal/race.js"
import { sleep } from "../internal/time.js"
import * as Kinds from "../kinds/Kinds.js"
import type { ClientError } from "../model/KubeError.js"
import type { Entry } from "./backlog.js"

const MAX_TRIES = 12

const unreachable = (error: ClientError): boolean =>
  error._tag === "TransportError" || error._tag === "CredentialsError"

/** Brings the server's Event up to date with the entry. It is safe to repeat when an answer was lost. */
const write = (client: ClientService, entry: Entry): Effect.Effect<void, ClientError> => {
  const { event, series } = entry
  const create = client.create(Kinds.Event, series === undefined ? event : { ...event, series })
  const patch =
    series === undefined ? Effect.void : client.patch(Kinds.Event, event, { type: "merge", body: { series } })
  const written: Effect.Effect<unknown, ClientError> = entry.created
    ? Effect.catchTag(patch, "NotFound", () => create)
    : Effect.catchTag(create, "AlreadyExists", () => patch)
  return Effect.map(written, () => {
    entry.created = true
  })
}

/** Writes an entry, trying again while the server cannot be reached. Once `closing` opens, one more try is left. */
export const send = (client: ClientService, entry: Entry, closing: Effect.Latch): Effect.Effect<void, ClientError> => {
  const attempt = (triesLeft: number): Effect.Effect<void, ClientError> =>
    Effect.catchIf(
      Effect.suspend(() => write(client, entry)),
      (error) => triesLeft > 1 && unreachable(error),
      () =>
        Random.nextRange(9_000, 11_000).pipe(
          Effect.flatMap(sleep),
          Effect.as(triesLeft - 1),
          firstToEnd(Effect.as(closing.await, 1)),
          Effect.flatMap(attempt),
        ),
    )
  return attempt(MAX_TRIES)
}
