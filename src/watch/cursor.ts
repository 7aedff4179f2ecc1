/**
 * Where a watch has got to, and where it resumes. These differ after a deletion: etcd deletes all the keys of a lease
 * at one version, as it does with Events that expire together, and a watch from that version would skip the rest of
 * them. So until a later version comes, a watch resumes from the one before, and the server sends those deletions again.
 */
export class Cursor {
  version: string
  resumeFrom: string
  /** The keys that were deleted at `version`. */
  readonly #deleted = new Set<string>()

  constructor(version: string) {
    this.version = this.resumeFrom = version
  }

  moveTo(version: string, deletedKey?: string): void {
    if (version !== this.version) {
      this.resumeFrom = deletedKey === undefined ? version : this.version
      this.version = version
      if (this.#deleted.size > 0) this.#deleted.clear()
    }
    if (deletedKey !== undefined && this.resumeFrom !== version) this.#deleted.add(deletedKey)
  }

  /** The deletions that a watch from `resumeFrom` brings for the second time. */
  get repeats(): { readonly version: string; readonly keys: Set<string> } {
    return { version: this.version, keys: new Set(this.#deleted) }
  }
}
