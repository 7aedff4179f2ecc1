import * as Data from "effect/Data"
import * as Effect from "effect/Effect"
import { fetchJson } from "../../client/read.js"
import { retryOnConflict } from "../../client/retry.js"
import type { ClientService } from "../../client/service.js"
import { listAt, sameJson, stringAt } from "../../internal/json.js"
import { sleep } from "../../internal/time.js"
import * as Kinds from "../../kinds/Kinds.js"
import type { CustomResourceDefinition } from "../../kinds/types/ApiextensionsV1.js"
import { positiveInteger } from "../../model/input.js"
import { type ClientError, InvalidInput } from "../../model/KubeError.js"
import type { Live } from "../../model/object.js"
import type { Id } from "../../model/Resource.js"
import { resourceName } from "../../model/resources.js"
import { Client } from "../../writes/Client.js"
import { type MigrationProgress, type ObjectFailure, rewriteAll } from "./rewrite.js"

/** Options for `migrate`. */
export interface MigrateOptions {
  /** Objects per list request. Defaults to 500. */
  readonly pageSize?: number | undefined
  /** How many objects are written at once. Defaults to 4. */
  readonly concurrency?: number | undefined
  /** Runs after each page. */
  readonly onProgress?: ((progress: MigrationProgress) => Effect.Effect<unknown>) | undefined
}

/** A migration has left `storedVersions` as it was. What it has written stays, and it can be run again. */
export class MigrationFailed extends Data.TaggedError("MigrationFailed")<{
  /** Such as `websites.example.com`. */
  readonly resource: string
  /** Objects could not be written, the definition changed meanwhile, or the server goes on storing another version. */
  readonly reason: "ObjectsFailed" | "DefinitionChanged" | "StorageNotReady"
  readonly detail: string
  /** The objects that could not be written. A migration stops after the page that brings them to 100. */
  readonly failures: ReadonlyArray<ObjectFailure>
}> {
  override get message(): string {
    return `Cannot migrate ${this.resource} (${this.reason}): ${this.detail}`
  }
}

const failed = (
  resource: Id,
  reason: MigrationFailed["reason"],
  detail: string,
  failures: ReadonlyArray<ObjectFailure> = [],
): MigrationFailed => new MigrationFailed({ resource: resourceName(resource), reason, detail, failures })

/** The `storageVersionHash` that discovery shows for a resource that is stored in this version. */
const storageHash = ({ group, version, kind }: Id): Effect.Effect<string> =>
  Effect.map(
    Effect.promise(() => crypto.subtle.digest("SHA-256", new TextEncoder().encode(`${group}/${version}/${kind}`))),
    (digest) => btoa(String.fromCharCode(...new Uint8Array(digest, 0, 8))),
  )

const STORAGE_POLLS = 120
const STORAGE_POLL_MILLIS = 250

/** The server acts on a changed definition a moment later, and until then it writes the old storage version. */
const waitForStorage = (client: ClientService, resource: Id): Effect.Effect<void, ClientError | MigrationFailed> =>
  Effect.gen(function* () {
    const path = ["apis", resource.group, resource.version]
    for (let poll = 0; poll < STORAGE_POLLS; poll++) {
      const listed = listAt(yield* fetchJson(client, { verb: "get", resource, path }), "resources")
      const found: unknown = listed.find((entry) => stringAt(entry, "name") === resource.plural)
      const hash = stringAt(found, "storageVersionHash")
      if (hash === undefined || hash === (yield* storageHash(resource))) return
      yield* sleep(STORAGE_POLL_MILLIS)
    }
    return yield* failed(resource, "StorageNotReady", `the server does not store objects as ${resource.version} yet`)
  })

/** Conditions and annotations may change during a migration, but not the spec, whose changes raise the generation. */
const setStoredVersions = (
  client: ClientService,
  resource: Id,
  before: Live<CustomResourceDefinition>,
): Effect.Effect<void, ClientError | MigrationFailed> => {
  const attempt = Effect.gen(function* () {
    const { metadata, status } = yield* client.get(Kinds.CustomResourceDefinition, before)
    if (metadata.uid !== before.metadata.uid || metadata.generation !== before.metadata.generation) {
      return yield* failed(resource, "DefinitionChanged", "its definition changed meanwhile. Run the migration again")
    }
    const storedVersions = [resource.version]
    if (sameJson(status?.storedVersions, storedVersions)) return
    const body = { metadata: { resourceVersion: metadata.resourceVersion }, status: { storedVersions } }
    yield* client.patch(Kinds.CustomResourceDefinition, before, { type: "merge", body }, { subresource: "status" })
  })
  return retryOnConflict(attempt, { attempts: 10, isConflict: (error) => error._tag === "Conflict" })
}

/**
 * Has the server store every object, in every namespace, in the resource's version, which must be the storage version.
 * It removes the `managedFields` of other versions, and then leaves this version alone in `status.storedVersions`, so
 * that `install` can drop the others. It is safe beside other writers, and can be interrupted and run again.
 */
export const migrate = (
  resource: Id,
  options?: MigrateOptions,
): Effect.Effect<{ readonly migrated: number }, ClientError | MigrationFailed, Client> =>
  Effect.gen(function* () {
    const pageSize = yield* positiveInteger("pageSize", options?.pageSize ?? 500)
    const concurrency = yield* positiveInteger("concurrency", options?.concurrency ?? 4)
    const client = yield* Client
    const name = resourceName(resource)
    const definition = yield* client.get(Kinds.CustomResourceDefinition, { name })
    const storage = definition.spec.versions.find((version) => version.storage)?.name
    if (storage !== resource.version) {
      const detail = `${name} is stored as ${storage}, not as ${resource.version}. Install it with ${resource.version} as the hub first`
      return yield* new InvalidInput({ field: "version", detail })
    }
    const hub = { ...resource, metadataOnly: false }
    yield* waitForStorage(client, hub)
    const { migrated, failures } = yield* rewriteAll(client, hub, { ...options, pageSize, concurrency })
    const [first] = failures
    if (first !== undefined) {
      const detail = `${failures.length} of its objects could not be written. The first: ${first.error.message}`
      return yield* failed(resource, "ObjectsFailed", detail, failures)
    }
    yield* setStoredVersions(client, resource, definition)
    return { migrated }
  })
