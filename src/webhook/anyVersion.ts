// When a release moves a hook to another version of its resource, the registration names one version while replicas of
// both releases are called. Each has the converters, so each can answer a review in the other's version.
import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import * as Encoding from "effect/Encoding"
import { immutableJSONPatch, isJSONPatchOperation } from "immutable-json-patch"
import { type Converted, convertObject } from "../crd/convert.js"
import { keepingLargeIntegers } from "../crd/largeIntegers.js"
import { parseExact, stringifyExact } from "../internal/exactJson.js"
import { at, isRecord, type JsonRecord, stringAt } from "../internal/json.js"
import { resourceName } from "../model/resources.js"
import { diff } from "./diff.js"
import type { AdmissionHook, ConversionHook, Review } from "./hook.js"

type Versions = ConversionHook["resource"]

const convert = (versions: Versions, object: unknown, apiVersion: string): Converted =>
  isRecord(object)
    ? keepingLargeIntegers(object, (json) => convertObject(versions, json, apiVersion))
    : Either.left("the review's object is not an object")

const answerConverted = <R>(
  hook: AdmissionHook<R>,
  versions: Versions,
  review: Review,
  apiVersion: string,
): Effect.Effect<JsonRecord, unknown, R> =>
  Effect.gen(function* () {
    const given = at(parseExact(review.text), "request")
    const request = { ...review.request }
    for (const field of ["object", "oldObject"]) {
      if (isRecord(request[field]))
        request[field] = yield* convert(versions, at(given, field), hook.resource.apiVersion)
    }
    const text = stringifyExact({ request })
    const response = yield* hook.answer({ uid: review.uid, request: JSON.parse(text).request, text })
    if (typeof response.patch !== "string") return response
    const operations = [parseExact(yield* Encoding.decodeBase64String(response.patch))].flat()
    const changed = immutableJSONPatch(request.object, operations.filter(isJSONPatchOperation))
    const patch = diff(at(given, "object"), yield* convert(versions, changed, apiVersion))
    return { ...response, patch: Encoding.encodeBase64(stringifyExact(patch)) }
  })

/** The same hook, which also takes reviews in the other versions that one of `converters` has for its resource. */
export const inAnyVersion = <R>(
  hook: AdmissionHook<R>,
  converters: ReadonlyArray<ConversionHook>,
): AdmissionHook<R> => {
  const versions = converters.find(({ resource }) => resourceName(resource) === resourceName(hook.resource))?.resource
  if (versions === undefined) return hook
  const others = [versions, ...versions.spokes.map(({ resource }) => resource)]
    .map(({ apiVersion }) => apiVersion)
    .filter((apiVersion) => apiVersion !== hook.resource.apiVersion)
  return {
    ...hook,
    answer: (review) => {
      const apiVersion = stringAt(review.request.object ?? review.request.oldObject, "apiVersion") ?? ""
      return others.includes(apiVersion) ? answerConverted(hook, versions, review, apiVersion) : hook.answer(review)
    },
  }
}
