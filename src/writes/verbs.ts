import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import type { ApplyOptions, DeleteOptions } from "../client/options.js"
import { segment } from "../client/paths.js"
import { type Target, targetOf } from "../client/read.js"
import type { ClientService } from "../client/service.js"
import { decode, type Verbs } from "../client/verbs.js"
import { isRecord } from "../internal/json.js"
import type { ApiRequest } from "../model/api.js"
import { refuse } from "../model/input.js"
import type { ClientError, InvalidInput } from "../model/KubeError.js"
import * as Owner from "../model/Owner.js"
import { isObject, type KubeObject, type Live } from "../model/object.js"
import type { Id, Resource } from "../model/Resource.js"
import type { Composed } from "../plugin/hooks.js"
import { type HasHooks, HooksKey } from "../plugin/installed.js"
import { encodeCopy } from "./encoder.js"
import { exactBody, findRounded } from "./integers.js"
import { isSecret, withoutStringData, withRevealedStringData } from "./secrets.js"
import { checkValues } from "./values.js"
import { write } from "./write.js"
import type { WriteKind } from "./writer.js"

const PATCH_TYPES: Partial<Record<WriteKind, string>> = {
  merge: "application/merge-patch+json",
  strategic: "application/strategic-merge-patch+json",
  json: "application/json-patch+json",
  apply: "application/apply-patch+yaml",
}

type Options = ApplyOptions & DeleteOptions

const requestOf = (kind: WriteKind, target: Target, body: unknown, options: Options): ApiRequest => {
  const type = PATCH_TYPES[kind]
  return {
    ...target,
    verb: kind === "create" || kind === "update" || kind === "delete" ? kind : "patch",
    subresource: options.subresource,
    headers: type === undefined ? undefined : { "content-type": type },
    query: {
      dryRun: options.dryRun ? "All" : undefined,
      fieldManager: options.fieldManager,
      propagationPolicy: options.propagation,
      gracePeriodSeconds: options.gracePeriodSeconds?.toString(),
    },
    body,
  }
}

/** Fills in what a manifest may leave out, and finds where it goes. */
const complete = (
  resource: Id,
  manifest: unknown,
  defaultNamespace: string,
  { owner, remote }: Options = {},
): Either.Either<{ readonly body: KubeObject; readonly target: Target }, InvalidInput> =>
  Either.gen(function* () {
    if (resource.metadataOnly) {
      const detail = "a metadata-only resource cannot write whole objects, since all but their metadata would be lost"
      return yield* refuse("resource", detail)
    }
    if (!isRecord(manifest) || !isObject<KubeObject>(manifest)) return yield* refuse("metadata", "the object has none")
    const { namespace: given, ...metadata } = manifest.metadata
    if (metadata.name !== undefined) yield* segment("name", metadata.name)
    const namespace = resource.namespaced ? (given ?? owner?.metadata.namespace ?? defaultNamespace) : undefined
    const object: KubeObject = {
      ...manifest,
      apiVersion: manifest.apiVersion ?? resource.apiVersion,
      kind: manifest.kind ?? resource.kind,
      metadata: namespace === undefined ? metadata : { ...metadata, namespace },
    }
    const body = owner && !remote ? yield* Owner.set(object, owner) : object
    return { body, target: { resource, namespace, name: metadata.name } }
  })

/** Puts the checks of what a write may do over the bare verbs. */
export const withWrites = ({ send, ...verbs }: Verbs, hooks: Composed): ClientService & HasHooks => {
  const reader = { ...verbs, [HooksKey]: hooks }

  const submit = (kind: WriteKind, target: Target, ref: unknown, given: unknown, options: Options = {}) =>
    Effect.suspend(() => {
      const plain = withRevealedStringData(target.resource, given)
      const checked = Either.flatMap(checkValues(plain), () =>
        isSecret(target.resource) ? withoutStringData(kind, plain) : Either.right(plain),
      )
      return Effect.flatMap(checked, (body) => {
        const owner = kind === "create" || kind === "apply" ? options.owner : undefined
        return write(reader, send, { ...options, kind, request: requestOf(kind, target, body, options), ref, owner })
      })
    })

  const put = <A extends KubeObject, I extends KubeObject>(
    kind: "create" | "update" | "apply",
    resource: Resource<A, I>,
    manifest: unknown,
    options: Options | undefined,
  ): Effect.Effect<Live<A>, ClientError> =>
    Effect.suspend(() => complete(resource, manifest, verbs.connection.namespace, options)).pipe(
      Effect.flatMap(({ body, target }) => submit(kind, target, body, body, options)),
      Effect.flatMap(({ json }) => decode(resource, json)),
    )

  return {
    ...reader,
    request: (request, options) => {
      if (request.body === undefined) return verbs.request(request, options)
      const checked = Either.flatMap(checkValues(request.body), () =>
        findRounded(request) ? exactBody(request, undefined) : Either.void,
      )
      return Effect.flatMap(checked, () => verbs.request(request, options))
    },
    create: (resource, manifest, options) => put("create", resource, manifest, options),
    apply: (resource, manifest, options) => put("apply", resource, manifest, options),
    update: (resource, object, options) =>
      Effect.flatMap(encodeCopy(reader, resource, object), (json) => put("update", resource, json, options)),
    patch: (resource, ref, { type, body }, options) =>
      Effect.flatMap(submit(type, targetOf(reader, resource, ref), ref, body, options), ({ json }) =>
        decode(resource, json),
      ),
    delete: (resource, ref, options) =>
      Effect.asVoid(submit("delete", targetOf(reader, resource, ref), ref, undefined, options)),
  }
}
