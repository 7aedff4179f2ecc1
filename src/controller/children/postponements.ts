import { compare } from "../../model/Version.js"

/** How long a deletion is put off for objects that keep changing, in milliseconds. */
const LONGEST = 60_000

/** An object that a run has been given in an earlier state than the server's. An absent one has no version. */
export interface Outdated {
  readonly what: string
  readonly given: string | undefined
  readonly latest: string | undefined
}

interface Postponed {
  readonly since: number
  /** For each object: the server's version when it first held the key up, and the version that the last run had. */
  readonly versions: Map<string, { readonly first: string | undefined; readonly last: string | undefined }>
}

/**
 * The keys whose runs keep ending before a deletion. An object that changes during every run, as by a heartbeat, would
 * hold that up for ever. So after a minute a run goes ahead, provided that its caches are moving and have passed what
 * the server held when the wait began. A cache that stands still never qualifies.
 */
export class Postponements {
  readonly #keys = new Map<string, Postponed>()

  /** Says whether a run may go ahead with these objects, and otherwise notes that it waits. */
  isOver(key: string, outdated: ReadonlyArray<Outdated>, now: number): boolean {
    const { since, versions }: Postponed = this.#keys.get(key) ?? { since: now, versions: new Map() }
    const isMoving = ({ what, given, latest }: Outdated): boolean => {
      const { first = "", last } = versions.get(what) ?? {}
      return latest !== undefined && given !== last && compare(given ?? "", first) === "newer"
    }
    if (now - since >= LONGEST && outdated.every(isMoving)) return true
    for (const { what, given, latest } of outdated)
      versions.set(what, { first: versions.get(what)?.first ?? latest, last: given })
    this.#keys.set(key, { since, versions })
    return false
  }

  /** A run of the key has got through, or its object has gone. */
  forget(key: string): void {
    this.#keys.delete(key)
  }
}
