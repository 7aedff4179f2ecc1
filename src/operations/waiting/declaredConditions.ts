// Whether a custom resource's definition declares `status.conditions`, so that a controller is expected to write some.
import * as Effect from "effect/Effect"
import * as Schedule from "effect/Schedule"
import { readDefinition } from "../../client/absent.js"
import type { Reader } from "../../client/read.js"
import { fetchJson } from "../../client/read.js"
import { at, isRecord, listAt } from "../../internal/json.js"
import type { ClientError } from "../../model/KubeError.js"
import type { Id } from "../../model/Resource.js"
import { resourceName } from "../../model/resources.js"

export type DeclaresConditions = (resource: Id) => Effect.Effect<boolean, ClientError>

const hasConditions = (schema: unknown): boolean =>
  at(schema, "properties", "status", "properties", "conditions", "type") === "array"

const schemaInDefinition = (definition: unknown, { version }: Id): unknown => {
  const entry = listAt(definition, "spec", "versions").find((each) => at(each, "name") === version)
  return at(entry, "schema", "openAPIV3Schema")
}

const schemaInOpenApi = (document: unknown, { group, version, kind }: Id): unknown => {
  const schemas = at(document, "components", "schemas")
  const isIt = (id: unknown): boolean =>
    at(id, "group") === group && at(id, "version") === version && at(id, "kind") === kind
  return Object.values(isRecord(schemas) ? schemas : {}).find((schema) =>
    listAt(schema, "x-kubernetes-group-version-kind").some(isIt),
  )
}

/** Few users may read definitions, but all may read the OpenAPI documents, which follow them after a moment. */
const readSchema = (client: Reader, resource: Id): Effect.Effect<unknown, ClientError> =>
  readDefinition(client, resourceName(resource)).pipe(
    Effect.map((definition) => schemaInDefinition(definition, resource)),
    Effect.catchTag("Forbidden", (refusal) =>
      fetchJson(client, {
        verb: "get",
        resource,
        path: ["openapi", "v3", "apis", resource.group, resource.version],
        headers: { accept: "application/json" },
      }).pipe(
        Effect.mapError((error) => (error._tag === "NotFound" || error._tag === "Forbidden" ? refusal : error)),
        Effect.map((document) => schemaInOpenApi(document, resource)),
        Effect.flatMap((schema) => (schema === undefined ? Effect.fail(refusal) : Effect.succeed(schema))),
      ),
    ),
  )

const PASSING: ReadonlyArray<ClientError["_tag"]> = ["Throttled", "ServerError", "TransportError"]

/** Gives a function that asks the server once for each resource, and outlasts an outage as a watch does. */
export const makeDeclaresConditions = (client: Reader): Effect.Effect<DeclaresConditions> =>
  Effect.map(Effect.makeSemaphore(1), (turn) => {
    const known = new Map<string, boolean>()
    const backoff = Schedule.jittered(Schedule.union(Schedule.exponential("1 second"), Schedule.spaced("30 seconds")))
    return (resource) =>
      Effect.gen(function* () {
        const key = `${resource.apiVersion}/${resource.plural}`
        const declares = known.get(key) ?? hasConditions(yield* readSchema(client, resource))
        known.set(key, declares)
        return declares
      }).pipe(turn.withPermits(1), Effect.retry({ while: ({ _tag }) => PASSING.includes(_tag), schedule: backoff }))
  })
