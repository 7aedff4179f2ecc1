import { isAtOrPast } from "../controller/own/versionQueue.js"
import type { Change } from "../model/change.js"
import type { Source } from "../model/source.js"

/**
 * What one watch of an informer still lacks of a list from the server.
 * It needs no order of versions, and uses one where there is.
 */
export class CacheLag {
  readonly #source: Source
  readonly #namespace: string | undefined
  /** What the cache held at the start, by key, until the list names it. What is left at the end has been deleted. */
  readonly #unlisted = new Map<string, string>()
  /** The listed versions that the cache has yet to show, by key. */
  readonly #awaited = new Map<string, string>()
  /** The versions that the cache has shown since the start, by key. */
  readonly #shown = new Map<string, Set<string>>()
  #listVersion: string | undefined
  #isListed = false

  constructor(source: Source, namespace: string | undefined) {
    this.#source = source
    this.#namespace = namespace
  }

  /** Call this once it is given every change, and before the list is asked for. `keys` are those of its watch. */
  begin(keys: Iterable<string>): void {
    for (const key of keys) {
      const version = this.#source.versionOf(key)
      if (version !== undefined) this.#unlisted.set(key, version)
    }
  }

  onChange(change: Change): void {
    const { key } = change
    if (change._tag === "Deleted") this.#unlisted.delete(key)
    else this.#shown.set(key, (this.#shown.get(key) ?? new Set<string>()).add(change.object.metadata.resourceVersion))
  }

  /** Takes the key and version of each object on a page. */
  onPage(versions: Iterable<readonly [string, string]>, listVersion: string, isLast: boolean): void {
    for (const [key, version] of versions) {
      if (this.#unlisted.get(key) !== version) this.#awaited.set(key, version)
      this.#unlisted.delete(key)
    }
    this.#listVersion = listVersion
    this.#isListed = isLast
  }

  isCaughtUp(): boolean {
    const source = this.#source
    if (source.namespaces !== undefined && !source.watches(this.#namespace)) return true
    const reached = source.versionIn(this.#namespace)
    if (this.#listVersion && isAtOrPast(reached, this.#listVersion)) return true
    if (!this.#isListed || this.#unlisted.size > 0) return false
    const { undecodable } = source
    for (const [key, version] of this.#awaited) {
      const isShown =
        isAtOrPast(reached, version) ||
        this.#shown.get(key)?.has(version) ||
        undecodable.get(key)?.json.metadata.resourceVersion === version
      if (!isShown) return false
      this.#awaited.delete(key)
    }
    return true
  }
}
