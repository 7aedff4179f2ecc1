import * as Data from "effect/Data"
import { ExactInteger } from "../../internal/exactJson.js"
import { isRecord, type JsonRecord } from "../../internal/json.js"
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

export const isMapping = (value: unknown): value is JsonRecord => isRecord(value) && !(value instanceof ExactInteger)

/** The limit on a file's bytes, on a text's characters, and on what its aliases may add. */
export const MAX_SIZE = 16 * 1024 * 1024
export const TOO_LARGE = "it is larger than the limit of 16 MiB"

export const MAX_DEPTH = 200
export const TOO_DEEP = `it is nested deeper than the limit of ${MAX_DEPTH} levels`

/** Thrown by the stages of parsing, and turned into a `ManifestError` where the file and document are known. */
export class ParseFailure extends Error {
  /** Where in the text. */
  readonly offset: number

  constructor(offset: number, detail: string) {
    super(detail)
    this.offset = offset
  }
}
