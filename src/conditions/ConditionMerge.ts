import * as Context from "effect/Context"
import * as Data from "effect/Data"
import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import type * as Layer from "effect/Layer"
import { orAbsent } from "../client/absent.js"
import type { ClientService } from "../client/service.js"
import { layerPerCluster } from "../edition/effect3/runtime.js"
import { at, type JsonRecord } from "../internal/json.js"
import { type ClientError, InvalidInput } from "../model/KubeError.js"
import { type KubeObject, keyOf, type Live } from "../model/object.js"
import type { Id, Resource } from "../model/Resource.js"
import { resourceName } from "../model/resources.js"
import { Client } from "../writes/Client.js"
import { encodeChange } from "../writes/encoder.js"
import type { AnyCondition } from "./condition.js"
import { type ConditionConflict, diff, type Patch } from "./merge.js"
import { conditionsIn, mainPatch, statusPatch } from "./parts.js"
import { patchLatest } from "./patchLatest.js"
import { conditionsOf, type WriteOptions, writeStatus } from "./writeStatus.js"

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
   * Merges the patch into the object's latest conditions, and writes them if that changed anything. Where an informer
   * holds the object, the first attempt needs no read. Gives the conditions that the server then holds.
   *
   * Fails with `Conflict` once the attempts have run out, and with `NotFound` if the object is gone, even if another
   * has taken its name. Fails with `InvalidInput` if the resource has no status subresource, or its schema prunes the
   * conditions.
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
    Effect.flatMap(writeStatus(client, resource, object, patch, options), (stored) => conditionsOf(resource, stored))

  const save: ConditionMergeService["save"] = (resource, before, after, options) =>
    Effect.gen(function* () {
      const refuse = (detail: string): InvalidInput => new InvalidInput({ field: resource.kind, detail })
      const { name, namespace, uid } = before.metadata
      const copy = { name, namespace, uid, ...after.metadata }
      if (copy.name !== name || copy.namespace !== namespace || copy.uid !== uid) {
        return yield* refuse(`the changed copy of ${keyOf(before)} has another name, namespace or uid`)
      }
      const saveError = (failures: ReadonlyArray<SaveFailure>): SaveError =>
        new SaveError({ resource: resourceName(resource), key: keyOf(before), failures })
      const [old, wanted] = yield* Effect.mapError(encodeChange(client, resource, before, after), (error) =>
        error._tag === "InvalidInput" ? error : saveError([{ part: "object", error }]),
      )
      const conditions = diff(...(yield* Either.mapLeft(Either.all([conditionsIn(old), conditionsIn(wanted)]), refuse)))
      const main = mainPatch(old, wanted)
      const status = statusPatch(old, wanted)

      let previous: Live | undefined
      const target = () => ({ resource, object: before, attempts: options?.attempts, previous })
      const failures: Array<SaveFailure> = []
      const attempt = (part: SaveFailure["part"], effect: Effect.Effect<Live | undefined, SaveFailure["error"]>) =>
        Effect.match(effect, {
          onSuccess: (stored) => {
            previous = stored
          },
          onFailure: (error) => void failures.push({ part, error }),
        })

      if (conditions.length > 0)
        yield* attempt("conditions", writeStatus(client, resource, before, conditions, options))
      let released = isReleased(before, after.metadata?.finalizers)
      if (main !== undefined) {
        // The answer to the removal of the last finalizer can still list it, so the patch says whether any is left.
        const decide = (latest: Live): Effect.Effect<JsonRecord> =>
          Effect.sync(() => {
            const patch = main(latest)
            released = isReleased(latest, at(patch, "metadata", "finalizers") ?? latest.metadata.finalizers)
            return patch
          })
        yield* attempt("object", patchLatest(client, target(), decide))
      }
      if (status !== undefined) {
        const written = patchLatest(client, { ...target(), subresource: "status" }, () => Effect.succeed(status))
        yield* attempt("status", released ? orAbsent(written) : written)
      }
      if (failures.length > 0) return yield* saveError(failures)
    })

  return { write, save }
}

/** The three-way merge of conditions, against the server. `Conditions.set` goes through it. */
export class ConditionMerge extends Context.Tag("effect-kube/ConditionMerge")<ConditionMerge, ConditionMergeService>() {
  /** The service alone. `Kube.layer` includes it. */
  static readonly layer: Layer.Layer<ConditionMerge, never, Client> = layerPerCluster(
    ConditionMerge,
    Effect.map(Client, make),
  )
}
