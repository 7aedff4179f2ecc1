// A write that its sender has given up on, or that another replica has sent, can make a remote child after its owner's
// cleanup has listed them. No finalizer is left to delete it, so the controller that ran the cleanup does.
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import { addScopedListener } from "../../informer/listener.js"
import { sleep } from "../../internal/time.js"
import { OWNER_LABEL } from "../../model/childLabels.js"
import type { ClientError } from "../../model/KubeError.js"
import { keyOf, type Live } from "../../model/object.js"
import type { Handling } from "../run.js"

/** How many owners are remembered, the latest first. */
const MOST_REMEMBERED = 10_000
const FIRST_RETRY = 1000
const LONGEST_RETRY = 600_000
/** The API server gives up on a request after this long. */
const LONGEST_REQUEST = 60_000

/** A backup brings back an object's field managers with their old times. Its owner is likely to follow, and take it. */
export const isRestored = (controller: string, { metadata }: Live): boolean =>
  metadata.managedFields?.every(
    ({ manager, time }) =>
      manager !== controller || Date.parse(metadata.creationTimestamp ?? "") - Date.parse(time ?? "") > LONGEST_REQUEST,
  ) ?? false

interface Ended {
  readonly key: string
  /** Deletes or releases the owner's remote children that the server has. */
  readonly endChildren: Effect.Effect<unknown, ClientError>
}

/** The owners that this controller has cleaned up, by uid, and the remote children that they get all the same. */
export class Latecomers {
  readonly #controller: Handling
  readonly #ended = new Map<string, Ended>()
  readonly #due = new Set<string>()
  readonly #wake = Effect.unsafeMakeLatch()

  constructor(controller: Handling) {
    this.#controller = controller
  }

  /** From now on, any remote child of this owner is late. */
  expect(owner: Live, endChildren: Ended["endChildren"]): void {
    this.#ended.set(owner.metadata.uid, { key: keyOf(owner), endChildren })
    const [oldest = ""] = this.#ended.keys()
    if (this.#ended.size > MOST_REMEMBERED) this.#ended.delete(oldest)
    this.#check(owner.metadata.uid)
  }

  /** Ends late children for as long as the scope lasts. */
  start(): Effect.Effect<void, never, Scope.Scope> {
    return Effect.gen(this, function* () {
      const { primary, children } = this.#controller
      yield* addScopedListener(primary, {
        onChange: (change) => {
          if (change._tag === "Deleted") this.#check(change.object.metadata.uid)
          else if (change._tag === "Updated") this.#check(change.old.metadata.uid)
        },
      })
      for (const { source } of children)
        yield* addScopedListener(source, {
          onChange: ({ _tag, object }) =>
            _tag !== "Deleted" && this.#check(object.metadata.labels?.[OWNER_LABEL] ?? ""),
        })
      yield* Effect.forkScoped(Effect.interruptible(this.#work()))
    })
  }

  /** While the owner is there its cleanup may run again, and use a remote child. */
  #check(uid: string): void {
    const ended = this.#ended.get(uid)
    if (ended === undefined || this.#controller.primary.get(ended.key)?.metadata.uid === uid) return
    this.#due.add(uid)
    this.#wake.unsafeOpen()
  }

  #work(): Effect.Effect<never> {
    return Effect.gen(this, function* () {
      for (let delay = FIRST_RETRY; ; ) {
        yield* this.#wake.await
        this.#wake.unsafeClose()
        let failure: ClientError | undefined
        for (const uid of [...this.#due]) {
          this.#due.delete(uid)
          yield* Effect.catchAll(this.#end(uid), (error) =>
            Effect.sync(() => {
              failure = error
              this.#check(uid)
            }),
          )
        }
        if (failure !== undefined) {
          yield* Effect.logWarning(`A remote child has outlived its owner, and will be tried again: ${failure.message}`)
          yield* sleep(delay)
        }
        delay = failure === undefined ? FIRST_RETRY : Math.min(2 * delay, LONGEST_RETRY)
      }
    })
  }

  /** Asks the server only if a cache shows a remote child that the cleanup has not dealt with. */
  #end(uid: string): Effect.Effect<unknown, ClientError> {
    const shown = Effect.forEach(this.#controller.children, (cache) => cache.hasRemoteChild(uid))
    return Effect.flatMap(shown, (each) => (each.includes(true) && this.#ended.get(uid)?.endChildren) || Effect.void)
  }
}
