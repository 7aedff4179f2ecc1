import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import { type Converted, convertObject } from "../crd/convert.js"
import { keepingLargeIntegers } from "../crd/largeIntegers.js"
import type { Spoke } from "../crd/versions.js"
import { parseExact } from "../internal/exactJson.js"
import { at, isRecord, type JsonRecord, stringAt } from "../internal/json.js"
import { keyOf } from "../model/object.js"
import { resourceName } from "../model/resources.js"
import type { Declared } from "../operations/crd/manifest.js"
import { checkValues } from "../writes/values.js"
import { type ConversionHook, MalformedReview, type Review } from "./hook.js"

type Versions = Declared & { readonly spokes: ReadonlyArray<Spoke> }

/** Every object in the desired version and in order, or the first failure. */
const convertAll = (
  resource: Versions,
  objects: ReadonlyArray<JsonRecord>,
  convert: (object: JsonRecord) => Converted,
): Either.Either<Array<JsonRecord>, string> => {
  const converted: Array<JsonRecord> = []
  for (const object of objects) {
    const name = stringAt(object, "metadata", "name") ?? ""
    const key = keyOf({ name, namespace: stringAt(object, "metadata", "namespace") })
    const result = convert(object)
    if (Either.isLeft(result))
      return Either.left(`Cannot convert ${resource.kind} ${JSON.stringify(key)}: ${result.left}`)
    converted.push(result.right)
  }
  return Either.right(converted)
}

const answer = (resource: Versions, { request, text }: Review): Effect.Effect<JsonRecord, MalformedReview> => {
  const exact = /\d{16}/.test(text)
  const objects = exact ? at(parseExact(text), "request", "objects") : request.objects
  const desired = request.desiredAPIVersion
  if (typeof desired !== "string") return Effect.fail(new MalformedReview("request.desiredAPIVersion is missing"))
  if (!Array.isArray(objects) || !objects.every(isRecord)) {
    return Effect.fail(new MalformedReview("request.objects is not a list of objects"))
  }
  const toDesired = (object: JsonRecord): Converted =>
    Either.flatMap(convertObject(resource, object, desired), (json) =>
      Either.mapBoth(checkValues(json), { onLeft: ({ field, detail }) => `${field}: ${detail}`, onRight: () => json }),
    )
  const result = convertAll(resource, objects, exact ? (object) => keepingLargeIntegers(object, toDesired) : toDesired)
  return Either.isRight(result)
    ? Effect.succeed({ result: { status: "Success" }, convertedObjects: result.right })
    : Effect.as(Effect.logError(result.left), { result: { status: "Failure", message: result.left } })
}

/**
 * The hook that runs the converters of a resource from `CustomResource.versions`. It needs no services. If one object
 * cannot be converted the whole request fails, with a message that names the object and reaches the client.
 */
export const convert = (
  resource: Declared & { readonly spokes: ReadonlyArray<Spoke> },
  options?: {
    /** The hook answers at `/<name>`. Defaults to `convert.<plural>.<group>`. */
    readonly name?: string | undefined
  },
): ConversionHook => ({
  type: "conversion",
  name: options?.name ?? `convert.${resourceName(resource)}`,
  resource,
  answer: (review) => Effect.suspend(() => answer(resource, review)),
})
