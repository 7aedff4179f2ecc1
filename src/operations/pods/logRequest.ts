import * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import { silence } from "../../client/body.js"
import { operationOf } from "../../client/paths.js"
import type { Reader } from "../../client/read.js"
import { longRequest } from "../../client/socket/longRequest.js"
import { takeOf } from "../../edition/effect3/streams.js"
import { failAfter } from "../../internal/race.js"
import type { ApiRequest } from "../../model/api.js"
import type { ClientError } from "../../model/KubeError.js"
import { LogLines, lineTooLong } from "./logLines.js"

export interface LogConsumer {
  readonly maxLineBytes: number
  /** How many bytes of a line do not count against that. */
  readonly allowance?: number | undefined
  readonly retry?: boolean | undefined
  readonly onAccepted?: (() => void) | undefined
  readonly onLines: (lines: ReadonlyArray<string>) => Effect.Effect<void, ClientError>
}

/** Makes one request for a log. Gives the last line if that had no newline, since it may be only half of one. */
export const readLog = (
  client: Reader,
  request: ApiRequest,
  { maxLineBytes, allowance = 0, retry, onAccepted, onLines }: LogConsumer,
): Effect.Effect<ReadonlyArray<string>, ClientError> =>
  Effect.scoped(
    Effect.gen(function* () {
      const operation = operationOf(request)
      const follows = request.query?.follow !== undefined
      const { body } = yield* follows ? longRequest(client, request, { retry }) : client.request(request, { retry })
      onAccepted?.()
      const take = yield* takeOf(body)
      const duration = Duration.toMillis(client.connection.silenceTimeout)
      const next = follows ? take : failAfter({ duration, onTimeout: () => silence(operation, duration) })(take)
      const lines = new LogLines(maxLineBytes + allowance)
      for (let parts = yield* next; parts !== undefined; parts = yield* next) {
        yield* onLines(parts.flatMap((part) => lines.push(part)))
        if (lines.tooLong) return yield* lineTooLong(operation, maxLineBytes)
      }
      return lines.end()
    }),
  )
