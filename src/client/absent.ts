// What proves that an object is gone: a 404 for that object, or the absence of its definition. A version that is no
// longer served and a proxy give a 404 too, and the object is still there.
import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import { at, listAt, stringAt } from "../internal/json.js"
import { isBuiltIn } from "../model/groups.js"
import { type ClientError, Forbidden, NotFound } from "../model/KubeError.js"
import { type Id, make } from "../model/Resource.js"
import { resourceName } from "../model/resources.js"
import { fetchJson, type Reader } from "./read.js"

/** A `Status` for a path that has no resource, or a webhook's refusal that passes on a 404 of its own. */
const NOT_ABOUT_THE_OBJECT = /^the server could not find the requested resource|^admission webhook /

/** Whether an error says that the request's object does not exist. */
export const isGone = (error: ClientError): boolean =>
  error._tag === "NotFound" &&
  (error.reason === "Replaced" || (error.reason === "NotFound" && !NOT_ABOUT_THE_OBJECT.test(error.detail)))

/** Gives `undefined` where the server says that the object does not exist. Any other 404 stays a failure. */
export const orAbsent = <A>(effect: Effect.Effect<A, ClientError>): Effect.Effect<A | undefined, ClientError> =>
  Effect.catchAll(effect, (error) => (isGone(error) ? Effect.succeed(undefined) : Effect.fail(error)))

export const DEFINITIONS: Id = /* @__PURE__ */ make({
  group: "apiextensions.k8s.io",
  version: "v1",
  kind: "CustomResourceDefinition",
  plural: "customresourcedefinitions",
  scope: "Cluster",
})

/** The CustomResourceDefinition of that name, or `undefined` if there is none. */
export const readDefinition = (client: Reader, name: string): Effect.Effect<unknown, ClientError> =>
  orAbsent(fetchJson(client, { verb: "get", resource: DEFINITIONS, name }))

/** Adds to a refusal to read definitions why one was needed, since the caller never asked for it. */
export const explainingRefusal = <A>(
  kind: string,
  readDefinitions: Effect.Effect<A, ClientError>,
): Effect.Effect<A, ClientError> =>
  Effect.mapError(readDefinitions, (error) => {
    if (error._tag !== "Forbidden") return error
    const detail = `${error.detail}. ${kind} is not served, and only its definition can tell whether its objects are gone`
    return new Forbidden({ ...error, detail })
  })

/** A definition that was never established, as when its names are taken, has never stored an object. */
export const isEstablished = (definition: unknown): boolean =>
  listAt(definition, "status", "conditions").some(
    (condition) => at(condition, "type") === "Established" && at(condition, "status") === "True",
  )

/** While a server starts, this document answers 503 and is retried, whereas `/apis` leaves the group out. */
const versionsOf = (client: Reader, resource: Id): Effect.Effect<ReadonlyArray<string>, ClientError> =>
  fetchJson(client, {
    verb: "get",
    resource: { ...resource, metadataOnly: false },
    path: ["apis", resource.group],
  }).pipe(
    Effect.map((group) => listAt(group, "versions").flatMap((version) => stringAt(version, "version") ?? [])),
    Effect.catchTag("NotFound", () => Effect.succeed([])),
  )

/**
 * Runs a request for one object, and gives `undefined` if the object is proved to be gone. If the resource's version is
 * not served, `send` gets one that is, so the request must mean the same in every version.
 */
export const unlessGone = <A>(
  client: Reader,
  resource: Id,
  send: (resource: Id) => Effect.Effect<A, ClientError>,
): Effect.Effect<A | undefined, ClientError> =>
  Effect.catchTag(orAbsent(send(resource)), "NotFound", (error) =>
    Effect.gen(function* () {
      const { group } = resource
      if (group === "" || error.detail.startsWith("admission webhook ")) return yield* error
      for (const version of yield* versionsOf(client, resource)) {
        const sent = yield* Effect.either(orAbsent(send({ ...resource, version, apiVersion: `${group}/${version}` })))
        if (Either.isRight(sent) || sent.left._tag !== "NotFound") return yield* sent
      }
      if (isBuiltIn(group)) return yield* error
      const definition = yield* explainingRefusal(resource.kind, readDefinition(client, resourceName(resource)))
      if (!isEstablished(definition)) return undefined
      const detail = `its definition exists, so the object may too, but every version answers 404: ${error.detail}`
      return yield* new NotFound({ ...error, reason: "NotServed", detail })
    }),
  )
