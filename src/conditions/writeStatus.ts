import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import * as FiberRef from "effect/FiberRef"
import type { ClientService } from "../client/service.js"
import { type ClientError, DecodeError, InvalidInput } from "../model/KubeError.js"
import { keyOf, type Live } from "../model/object.js"
import type { Id } from "../model/Resource.js"
import { resourceName } from "../model/resources.js"
import { currentWriter } from "../writes/writer.js"
import { type AnyCondition, check, type Input } from "./condition.js"
import { type Fields, fieldsPatch, prunedField } from "./fields.js"
import { type ConditionConflict, diff, type MergeOptions, merge, type Patch } from "./merge.js"
import { conditionsIn, prunedFrom } from "./parts.js"
import { patchLatest } from "./patchLatest.js"
import { upsert } from "./upsert.js"

/** Options for a write of conditions. */
export interface WriteOptions extends MergeOptions {
  /** How often to try in all while other writers keep coming first. Defaults to 5. */
  readonly attempts?: number | undefined
}

/** The options of a caller that owns every type that it names. */
export type OwnOptions = Omit<WriteOptions, "owned" | "force">

/** The patch that sets conditions, as of the generation of `object`. */
export const patchToSet = (
  object: Live,
  conditions: Input | ReadonlyArray<Input>,
  options: OwnOptions | undefined,
): Effect.Effect<Patch, InvalidInput> =>
  Effect.flatMap(Clock.currentTimeMillis, (now) =>
    Either.map(upsert([], conditions, { ...options, now, generation: object.metadata.generation }), (wanted) =>
      diff([], wanted),
    ),
  )

const typesIn = (patch: Patch): Array<string> =>
  patch.map((operation) => (operation._tag === "Remove" ? operation.before : operation.after).type)

/** Runs a write as the owner of every type in its patch. An owned type cannot conflict. */
export const asOwner = <A>(
  patch: Patch,
  options: OwnOptions | undefined,
  write: (options: WriteOptions) => Effect.Effect<A, ConditionConflict | ClientError>,
): Effect.Effect<A, ClientError> => {
  const owned = typesIn(patch)
  return Effect.catchTag(write({ ...options, owned }), "ConditionConflict", Effect.die)
}

export const conditionsOf = (resource: Id, json: Live): Either.Either<ReadonlyArray<AnyCondition>, DecodeError> =>
  Either.mapLeft(
    conditionsIn(json),
    (detail) => new DecodeError({ resource: resourceName(resource), key: keyOf(json), detail }),
  )

/**
 * Merges a patch into an object's latest conditions, and writes them together with the fields that `fieldsFor` gives
 * for that state, if either has changed. Gives the object as the server then holds it.
 */
export const writeStatus = (
  client: ClientService,
  resource: Id,
  object: Live,
  patch: Patch,
  options: WriteOptions | undefined,
  fieldsFor: (latest: Live) => Fields = () => ({}),
): Effect.Effect<Live, ConditionConflict | ClientError> =>
  Effect.gen(function* () {
    for (const operation of patch) if (operation._tag !== "Remove") yield* check(operation.after, options?.variant)
    const subject = (yield* FiberRef.get(currentWriter))?.subject
    if (subject && subject.object.metadata.uid === object.metadata.uid)
      for (const type of typesIn(patch)) subject.conditionTypes.add(type)
    // A write of fields alone does not depend on what others keep under `conditions`.
    const conditionsAt = (json: Live) => (patch.length > 0 ? conditionsOf(resource, json) : Either.right([]))
    let sent: ReadonlyArray<AnyCondition> | undefined
    let fields: Fields = {}
    const decide = (latest: Live) =>
      Effect.gen(function* () {
        const found = yield* conditionsAt(latest)
        const conditions = yield* merge(patch, found, { ...options, now: yield* Clock.currentTimeMillis })
        // Order alone is not worth a write: a writer with another order would put it back, without end.
        sent = diff(found, conditions).length > 0 ? conditions : undefined
        fields = fieldsFor(latest)
        return fieldsPatch(resource, latest, fields, sent)
      })
    const target = { resource, object, subresource: "status", attempts: options?.attempts } as const
    const stored = yield* patchLatest(client, target, decide)
    const condition = prunedFrom(sent ?? [], yield* conditionsAt(stored), patch)
    const pruned = condition ?? prunedField(resource, fields, stored)
    if (pruned === undefined) return stored
    const detail = `the server did not store ${pruned} of ${keyOf(object)}; add it to the schema of ${resourceName(resource)}`
    return yield* new InvalidInput({ field: condition === undefined ? "status" : "conditions", detail })
  })
