import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import * as FiberRef from "effect/FiberRef"
import { isRecord } from "../internal/json.js"
import type { ApiRequest } from "../model/api.js"
import { noteWrite } from "../model/discovery.js"
import { type ClientError, DecodeError, InvalidInput } from "../model/KubeError.js"
import * as Owner from "../model/Owner.js"
import { isObject, type KubeObject, keyOf, type Live, nameOf, type ObjectRef } from "../model/object.js"
import type { Id, Resource } from "../model/Resource.js"
import { adopt, resourceName, spellingOf } from "../model/resources.js"
import { parseJson } from "./body.js"
import type { ClientService } from "./Client.js"
import type { ConnectionService } from "./Connection.js"
import { clusterOf } from "./cluster.js"
import { encoderFor } from "./encoder.js"
import { withExactIntegers } from "./integers.js"
import type { ApplyOptions, CreateOptions, DeleteOptions, ListOptions, ListResult } from "./options.js"
import { makeOwnedWriter } from "./ownedWrite.js"
import { listingOf, Pager, parsePage } from "./pager.js"
import { segment } from "./paths.js"
import { fetchText, type Target } from "./read.js"
import type { Transport } from "./transport.js"
import { currentWriter, type Send, type Write } from "./writes.js"

const PATCH_TYPES: Partial<Record<Write["kind"], string>> = {
  merge: "application/merge-patch+json",
  strategic: "application/strategic-merge-patch+json",
  json: "application/json-patch+json",
  apply: "application/apply-patch+yaml",
}

const decode = <A extends KubeObject, I extends KubeObject>(
  resource: Resource<A, I>,
  json: unknown,
): Either.Either<Live<A>, DecodeError> => {
  const object = adopt<I>(resource, json)
  const fail = (detail: string): DecodeError =>
    new DecodeError({ resource: resourceName(resource), key: object && keyOf(object), detail })
  if (object === undefined) return Either.left(fail("the response is not an object"))
  const decoded = resource.codec.decode(object)
  if (Either.isRight(decoded)) spellingOf(resource.codec)?.remember(decoded.right, object)
  return Either.mapLeft(decoded, fail)
}

export const makeVerbs = (connection: ConnectionService, transport: Transport): ClientService => {
  const cluster = clusterOf(connection)
  const raw = { connection, request: transport.request }
  const writeOwned = makeOwnedWriter(raw)

  const send: Send = (request) =>
    Effect.flatMap(Effect.flatMap(withExactIntegers(raw, request), transport.requestText), ({ status, text }) => {
      noteWrite(cluster.discovery, request)
      return Either.map(parseJson(text, resourceName(request.resource)), (json) => ({ json, created: status === 201 }))
    })

  const targetOf = (resource: Id, ref: ObjectRef): Target => {
    const { name, namespace = connection.namespace } = nameOf(ref)
    return { resource, name, namespace: resource.namespaced ? namespace : undefined }
  }

  const write = (
    kind: Write["kind"],
    target: Target,
    body: unknown,
    options: (ApplyOptions & DeleteOptions) | undefined,
    recheck?: Write["recheck"],
  ) =>
    Effect.flatMap(FiberRef.get(currentWriter), (writer) => {
      const type = PATCH_TYPES[kind]
      const request: ApiRequest = {
        ...target,
        verb: kind === "create" || kind === "update" || kind === "delete" ? kind : "patch",
        subresource: options?.subresource,
        headers: type === undefined ? undefined : { "content-type": type },
        query: {
          dryRun: options?.dryRun ? "All" : undefined,
          fieldManager: kind === "delete" ? undefined : (options?.fieldManager ?? writer?.name ?? "effect-kube"),
          force: kind === "apply" && (options?.force ?? writer !== undefined) ? "true" : undefined,
          propagationPolicy: options?.propagation,
          gracePeriodSeconds: options?.gracePeriodSeconds?.toString(),
        },
        body,
      }
      return writer === undefined || options?.dryRun
        ? send(request)
        : writer.intercept({ cluster, kind, request, claim: options?.claim ?? false, recheck }, send)
    })

  /** Fills in what a manifest may leave out, and finds where it goes. */
  const complete = (resource: Id, manifest: unknown, options: CreateOptions | undefined) =>
    Effect.gen(function* () {
      if (resource.metadataOnly) {
        const detail = "a metadata-only resource cannot write whole objects, since all but their metadata would be lost"
        return yield* new InvalidInput({ field: "resource", detail })
      }
      if (!isRecord(manifest) || !isObject<KubeObject>(manifest)) {
        return yield* new InvalidInput({ field: "metadata", detail: "the object has none" })
      }
      const { namespace: given, ...metadata } = manifest.metadata
      if (metadata.name !== undefined) yield* segment("name", metadata.name)
      const namespace = resource.namespaced
        ? (given ?? options?.owner?.metadata.namespace ?? connection.namespace)
        : undefined
      const object: KubeObject = {
        ...manifest,
        apiVersion: manifest.apiVersion ?? resource.apiVersion,
        kind: manifest.kind ?? resource.kind,
        metadata: namespace === undefined ? metadata : { ...metadata, namespace },
      }
      const body = options?.owner ? yield* Owner.set(object, options.owner) : object
      return { body, target: { resource, namespace, name: metadata.name } }
    })

  const put = <A extends KubeObject, I extends KubeObject>(
    kind: "create" | "update" | "apply",
    resource: Resource<A, I>,
    manifest: unknown,
    options: ApplyOptions | undefined,
  ): Effect.Effect<Live<A>, ClientError> =>
    complete(resource, manifest, options).pipe(
      Effect.flatMap(({ body, target }) => {
        const writeManifest = (manifest: KubeObject, recheck?: Write["recheck"]) =>
          write(kind, target, manifest, options, recheck)
        if (options?.owner === undefined || kind === "update") return writeManifest(body)
        const { owner, dryRun, fieldManager } = options
        const patch = dryRun ? undefined : (body: KubeObject) => write("merge", target, body, { fieldManager })
        return writeOwned({ kind, target, manifest: body, owner, send: writeManifest, patch })
      }),
      Effect.flatMap(({ json }) => decode(resource, json)),
    )

  const list = <A extends KubeObject, I extends KubeObject>(
    resource: Resource<A, I>,
    options?: ListOptions,
  ): Effect.Effect<ListResult<A>, ClientError> =>
    Effect.gen(function* () {
      const pager = new Pager(yield* listingOf(resource, options))
      let items: Array<Live<A>> = []
      while (true) {
        const text = yield* Effect.either(fetchText(raw, pager.request))
        if (Either.isLeft(text) && text.left._tag === "Expired" && pager.expire()) {
          items = []
          continue
        }
        const body = yield* text
        const page = yield* parsePage(body, resourceName(resource))
        const last = yield* pager.accept(page, body.length)
        for (const json of page.items) items.push(yield* decode(resource, json))
        if (last) return { items, resourceVersion: page.version }
      }
    })

  return {
    ...raw,
    list,
    get: (resource, ref) =>
      Effect.flatMap(send({ verb: "get", ...targetOf(resource, ref) }), ({ json }) => decode(resource, json)),
    create: (resource, manifest, options) => put("create", resource, manifest, options),
    apply: (resource, manifest, options) => put("apply", resource, manifest, options),
    update: (resource, object, options) =>
      Effect.suspend(() => encoderFor(raw, resource, object)).pipe(
        Effect.flatMap((encode) => encode(object)),
        Effect.flatMap((manifest) => put("update", resource, manifest, options)),
      ),
    patch: (resource, ref, patch, options) =>
      Effect.flatMap(write(patch.type, targetOf(resource, ref), patch.body, options), ({ json }) =>
        decode(resource, json),
      ),
    delete: (resource, ref, options) => {
      // Node's fetch closes the connection after a DELETE with a body, so only preconditions get one.
      // The server then ignores the query, so the body repeats the other options.
      const body = options?.preconditions && {
        apiVersion: "v1",
        kind: "DeleteOptions",
        preconditions: options.preconditions,
        propagationPolicy: options.propagation,
        gracePeriodSeconds: options.gracePeriodSeconds,
        dryRun: options.dryRun ? ["All"] : undefined,
      }
      return Effect.asVoid(write("delete", targetOf(resource, ref), body, options))
    },
  }
}
