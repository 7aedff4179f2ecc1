import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import * as Encoding from "effect/Encoding"
import type { JsonRecord } from "../../internal/json.js"
import type { UserInfo } from "../../kinds/types/AuthenticationV1.js"
import type { AdmissionHook } from "../../webhook/hook.js"
import { parseExactly, stringifyExactly } from "../server/integers.js"
import type { Subject } from "../server/reviews.js"

/** What an `AdmissionReview` asks. */
export interface Question extends Subject {
  readonly uid: string
  readonly userInfo: UserInfo
  readonly dryRun: boolean
}

/** Sends a hook a review as JSON, and gives its `response` with the patch parsed. */
export const ask = <R>(hook: AdmissionHook<R>, question: Question): Effect.Effect<JsonRecord, unknown, R> =>
  Effect.suspend(() => {
    const { name, namespace } = (question.object ?? question.oldObject)?.metadata ?? {}
    const text = stringifyExactly({ request: { ...question, name, namespace } })
    return hook.answer({ uid: question.uid, request: JSON.parse(text).request, text })
  }).pipe(
    Effect.map(({ patch, ...response }) =>
      typeof patch === "string"
        ? { ...response, patch: parseExactly(Either.getOrThrow(Encoding.decodeBase64String(patch))) }
        : response,
    ),
  )
