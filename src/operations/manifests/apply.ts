import type * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import { Client } from "../../client/Client.js"
import type { CreateOptions } from "../../client/options.js"
import { at } from "../../internal/json.js"
import type { Unstructured } from "../../model/discovery.js"
import { checkDuration } from "../../model/duration.js"
import { InvalidInput } from "../../model/KubeError.js"
import type { KubeObject, Live } from "../../model/object.js"
import type { WatchStream } from "../../watch/WatchStream.js"
import * as Discovery from "../Discovery.js"
import { oncePerKind } from "../objectKinds.js"
import { defines, resolveWhenServed } from "./definitions.js"
import { ApplyFailed, attemptEach } from "./failures.js"
import { isMapping } from "./manifest.js"
import { inApplyOrder, isDefinition } from "./order.js"

/** Options for `apply`. */
export interface ApplyOptions extends CreateOptions {
  /** For objects that name no namespace. Defaults to the owner's, or else the connection's. */
  readonly namespace?: string | undefined
  /** Takes over fields that other managers own. Defaults to true inside a reconcile, else false. */
  readonly force?: boolean | undefined
  /** How long an object waits for its definition to be served, if both are applied together. Defaults to 30 seconds. */
  readonly definitionTimeout?: Duration.DurationInput | undefined
}

/** The server's own refusal of these would quote the value. */
const checkSecret = (object: KubeObject): Either.Either<void, InvalidInput> => {
  for (const field of object.apiVersion === "v1" && object.kind === "Secret" ? ["data", "stringData"] : []) {
    const values = at(object, field) ?? {}
    if (!isMapping(values)) return Either.left(new InvalidInput({ field, detail: "it must be a mapping" }))
    const key = Object.keys(values).find((key) => typeof (values[key] ?? "") !== "string")
    if (key !== undefined) {
      const detail = "it must be text; put it in quotes"
      return Either.left(new InvalidInput({ field: `${field}[${JSON.stringify(key)}]`, detail }))
    }
  }
  return Either.right(undefined)
}

/**
 * Applies objects of any kinds, server-side and one at a time: Namespaces, then definitions, then the rest in the order
 * given. An object waits until its definition is served. A failure stops nothing else, and `ApplyFailed` lists them all.
 * It gives the server's objects in the order of applying, for `Wait.allReady`.
 */
export const apply = (
  objects: Iterable<KubeObject | Unstructured>,
  options: ApplyOptions = {},
): Effect.Effect<Array<Live<Unstructured>>, ApplyFailed | InvalidInput, Client | WatchStream> =>
  Effect.gen(function* () {
    const { namespace: fallback, definitionTimeout = "30 seconds", ...writeOptions } = options
    const timeout = yield* checkDuration("definitionTimeout", definitionTimeout, { positive: true })
    const client = yield* Client
    const applied: Array<Live<Unstructured>> = []

    const resolve = yield* oncePerKind((kind) => {
      const definition = applied.findLast((object) => isDefinition(object) && defines(object, kind))
      return definition && !options.dryRun ? resolveWhenServed(definition, kind, timeout) : Discovery.resolve(kind)
    })
    const applyOne = (object: KubeObject) =>
      Effect.gen(function* () {
        const resource = yield* resolve(object)
        yield* checkSecret(object)
        if (!object.metadata?.name)
          return yield* new InvalidInput({ field: "metadata.name", detail: "an object cannot be applied without one" })
        const namespace = object.metadata.namespace || fallback
        const { namespace: _, ...metadata } = object.metadata
        const manifest = { ...object, metadata: namespace === undefined ? metadata : { ...metadata, namespace } }
        return yield* client.apply(resource, manifest, writeOptions)
      })

    const failures = yield* attemptEach("apply", inApplyOrder(objects), applied, applyOne)
    return failures.length === 0 ? applied : yield* new ApplyFailed({ failures, applied })
  })
