import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import { addScopedListener } from "../informer/listener.js"
import { isRecord, sameJson } from "../internal/json.js"
import { splitKey } from "../model/object.js"
import type { Source } from "../model/source.js"
import { because, mergeWakes, type Wakes } from "./explain/wake.js"
import type { ReconcileRequest } from "./queue.js"

/** Whether one of an informer's `namespaces` has not been listed yet, so that nothing is known to be absent there. */
export const isUnsynced = (source: Source, namespace: string | undefined): boolean =>
  source.namespaces !== undefined && source.watches(namespace) && source.versionIn(namespace) === undefined

const canChange = ({ namespaces }: Source): boolean => namespaces !== undefined && !Array.isArray(namespaces)

const labelsOf = ({ namespaces }: Source): unknown => (isRecord(namespaces) ? namespaces.labels : undefined)

const haveSameNamespaces = (one: Source, other: Source): boolean =>
  one.namespaces === other.namespaces || (labelsOf(one) !== undefined && sameJson(labelsOf(one), labelsOf(other)))

type Held = Pick<ReconcileRequest, "priority" | "causes">

type Enqueue = (key: string, priority: number, causes: Wakes) => void

/**
 * Keeps the keys of a namespace from the workers until each of the controller's informers has synced there.
 * A reconcile would otherwise take a child that has not been listed for one that is missing.
 */
export class HeldKeys {
  /** By namespace and key. */
  readonly #held = new Map<string | undefined, Map<string, Held>>()
  readonly #primary: Source
  /** The informers that have `namespaces`. */
  readonly #sources: ReadonlyArray<Source>
  /** Those that are expected to gain and lose namespaces with the primary, though not at the same instant. */
  readonly #movingWithPrimary: ReadonlyArray<Source>
  readonly #enqueue: Enqueue

  constructor(primary: Source, owned: ReadonlyArray<Source>, all: ReadonlyArray<Source>, enqueue: Enqueue) {
    this.#primary = primary
    this.#sources = all.filter(({ namespaces }) => namespaces !== undefined)
    this.#movingWithPrimary = all.filter(
      (source) =>
        canChange(primary) && canChange(source) && (owned.includes(source) || haveSameNamespaces(source, primary)),
    )
    this.#enqueue = enqueue
  }

  /** Says whether a key has to wait. If so, it is enqueued again when its namespace is ready. */
  hold({ key, priority, causes }: ReconcileRequest): boolean {
    if (this.#sources.length === 0) return false
    const { namespace } = splitKey(key)
    if (!this.#mustWait(namespace)) return false
    const keys = this.#held.get(namespace) ?? new Map<string, Held>()
    const before = keys.get(key) ?? { priority, causes: [] }
    keys.set(key, { priority: Math.max(priority, before.priority), causes: mergeWakes(before.causes, causes) })
    this.#held.set(namespace, keys)
    return true
  }

  /** Why a key would have run, if it is held. */
  causesOf(key: string): Wakes | undefined {
    return this.#held.get(splitKey(key).namespace)?.get(key)?.causes
  }

  get keys(): Array<string> {
    return [...this.#held.values()].flatMap((keys) => [...keys.keys()])
  }

  /** Releases keys for as long as the scope lasts. */
  readonly listen: Effect.Effect<unknown, never, Scope.Scope> = Effect.suspend(() =>
    Effect.forEach(this.#sources, (source) =>
      addScopedListener(source, {
        onChange: () => {},
        onSnapshot: (_, namespace) => this.#release(namespace),
        onNamespaceLeft: (namespace) => this.#release(namespace),
      }),
    ),
  )

  #mustWait(namespace: string | undefined): boolean {
    return (
      this.#sources.some((source) => isUnsynced(source, namespace)) ||
      (this.#primary.watches(namespace) && this.#movingWithPrimary.some((source) => !source.watches(namespace)))
    )
  }

  #release(namespace: string | undefined): void {
    const keys = this.#held.get(namespace)
    if (keys === undefined || this.#mustWait(namespace)) return
    this.#held.delete(namespace)
    for (const [key, { priority, causes }] of keys)
      this.#enqueue(key, priority, mergeWakes(causes, because("namespace")))
  }
}
