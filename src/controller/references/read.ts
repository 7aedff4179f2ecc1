import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import * as Option from "effect/Option"
import { segment } from "../../client/paths.js"
import { cloneJson } from "../../internal/json.js"
import { type ClientError, InvalidInput } from "../../model/KubeError.js"
import { type KubeObject, keyOf, type Live, nameOf, type ObjectRef } from "../../model/object.js"
import type { Resource } from "../../model/Resource.js"
import { Hooks } from "../../plugin/installed.js"
import { makeDecoder } from "../../store/decoder.js"
import { inHandler } from "../run.js"

/**
 * Gives an object that the reconciled one refers to, such as a Secret, and wakes this key when that object appears,
 * changes or goes. Its kind must be among the controller's `reads`. The namespace defaults to the reconciled object's.
 *
 * It is fetched once for each of its versions. The next run that does not fail replaces what the key depends on.
 */
export const read = <A extends KubeObject, I extends KubeObject>(
  resource: Resource<A, I>,
  ref: ObjectRef,
): Effect.Effect<Option.Option<Live<A>>, ClientError> =>
  inHandler(`Controller.read of ${resource.kind}`, (run, owner) =>
    Effect.gen(function* () {
      const { name: controller, client, references } = run.controller
      const named = nameOf(ref)
      yield* segment("name", named.name)
      const namespace = resource.namespaced
        ? named.namespace || owner.metadata.namespace || client.connection.namespace
        : undefined
      if (namespace !== undefined) yield* segment("namespace", namespace)
      const listed = references.filter(
        ({ resource: { apiVersion, plural } }) => apiVersion === resource.apiVersion && plural === resource.plural,
      )
      const cache = listed.find(({ source }) => source.watches(namespace))
      if (cache === undefined) {
        const detail =
          listed.length === 0
            ? `${resource.kind} (${resource.apiVersion}) is not among the reads of controller ${controller}`
            : `controller ${controller} watches no ${resource.kind} in namespace ${namespace}. Add { resource, namespaces } to its reads`
        return yield* new InvalidInput({ field: "reads", detail })
      }

      const key = keyOf({ name: named.name, namespace })
      // Noted before the read, so that the dependency stays if the handler catches its failure.
      const versions = run.read.get(cache) ?? new Map<string, string | undefined>()
      // The handler may have acted on the first of several reads, so that is the one to check before a prune.
      const isFirst = !versions.has(key)
      if (isFirst) run.read.set(cache, versions.set(key, undefined))
      const json = yield* cache.read(client, run.key, key)
      if (json === undefined) return Option.none()
      if (isFirst) versions.set(key, json.metadata.resourceVersion)
      run.noteValues(resource, json)
      const { decode } = makeDecoder(resource, (yield* Hooks).transform, undefined)
      return yield* Either.map(decode(cloneJson(json)), Option.some)
    }),
  )
