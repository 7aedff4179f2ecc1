import * as Either from "effect/Either"
import { at, cloneJson, isInstance, isRecord, type JsonRecord, own, sameJson } from "../internal/json.js"
import { describeThrownByParser, withoutQuotes } from "../internal/quotedValues.js"
import { contentOf } from "../model/guardedCodec.js"
import type { KubeObject } from "../model/object.js"
import type { Id } from "../model/Resource.js"
import type { PartialJson, Spoke } from "./versions.js"

/** The converted object, or a message for people. */
export type Converted = Either.Either<JsonRecord, string>

const CHANGEABLE: ReadonlyArray<string> = ["labels", "annotations"]

/** A Promise or an Effect has no JSON fields, and would pass for an object that has lost them all. */
const isPlainObject = (value: unknown): value is JsonRecord => isRecord(value) && !isInstance(value)

/** The original metadata, with the converter's labels and annotations. A field that it left out is put back. */
const mergeMetadata = (original: unknown, returned: unknown): Either.Either<unknown, string> => {
  // The server refuses an answer without metadata.
  if (returned === undefined) return Either.right(original ?? {})
  if (!isRecord(returned)) return Either.left("gave metadata that is not an object")
  for (const [key, value] of Object.entries(returned)) {
    if (value === undefined) continue
    if (!CHANGEABLE.includes(key)) {
      if (sameJson(value, at(original, key))) continue
      return Either.left(`changed metadata.${key}, but only labels and annotations may change`)
    }
    const isText = (item: unknown): boolean => item === undefined || typeof item === "string"
    if (value !== null && !(isRecord(value) && Object.values(value).every(isText))) {
      return Either.left(`gave metadata.${key} that are not all strings`)
    }
  }
  return Either.right({
    ...(isRecord(original) && original),
    labels: own(returned, "labels"),
    annotations: own(returned, "annotations"),
  })
}

const run = (
  spoke: Spoke,
  direction: "toHub" | "fromHub",
  object: JsonRecord & PartialJson<KubeObject>,
  target: Id,
): Converted => {
  const fail = (what: string): Converted => Either.left(`${direction} of ${spoke.resource.version} ${what}`)
  try {
    // The converter may change its argument in place, and the original is needed afterwards.
    const result: unknown = spoke[direction](cloneJson(object))
    if (!isPlainObject(result)) return fail("must return a plain object, synchronously")
    const metadata = mergeMetadata(object.metadata, result.metadata)
    if (Either.isLeft(metadata)) return fail(metadata.left)
    return Either.right({ ...result, apiVersion: target.apiVersion, kind: target.kind, metadata: metadata.right })
  } catch (thrown) {
    return fail(`threw: ${withoutQuotes(describeThrownByParser(thrown), contentOf(object))}`)
  }
}

/** Converts an object, through the hub, to another version. */
export const convertObject = (
  hub: Id & { readonly spokes: ReadonlyArray<Spoke> },
  object: JsonRecord,
  apiVersion: string,
): Converted => {
  if (object.kind !== hub.kind) return Either.left(`it is not a ${hub.kind}`)
  if (object.apiVersion === apiVersion) return Either.right(object)
  const step = (json: JsonRecord, version: unknown, direction: "toHub" | "fromHub"): Converted => {
    if (version === hub.apiVersion) return Either.right(json)
    const spoke = hub.spokes.find(({ resource }) => resource.apiVersion === version)
    if (spoke === undefined) return Either.left(`there is no converter for ${JSON.stringify(version)}`)
    return run(spoke, direction, json, direction === "toHub" ? hub : spoke.resource)
  }
  return Either.flatMap(step(object, object.apiVersion, "toHub"), (json) => step(json, apiVersion, "fromHub"))
}
