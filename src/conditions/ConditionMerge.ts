import * as Clock from "effect/Clock"
import * as Context from "effect/Context"
import * as Data from "effect/Data"
import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import * as Layer from "effect/Layer"
import { Client, type ClientService } from "../client/Client.js"
import { at, type JsonRecord } from "../internal/json.js"
import { type ClientError, DecodeError, InvalidInput } from "../model/KubeError.js"
import { type KubeObject, keyOf, type Live } from "../model/object.js"
import type { Id, Resource } from "../model/Resource.js"
import { resourceName } from "../model/resources.js"
import { type AnyCondition, check } from "./condition.js"
import { type ConditionConflict, diff, type MergeOptions, merge, type Patch } from "./merge.js"
import { conditionsIn, mainPatch, statusPatch } from "./parts.js"
import { rewrite } from "./rewrite.js"

/** Options for a write of conditions. */
export interface WriteOptions extends MergeOptions {
  /** How often to try in all while other writers keep coming first. Defaults to 5. */
  readonly attempts?: number | undefined
}

/** One part of a save that failed. */
export interface SaveFailure {
  /** `"object"` is the metadata, the spec and whatever else lies outside the status. */
  readonly part: "conditions" | "object" | "status"
  readonly error: ConditionConflict | ClientError
}

/** Some parts of a save failed. The others were written. */
export class SaveError extends Data.TaggedError("SaveError")<{
  readonly resource: string
  readonly key: string
  readonly failures: ReadonlyArray<SaveFailure>
}> {
  override get message(): string {
    const failures = this.failures.map(({ part, error }) => `${part}: ${error.message}`).join("; ")
    return `Cannot save all of ${this.resource} ${JSON.stringify(this.key)}. ${failures}`
  }
}

/** Writes conditions without losing anybody else's. */
export interface ConditionMergeService {
  /**
   * Reads the object from the server, merges the patch into its conditions, and writes them if that changed anything.
   * Gives the conditions that the server then holds.
   *
   * Fails with `Conflict` once the attempts have run out, and with `NotFound` if the object is gone, even if another
   * has taken its name.
   */
  readonly write: (
    resource: Id,
    object: Live,
    patch: Patch,
    options?: WriteOptions,
  ) => Effect.Effect<ReadonlyArray<AnyCondition>, ConditionConflict | ClientError>
  /**
   * Writes whatever differs between an object as it was read and a changed copy: the conditions, then the metadata and
   * spec, then the rest of the status. A part that fails does not stop the others.
   */
  readonly save: <A extends KubeObject, I extends KubeObject>(
    resource: Resource<A, I>,
    before: Live<NoInfer<A>>,
    after: NoInfer<A>,
    options?: WriteOptions,
  ) => Effect.Effect<void, SaveError | InvalidInput>
}

/** Whether an object with these finalizers may vanish at any moment. */
const isReleased = ({ metadata }: Live, finalizers: unknown): boolean =>
  Boolean(metadata.deletionTimestamp) && !(Array.isArray(finalizers) && finalizers.length > 0)

const make = (client: ClientService): ConditionMergeService => {
  const write: ConditionMergeService["write"] = (resource, object, patch, options) =>
    Effect.gen(function* () {
      for (const operation of patch) if (operation._tag !== "Remove") yield* check(operation.after, options?.variant)
      const read = (json: Live): Either.Either<ReadonlyArray<AnyCondition>, DecodeError> =>
        Either.mapLeft(
          conditionsIn(json),
          (detail) => new DecodeError({ resource: resourceName(resource), key: keyOf(object), detail }),
        )
      const decide = (latest: Live) =>
        Effect.gen(function* () {
          const found = yield* read(latest)
          const conditions = yield* merge(patch, found, { ...options, now: yield* Clock.currentTimeMillis })
          // Order alone is not worth a write: a writer with another order would put it back, without end.
          return diff(found, conditions).length === 0 ? undefined : { status: { conditions } }
        })
      const target = { resource, object, subresource: "status", attempts: options?.attempts } as const
      return yield* read(yield* rewrite(client, target, decide))
    })

  const save: ConditionMergeService["save"] = (resource, before, after, options) =>
    Effect.gen(function* () {
      const refuse = (detail: string): InvalidInput => new InvalidInput({ field: resource.kind, detail })
      const { name, namespace, uid } = before.metadata
      const copy = { name, namespace, uid, ...after.metadata }
      if (copy.name !== name || copy.namespace !== namespace || copy.uid !== uid) {
        return yield* refuse(`the changed copy of ${keyOf(before)} has another name, namespace or uid`)
      }
      const old = yield* Either.mapLeft(resource.codec.encode(before), refuse)
      const wanted = yield* Either.mapLeft(resource.codec.encode(after), refuse)
      const conditions = yield* Either.mapLeft(Either.zipWith(conditionsIn(old), conditionsIn(wanted), diff), refuse)
      const main = mainPatch(old, wanted)
      const status = statusPatch(old, wanted)

      const target = { resource, object: before, attempts: options?.attempts }
      const failures: Array<SaveFailure> = []
      const attempt = <A>(part: SaveFailure["part"], effect: Effect.Effect<A, SaveFailure["error"]>) =>
        Effect.catchAll(effect, (error) => Effect.sync(() => void failures.push({ part, error })))

      if (conditions.length > 0) yield* attempt("conditions", write(resource, before, conditions, options))
      let released = isReleased(before, after.metadata?.finalizers)
      if (main !== undefined) {
        // The answer to the removal of the last finalizer can still list it, so the patch says whether any is left.
        const decide = (latest: Live): Effect.Effect<JsonRecord> =>
          Effect.sync(() => {
            const patch = main(latest)
            released = isReleased(latest, at(patch, "metadata", "finalizers") ?? latest.metadata.finalizers)
            return patch
          })
        yield* attempt("object", rewrite(client, target, decide))
      }
      if (status !== undefined) {
        const written = rewrite(client, { ...target, subresource: "status" }, () => Effect.succeed(status))
        yield* attempt("status", released ? Effect.catchTag(written, "NotFound", () => Effect.void) : written)
      }
      if (failures.length > 0) {
        return yield* new SaveError({ resource: resourceName(resource), key: keyOf(before), failures })
      }
    })

  return { write, save }
}

/** The three-way merge of conditions, against the server. `Conditions.set` goes through it. */
export class ConditionMerge extends Context.Tag("effect-kube/ConditionMerge")<ConditionMerge, ConditionMergeService>() {
  /** The service alone. `Kube.layer` includes it. */
  static readonly layer: Layer.Layer<ConditionMerge, never, Client> = Layer.effect(
    ConditionMerge,
    Effect.map(Client, make),
  )
}
