import * as Effect from "effect/Effect"
import { getText } from "../../edition/effect3/keyValueStore.js"
import { digest } from "../../internal/fingerprint.js"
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
 *
 * A process writes a mark of its own, so that one that overlaps it notices, and saves a checkpoint that names none.
 * Passes that keep overlapping would so start the full reconcile again for ever. But passes whose caches hold the same
 * versions, their *view*, have seen nothing that the other has not. They write one *joint* mark, made from the view.
 * A checkpoint that names it stays true while they run its waiting keys, since a crash leaves those keys waiting.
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
  /** The digest of a pass's caches, until it learns of anything that another pass may not know. */
  #view: string | undefined
  /** The joint mark that follows from the first read. Any other may have taken the place of one that went unnoticed. */
  #expected: string | undefined
  /** The last mark that this controller wrote. */
  #written: "own" | "joint" | undefined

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

  /** Writes joint marks from now on, until `onDiverged`. */
  join(view: string): void {
    this.#view = view
    this.#expected = this.#jointAfter(this.#first?.value)
  }

  /** The caches have changed, or a key has been triggered. */
  onDiverged(): void {
    this.#view = undefined
    this.#mustReplace ||= this.#written === "joint"
  }

  /** Replaces a joint mark that no longer holds. Running handlers can see a change, so this does not wait for the next. */
  readonly leave: Effect.Effect<void, unknown> = Effect.suspend(() =>
    this.#written === "joint" && this.#view === undefined ? this.beforeHandler() : Effect.void,
  )

  /** Replaces the mark, unless that has been done or tried since the last save. One caller gets a failure. */
  beforeHandler(): Effect.Effect<void, unknown> {
    if (!this.#mustReplace) return Effect.void
    const replace = Effect.flatMap(this.#read(), (stored) => this.#replace(stored))
    return this.#lock.withPermits(1)(Effect.suspend(() => (this.#mustReplace ? replace : Effect.void)))
  }

  /** Gives the mark for a checkpoint that is about to be taken, or `null` if it may name none. */
  beforeSave(): Effect.Effect<string | null> {
    const name = this.#lock.withPermits(1)(
      Effect.gen(this, function* () {
        const stored = yield* this.#read()
        // This also keeps a start from trusting what a process that overlaps this one has saved.
        if (stored === undefined || stored !== this.#current) yield* Effect.exit(this.#replace(stored))
        this.#mustReplace = !this.hasFailed
        return this.#isShared ? null : (this.#current ?? null)
      }),
    )
    return Effect.zipRight(Effect.exit(this.leave), name)
  }

  /** The same for all passes of this view that find `stored`. It is new unless `stored` is already theirs. */
  #jointAfter(stored: string | undefined): string | undefined {
    if (this.#view === undefined || stored === undefined) return undefined
    return stored.endsWith(`.${this.#view}`) ? stored : `${digest(stored)}.${this.#view}`
  }

  /** Gives `undefined` if there is no mark, or if it cannot be read. */
  #read(): Effect.Effect<string | undefined> {
    return Effect.matchCause(inTime(Effect.suspend(() => getText(this.#store, this.#key))), {
      onFailure: () => undefined,
      onSuccess: (value) => {
        this.#first ??= { value }
        const isNews = value === this.#expected ? this.#written === "own" : value !== this.#first.value
        if (value !== undefined && isNews && !value.startsWith(this.#id)) this.#isShared = true
        return value
      },
    })
  }

  #replace(stored: string | undefined): Effect.Effect<void, unknown> {
    return Effect.suspend(() => {
      const joint = this.#jointAfter(stored)
      const next = joint ?? `${this.#id}.${++this.#count}`
      this.#current = undefined
      return Effect.matchCauseEffect(inTime(this.#store.set(this.#key, next)), {
        onSuccess: () => {
          if (joint !== undefined && this.#view === undefined) return this.#replace(joint)
          this.#current = next
          this.#written = joint === undefined ? "own" : "joint"
          this.hasFailed = this.#mustReplace = this.#isUnmarked = false
          return Effect.void
        },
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
