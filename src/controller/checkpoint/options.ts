import type { KeyValueStore } from "@effect/platform/KeyValueStore"
import * as Effect from "effect/Effect"
import { currentStore } from "../../edition/effect3/keyValueStore.js"
import { InvalidInput } from "../../model/KubeError.js"

/** Options for `Controller.checkpoint`. */
export interface CheckpointOptions {
  /**
   * Stands for what the handlers, filters and mappers do. A checkpoint of another revision is ignored and every object
   * is reconciled, so change it whenever they change. A release's version or a commit's hash will do.
   */
  readonly revision: string
  /** Its key in the store, and the prefix of its parts' keys. Defaults to `effect-kube.checkpoint.<controller's name>`. */
  readonly key?: string | undefined
  /** The longest value that the store takes, at least 1,000. A longer checkpoint is split. Defaults to 60,000. */
  readonly maxValueBytes?: number | undefined
}

/** Where a controller keeps its checkpoint. Make one with `Controller.checkpoint`. */
export interface Checkpoint {
  readonly _tag: "Checkpoint"
  /** @internal */
  readonly store: KeyValueStore
  /** @internal */
  readonly revision: string
  /** @internal */
  readonly key: string | undefined
  /** @internal */
  readonly maxValueBytes: number
}

const SMALLEST_VALUE = 1000

/**
 * The `checkpoint` option of `Controller.run` and `Controller.once`. The controller remembers in the `KeyValueStore`
 * which versions it has seen and which keys are waiting, and its next start reconciles only what has changed since.
 * No object's content is stored. A checkpoint that cannot be used costs one full pass and a log line.
 */
export const checkpoint = (options: CheckpointOptions): Effect.Effect<Checkpoint, InvalidInput, KeyValueStore> =>
  Effect.gen(function* () {
    const { revision, key, maxValueBytes = 60_000 } = { ...options }
    const refuse = (field: string, detail: string) => new InvalidInput({ field: `checkpoint.${field}`, detail })
    if (typeof revision !== "string" || revision === "") return yield* refuse("revision", 'expected a text such as "1"')
    if (key !== undefined && (typeof key !== "string" || key === ""))
      return yield* refuse("key", "expected a text that is not empty")
    if (!Number.isSafeInteger(maxValueBytes) || maxValueBytes < SMALLEST_VALUE)
      return yield* refuse("maxValueBytes", `expected a whole number from ${SMALLEST_VALUE}, not ${maxValueBytes}`)
    const store = yield* currentStore()
    return { _tag: "Checkpoint", store, revision, key, maxValueBytes }
  })
