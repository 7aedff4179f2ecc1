import * as Cause from "effect/Cause"
import * as Data from "effect/Data"
import * as Effect from "effect/Effect"
import * as Predicate from "effect/Predicate"
import type { JsonRecord } from "../internal/json.js"
import type { Id } from "../model/Resource.js"

/** A hook's refusal of a request. It stands under any `failurePolicy`. */
export class Denied extends Data.TaggedError("WebhookDenied")<{
  /** Shown to whoever made the request. */
  readonly message: string
  /** The path of the field at fault, such as `spec.ports[0].name`. */
  readonly field?: string | undefined
}> {}

/**
 * Refuses the request. With a `field` the client gets a 422 that names it, as from the server's own validation, and
 * otherwise a 403. To refuse several fields at once, collect the denials with `Effect.validateAll`.
 */
export const deny = (
  message: string,
  options?: { readonly field?: string | undefined },
): Effect.Effect<never, Denied> => Effect.suspend(() => new Denied({ message, field: options?.field }))

/** What a verdict needs of a denial. */
export type Denial = Pick<Denied, "message" | "field">

const isDenied = (error: unknown): error is Denied => Predicate.isTagged(error, "WebhookDenied")

/** The denials in a hook's failure, also in a list or made a defect by `orDie`, and whether anything else went wrong. */
export const denialsIn = (
  cause: Cause.Cause<unknown>,
): { readonly denials: ReadonlyArray<Denial>; readonly failedOtherwise: boolean } => {
  const errors = [...Cause.failures(cause), ...Cause.defects(cause)].flat()
  const denials = errors.filter(isDenied)
  return { denials, failedOtherwise: denials.length < errors.length }
}

const PATH_AND_MESSAGE = /^(\w+(?:\.[\w$-]+|\[\d+\]|\["(?:[^"\\]|\\.)*"\])*): (.*)$/s

/** A codec's failure begins with the path, as in `spec.replicas: Expected an integer`. */
export const denialOfDecoding = (failure: string): Denial => {
  const [, field, message = failure] = PATH_AND_MESSAGE.exec(failure) ?? []
  return { field, message }
}

/** For the delete of an object that a hook cannot be given, because it fails the Schema. */
export const denialOfDeleting = (failure: string): Denial => ({
  message:
    `the object fails its Schema, so the hook cannot judge its deletion (${failure}). ` +
    "Correct that field and delete again, or give the hook a handleUndecodable",
})

/** The `Status` that the API server passes on to its client. */
export const statusOf = ({ group, kind }: Id, name: string, denials: ReadonlyArray<Denial>): JsonRecord => {
  const text = denials.map(({ field, message }) => (field ? `${field}: ${message}` : message)).join("; ")
  if (!denials.some(({ field }) => field)) return { status: "Failure", code: 403, reason: "Forbidden", message: text }
  return {
    status: "Failure",
    code: 422,
    reason: "Invalid",
    message: `${group === "" ? kind : `${kind}.${group}`} ${JSON.stringify(name)} is invalid: ${text}`,
    details: {
      name,
      group,
      kind,
      causes: denials.map(({ field, message }) => ({ reason: "FieldValueInvalid", message, field })),
    },
  }
}
