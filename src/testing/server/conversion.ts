import * as Either from "effect/Either"
import { convertObject } from "../../crd/convert.js"
import { keepingLargeIntegers } from "../../crd/largeIntegers.js"
import type { Spoke } from "../../crd/versions.js"
import { parseExact, stringifyExact } from "../../internal/exactJson.js"
import type { Id } from "../../model/Resource.js"
import { type Document, recordOf, toDocument } from "./document.js"
import { parseExactly, stringifyExactly } from "./integers.js"
import { Refusal } from "./refusals.js"

/** A resource's hub, with the converters of its other versions. */
export type Converters = Id & { readonly spokes: ReadonlyArray<Spoke> }

/** An object in another version. A bookmark has none, and stays as it is. */
export const convert = (converters: Converters | undefined, object: Document, apiVersion: string): Document => {
  if (converters === undefined || (object.apiVersion ?? apiVersion) === apiVersion) return object
  const converted = keepingLargeIntegers(recordOf(parseExact(stringifyExactly(object))), (json) =>
    convertObject(converters, json, apiVersion),
  )
  if (Either.isRight(converted)) return toDocument(parseExactly(stringifyExact(converted.right)))
  throw new Refusal(500, `conversion webhook for ${converters.kind} failed: ${converted.left}`)
}
