import * as Effect from "effect/Effect"
import { getText } from "../../edition/effect3/keyValueStore.js"
import { failAfter } from "../../internal/race.js"
import type { State } from "./state.js"
import type { Location } from "./storage.js"

/** Handlers wait for the mark, so the store gets less time for it than for a checkpoint. */
const MARK_TIMEOUT = 5000

const inTime = /* @__PURE__ */ failAfter({
  duration: MARK_TIMEOUT,
  onTimeout: () => new Error("the store did not answer in time"),
})

/**
 * Says whether a handler has started since a checkpoint was taken. If one has, it may have acted on an object that came
 * and went since, and that neither the checkpoint nor the next list shows.
 *
 * The mark is a small value beside the checkpoint. A checkpoint names the mark that the store had when it was taken, and
 * the mark is replaced before the next handler starts. So work may be skipped only while the two are equal.
 */
export class Mark {
  /** The last try to replace it failed. */
  hasFailed = false
  readonly #store: Location["store"]
  readonly #key: string
  readonly #checkpointKey: string
  /** The stored checkpoint is of 0.1.0, which wrote no marks, and is trusted for as long as the store has none. */
  #isUnmarked = false
  /** Begins every mark that this controller writes. */
  readonly #id: string
  readonly #lock = Effect.unsafeMakeSemaphore(1)
  #count = 0
  /** What the first read gave. */
  #first: { readonly value: string | undefined } | undefined
  /** The mark in the store, if no handler whose work this controller's caches could miss has run under it. */
  #current: string | undefined
  /** A stored checkpoint may name the mark that is in the store. */
  #mustReplace = true
  /** Another process has written a mark since this one started, and its handlers may have seen what this one has not. */
  #isShared = false

  constructor({ store, key }: Location, id: string) {
    this.#store = store
    this.#key = `${key}.mark`
    this.#checkpointKey = key
    this.#id = id
  }

  /** Reads the store, and says whether it still has the mark that a checkpoint names. */
  isStill(named: State["mark"]): Effect.Effect<boolean> {
    return Effect.map(this.#read(), (stored) => {
      this.#isUnmarked = named === undefined && stored === undefined && this.#first !== undefined
      this.#current = stored === named ? stored : undefined
      return this.#current !== undefined || this.#isUnmarked
    })
  }

  /** Replaces the mark, unless that has been done or tried since the last save. One caller gets a failure. */
  beforeHandler(): Effect.Effect<void, unknown> {
    if (!this.#mustReplace) return Effect.void
    const replace = Effect.zipRight(this.#read(), this.#replace())
    return this.#lock.withPermits(1)(Effect.suspend(() => (this.#mustReplace ? replace : Effect.void)))
  }

  /** Gives the mark for a checkpoint that is about to be taken, or `null` if it may name none. */
  beforeSave(): Effect.Effect<string | null> {
    return this.#lock.withPermits(1)(
      Effect.gen(this, function* () {
        const stored = yield* this.#read()
        // This also keeps a start from trusting what a process that overlaps this one has saved.
        if (stored === undefined || stored !== this.#current) yield* Effect.exit(this.#replace())
        this.#mustReplace = !this.hasFailed
        return this.#isShared ? null : (this.#current ?? null)
      }),
    )
  }

  /** Gives `undefined` if there is no mark, or if it cannot be read. */
  #read(): Effect.Effect<string | undefined> {
    return Effect.matchCause(inTime(Effect.suspend(() => getText(this.#store, this.#key))), {
      onFailure: () => undefined,
      onSuccess: (value) => {
        this.#first ??= { value }
        if (value !== undefined && value !== this.#first.value && !value.startsWith(this.#id)) this.#isShared = true
        return value
      },
    })
  }

  #replace(): Effect.Effect<void, unknown> {
    return Effect.suspend(() => {
      const next = `${this.#id}.${++this.#count}`
      this.#current = undefined
      return Effect.matchCauseEffect(inTime(this.#store.set(this.#key, next)), {
        onSuccess: () =>
          Effect.sync(() => {
            this.#current = next
            this.hasFailed = this.#mustReplace = this.#isUnmarked = false
          }),
        // A store that is full can still remove the mark, or a checkpoint that needs none, which serves as well.
        onFailure: (cause) =>
          Effect.flatMap(
            Effect.exit(inTime(this.#store.remove(this.#isUnmarked ? this.#checkpointKey : this.#key))),
            () => {
              this.hasFailed = true
              this.#mustReplace = false
              return Effect.failCause(cause)
            },
          ),
      })
    })
  }
}
