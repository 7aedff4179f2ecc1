import * as Either from "effect/Either"
import type { JsonRecord } from "../../internal/json.js"
import { documentsOf, hasTooManyTokens } from "./documents.js"
import { isMapping, MAX_SIZE, type Manifest, ManifestError, ParseFailure, TOO_LARGE } from "./manifest.js"
import { ValueReader } from "./values.js"

/** Options for `parse`. */
export interface ParseOptions {
  /** What errors call the text, such as its path or URL. */
  readonly file?: string | undefined
}

/** Makes the failure for a mapping, at its line. */
type Fail = (mapping: unknown, detail: string) => ParseFailure

const isText = (value: unknown): boolean => value == null || typeof value === "string"

function checkKind(object: JsonRecord, fail: Fail): asserts object is Manifest {
  for (const field of ["kind", "apiVersion"]) {
    if (!isText(object[field])) throw fail(object, `${field} must be text`)
    if (!object[field]) throw fail(object, `the object has no ${field}`)
  }
}

const checkMetadata = (object: JsonRecord, fail: Fail): void => {
  const metadata = object.metadata ?? {}
  if (!isMapping(metadata)) throw fail(object, "metadata must be a mapping")
  for (const field of ["name", "generateName", "namespace"])
    if (!isText(metadata[field])) throw fail(metadata, `metadata.${field} must be text; put it in quotes`)
  for (const field of ["labels", "annotations"]) {
    const values = metadata[field] ?? {}
    if (!isMapping(values)) throw fail(metadata, `metadata.${field} must be a mapping`)
    const key = Object.keys(values).find((key) => !isText(values[key]))
    if (key !== undefined)
      throw fail(values, `metadata.${field}[${JSON.stringify(key)}] must be text; put it in quotes`)
  }
}

/** kubectl takes anything with `items` for a list, and so loses a custom resource that has a field of that name. */
const isList = ({ items, kind, metadata }: Manifest): boolean =>
  items !== undefined && (kind.endsWith("List") || !metadata?.name)

/** The object itself, or the items of a list. Those of a `PodList` may leave out that they are Pods. */
const objectsOf = (value: unknown, fail: Fail, list?: Manifest): Array<Manifest> => {
  if (!isMapping(value)) {
    const found = Array.isArray(value) ? "a list" : "a single value"
    throw fail(list, `expected an object with apiVersion and kind, but found ${found}`)
  }
  if (list !== undefined && !value.kind && !value.apiVersion)
    Object.assign(value, { apiVersion: list.apiVersion, kind: list.kind.replace(/List$/, "") })
  checkKind(value, fail)
  checkMetadata(value, fail)
  if (!isList(value)) return [value]
  const items = value.items ?? []
  if (!Array.isArray(items)) throw fail(value, "items must be a list")
  return items.flatMap((item) => objectsOf(item, fail, value))
}

// biome-ignore lint/suspicious/noControlCharactersInRegex: YAML and JSON forbid exactly these
const CONTROL_CHARACTER = /[\x00-\x08\x0b\x0c\x0e-\x1f]/

/** Files that are joined with `---` bring their byte order marks along. */
const BYTE_ORDER_MARK = /(^|(?:^|\n)---[^\n]*\n)\ufeff/g

const lineAt = (text: string, offset: number): number => {
  let line = 1
  const end = Math.min(offset, text.length - 1)
  for (let at = 0; at < end; at++) if (text[at] === "\n") line++
  return line
}

/**
 * Reads YAML or JSON as kubectl does: any number of documents, with empty ones left out and lists replaced by their
 * items. It refuses text past 16 MiB or 4 million tokens, aliases that add 16 MiB, and nesting past 200 levels.
 */
export const parse = (text: string, options?: ParseOptions): Either.Either<Array<Manifest>, ManifestError> => {
  const file = options?.file
  if (text.length > MAX_SIZE) return Either.left(new ManifestError({ file, detail: TOO_LARGE }))
  const source = text.replace(/\r\n?/g, "\n").replace(BYTE_ORDER_MARK, "$1")
  const control = source.search(CONTROL_CHARACTER)
  if (control >= 0) {
    const detail =
      source[control] === "\0"
        ? "it holds a NUL character, so it is binary, UTF-32, or UTF-16 with no byte order mark; save it as UTF-8"
        : "it holds a control character; remove it, or write it as an escape in double quotes"
    return Either.left(new ManifestError({ file, line: lineAt(source, control), detail }))
  }

  if (hasTooManyTokens(source))
    return Either.left(new ManifestError({ file, detail: "it has more than the limit of 4 million tokens" }))

  const reader = new ValueReader()
  const objects: Array<Manifest> = []
  let document = 1
  try {
    for (const { contents } of documentsOf(source.endsWith("\n") ? source : `${source}\n`)) {
      const value = reader.read(contents)
      const fail: Fail = (mapping, detail) =>
        new ParseFailure(reader.offsetOf(mapping) ?? contents?.range[0] ?? 0, detail)
      if (value !== null) for (const object of objectsOf(value, fail)) objects.push(object)
      document++
    }
    return Either.right(objects)
  } catch (thrown) {
    if (!(thrown instanceof ParseFailure)) throw thrown
    return Either.left(
      new ManifestError({ file, document, line: lineAt(source, thrown.offset), detail: thrown.message }),
    )
  }
}
