import * as Data from "effect/Data"
import type { KubeObject } from "../../model/object.js"

/**
 * An object as a manifest gives it. Only its kind and metadata have been checked. An integer past 2^53 is not a
 * `number` but an object that holds its `digits`, which the client sends in full.
 */
export interface Manifest extends KubeObject {
  readonly apiVersion: string
  readonly kind: string
  readonly [field: string]: unknown
}

/** A manifest cannot be read. The message says where and why, and never quotes a value, which could be a Secret's. */
export class ManifestError extends Data.TaggedError("ManifestError")<{
  readonly file?: string | undefined
  /** Counted from 1, with empty documents included. */
  readonly document?: number | undefined
  /** Counted from 1, from the top of the file. */
  readonly line?: number | undefined
  readonly detail: string
}> {
  override get message(): string {
    const place = [
      this.file ?? "the manifest",
      this.document && `document ${this.document}`,
      this.line && `line ${this.line}`,
    ]
    return `Cannot read ${place.filter(Boolean).join(", ")}: ${this.detail}`
  }
}

/** The limit on a file's bytes, and on a text's characters. */
export const MAX_SIZE = 16 * 1024 * 1024
export const TOO_LARGE = "it is larger than the limit of 16 MiB"
