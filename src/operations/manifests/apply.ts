import type * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import type { ApplyOptions as ClientApplyOptions } from "../../client/options.js"
import type { Unstructured } from "../../model/discovery.js"
import { checkDuration } from "../../model/duration.js"
import { InvalidInput } from "../../model/KubeError.js"
import type { KubeObject, Live } from "../../model/object.js"
import type { WatchStream } from "../../watch/WatchStream.js"
import { Client } from "../../writes/Client.js"
import { oncePerKind, resourceOf } from "../discovery/objectKinds.js"
import { defines, resolveWhenServed } from "./definitions.js"
import { ApplyFailed, attemptEach } from "./failures.js"
import { inApplyOrder, isDefinition } from "./order.js"

/** Options for `apply`. */
export interface ApplyOptions extends Omit<ClientApplyOptions, "subresource" | "claim"> {
  /** For objects that name no namespace. Defaults to the owner's, or else the connection's. */
  readonly namespace?: string | undefined
  /** How long an object waits for its definition to be served, if both are applied together. Defaults to 30 seconds. */
  readonly definitionTimeout?: Duration.DurationInput | undefined
}

/**
 * Applies objects of any kinds, server-side and one at a time: Namespaces, then definitions, then the rest in the order
 * given, and last APIServices, webhook configurations and admission policies. An object waits until its definition is
 * served. A failure stops nothing else, and `ApplyFailed` lists them all.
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
      return definition && !options.dryRun ? resolveWhenServed(definition, kind, timeout) : resourceOf(kind)
    })
    const applyOne = (object: KubeObject) =>
      Effect.gen(function* () {
        const resource = yield* resolve(object)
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
