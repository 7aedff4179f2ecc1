import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import type { ApiRequest } from "../model/api.js"
import { noteWrite } from "../model/discovery.js"
import { guardedCodec } from "../model/guardedCodec.js"
import { type ClientError, DecodeError } from "../model/KubeError.js"
import { type KubeObject, keyOf, type Live } from "../model/object.js"
import type { Resource } from "../model/Resource.js"
import { fillInKind, resourceName } from "../model/resources.js"
import { parseJson } from "./body.js"
import type { ConnectionService } from "./Connection.js"
import { clusterOf } from "./cluster.js"
import type { ListOptions, ListResult } from "./options.js"
import { rememberOrigin } from "./origin.js"
import { listingOf, parsePage, readPages } from "./pager.js"
import { targetOf } from "./read.js"
import type { ClientService } from "./service.js"
import type { Transport } from "./transport.js"

export interface Answer {
  readonly json: unknown
  /** The write made a new object, as an apply may. */
  readonly created: boolean
}

/** Sends a request as it is, and parses the answer. */
export type Send = (request: ApiRequest) => Effect.Effect<Answer, ClientError>

/** The verbs with no check of what a write may do. */
export interface Verbs extends Pick<ClientService, "connection" | "request" | "get" | "list"> {
  readonly send: Send
}

/** Decodes the server's JSON of one object for a caller. */
export const decode = <A extends KubeObject, I extends KubeObject>(
  resource: Resource<A, I>,
  json: unknown,
): Either.Either<Live<A>, DecodeError> => {
  const object = fillInKind<I>(resource, json)
  const fail = (detail: string): DecodeError =>
    new DecodeError({ resource: resourceName(resource), key: object && keyOf(object), detail })
  if (object === undefined) return Either.left(fail("the response is not an object"))
  const decoded = guardedCodec(resource.codec).decode(object)
  if (Either.isRight(decoded) && !resource.metadataOnly) rememberOrigin(decoded.right, object)
  return Either.mapLeft(decoded, fail)
}

export const makeVerbs = (connection: ConnectionService, transport: Transport): Verbs => {
  const { discovery } = clusterOf(connection)
  const raw = { connection, request: transport.request }

  const send: Send = (request) =>
    Effect.flatMap(transport.requestText(request), ({ status, text }) => {
      noteWrite(discovery, request)
      return Either.map(parseJson(text, resourceName(request.resource)), (json) => ({ json, created: status === 201 }))
    })

  const list = <A extends KubeObject, I extends KubeObject>(
    resource: Resource<A, I>,
    options?: ListOptions,
  ): Effect.Effect<ListResult<A>, ClientError> =>
    Effect.gen(function* () {
      let items: Array<Live<A>> = []
      let resourceVersion = ""
      yield* readPages(raw, yield* listingOf(resource, options), {
        parse: parsePage,
        onRestart: () => {
          items = []
        },
        onPage: (page) =>
          Effect.gen(function* () {
            resourceVersion = page.version
            for (const json of page.items) items.push(yield* decode(resource, json))
          }),
      })
      return { items, resourceVersion }
    })

  return {
    ...raw,
    send,
    list,
    get: (resource, ref) =>
      Effect.flatMap(send({ verb: "get", ...targetOf(raw, resource, ref) }), ({ json }) => decode(resource, json)),
  }
}
