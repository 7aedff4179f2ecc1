import type { Live } from "../../model/object.js"
import { dropOldest } from "./history.js"
import { pathsBetween, type Wake } from "./wake.js"

const MOST_AWAITED = 1000

/**
 * The watch of a kind in `reads` shows only that an object has a new version. What has changed is known once a run
 * fetches that, and is then filled into the causes that were given meanwhile.
 */
export class ReadPaths {
  /** The `paths` of those causes, by the object's key. */
  readonly #awaited = new Map<string, Array<string>>()

  awaiting(cause: Wake): Wake {
    const { key, type } = cause
    if (key === undefined || type !== "updated") return cause
    const paths = this.#awaited.get(key) ?? []
    this.#awaited.set(key, paths)
    dropOldest(this.#awaited, MOST_AWAITED)
    return { ...cause, paths }
  }

  onFetched(key: string, before: Live | undefined, after: Live | undefined): void {
    if (before && after) this.#awaited.get(key)?.push(...pathsBetween(before, after))
    this.#awaited.delete(key)
  }
}
