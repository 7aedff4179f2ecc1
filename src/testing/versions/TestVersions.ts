import * as Data from "effect/Data"
import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import * as FastCheck from "effect/FastCheck"
import { type Converted, convertObject } from "../../crd/convert.js"
import { checkSpokes, type Spoke, type Versioned } from "../../crd/versions.js"
import { cloneJson, isRecord, type JsonRecord } from "../../internal/json.js"
import type { JSONSchemaProps } from "../../kinds/types/ApiextensionsV1.js"
import { positiveInteger } from "../../model/input.js"
import { InvalidInput } from "../../model/KubeError.js"
import type { KubeObject } from "../../model/object.js"
import type { Id } from "../../model/Resource.js"
import { arbitraryOf } from "./arbitrary.js"
import { firstDifference, pruneObject } from "./compare.js"

/** Options for `roundTrip`. */
export interface RoundTripOptions {
  /** How many objects to generate for each version and direction. Defaults to 100. */
  readonly runs?: number | undefined
  /** The same seed gives the same objects. Defaults to 1. */
  readonly seed?: number | undefined
  /** Leaves out generated objects that cannot exist, such as those that a CEL rule or an admission hook refuses. */
  readonly filter?: ((object: KubeObject & Readonly<Record<string, unknown>>) => boolean) | undefined
}

/** The converters lose or change something, or fail. */
export class RoundTripFailed extends Data.TaggedError("RoundTripFailed")<{
  /** The version of `object`. */
  readonly from: string
  /** The version that it was converted to. */
  readonly through: string
  /** The smallest object found that shows the fault. */
  readonly object: unknown
  readonly detail: string
}> {
  override get message(): string {
    return `From ${this.from} to ${this.through} and back: ${this.detail}. The object: ${JSON.stringify(this.object)}`
  }
}

interface Version {
  readonly resource: Spoke["resource"]
  readonly schema: JSONSchemaProps
}

type Hub = Id & { readonly spokes: ReadonlyArray<Spoke> }

const objectsOf = ({ resource, schema }: Version, partial: boolean): FastCheck.Arbitrary<JsonRecord> => {
  const { apiVersion, kind, metadata: _, ...properties } = schema.properties ?? {}
  const identity = {
    name: "example",
    uid: "1",
    resourceVersion: "1",
    ...(resource.namespaced && { namespace: "default" }),
  }
  const metadata = FastCheck.constantFrom<JsonRecord>(
    { metadata: identity },
    { metadata: { ...identity, labels: { label: "a" }, annotations: { annotation: "b" } } },
    ...(partial ? [{}] : []),
  )
  return FastCheck.tuple(metadata, arbitraryOf({ ...schema, properties }, partial)).map(([head, body]) => ({
    apiVersion: resource.apiVersion,
    kind: resource.kind,
    ...head,
    ...(isRecord(body) && body),
  }))
}

/** Converts as the server sees it: through JSON, and then pruned. */
const convertTo = (hub: Hub, object: JsonRecord, { resource, schema }: Version): Converted =>
  Either.map(convertObject(hub, cloneJson(object), resource.apiVersion), (converted) =>
    pruneObject(JSON.parse(JSON.stringify(converted)), schema),
  )

const decodeProblem = ({ resource }: Version, object: JsonRecord): string | undefined =>
  Either.match(resource.codec.decode(object), { onLeft: (problem) => problem, onRight: () => undefined })

const checkDirection = (
  hub: Hub,
  from: Version,
  through: Version,
  { runs, seed = 1, filter }: RoundTripOptions & { readonly runs: number },
): Either.Either<void, RoundTripFailed | InvalidInput> => {
  const problemWith = (object: JsonRecord, partial: boolean): string | undefined => {
    const there = convertTo(hub, object, through)
    if (Either.isLeft(there)) return partial ? `on a partial object, ${there.left}` : there.left
    if (partial) return undefined
    const back = convertTo(hub, there.right, from)
    if (Either.isLeft(back)) return back.left
    const undecodable = through.resource.version === hub.version ? decodeProblem(through, there.right) : undefined
    return firstDifference(object, back.right) ?? (undecodable && `the hub does not decode it: ${undecodable}`)
  }
  for (const partial of [false, true]) {
    let refusal = "the filter refused it"
    const property = FastCheck.property(objectsOf(from, partial), (object) => {
      const invalid = partial ? undefined : decodeProblem(from, object)
      refusal = invalid ?? refusal
      FastCheck.pre(invalid === undefined && (partial || filter === undefined || filter(object)))
      return problemWith(object, partial) === undefined
    })
    const { failed, counterexample, error } = FastCheck.check(property, { numRuns: runs, seed })
    if (!failed) continue
    if (counterexample === null) {
      const detail = `too few generated objects of ${from.resource.version} are valid. For example: ${refusal}`
      return Either.left(new InvalidInput({ field: "resource", detail }))
    }
    const [object] = counterexample
    const detail = Either.getOrUndefined(Either.try(() => problemWith(object, partial))) ?? String(error)
    return Either.left(
      new RoundTripFailed({ from: from.resource.version, through: through.resource.version, object, detail }),
    )
  }
  return Either.void
}

/**
 * Checks a resource's converters on objects generated from its Schemas, with no server. Each spoke must survive a trip
 * through the hub, and the hub a trip through each spoke, although the server prunes what a version's Schema lacks.
 * The hub must decode what it is given, and no converter may throw on a partial object.
 */
export const roundTrip = <A extends KubeObject, I extends KubeObject>(
  resource: Versioned<A, I>,
  options?: RoundTripOptions,
): Effect.Effect<void, RoundTripFailed | InvalidInput> =>
  Effect.gen(function* () {
    const settings = { ...options, runs: yield* positiveInteger("runs", options?.runs ?? 100) }
    yield* checkSpokes(resource, resource.spokes)
    const hub = { resource, schema: yield* resource.definition.schema() }
    for (const declared of resource.spokes) {
      const spoke = { resource: declared.resource, schema: yield* declared.resource.definition.schema() }
      yield* checkDirection(resource, spoke, hub, settings)
      yield* checkDirection(resource, hub, spoke, settings)
    }
  })
