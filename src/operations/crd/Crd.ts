import * as Data from "effect/Data"
import * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import { fetchText, getIfExists } from "../../client/read.js"
import { retryOnConflict } from "../../client/retry.js"
import type { ClientService } from "../../client/service.js"
import { failAfter } from "../../internal/race.js"
import { sleep } from "../../internal/time.js"
import * as Kinds from "../../kinds/Kinds.js"
import type { CustomResourceDefinition } from "../../kinds/types/ApiextensionsV1.js"
import { checkDuration } from "../../model/duration.js"
import type { ClientError } from "../../model/KubeError.js"
import type { Id } from "../../model/Resource.js"
import { resourceName } from "../../model/resources.js"
import { Client } from "../../writes/Client.js"
import { type Declared, manifest } from "./manifest.js"
import { mergeWithInstalled } from "./versions.js"

export { type Declared, manifest } from "./manifest.js"
export { type MigrateOptions, MigrationFailed, migrate } from "./migration.js"
export type { MigrationProgress, ObjectFailure } from "./rewrite.js"

/** Options for `install`. */
export interface InstallOptions {
  /** How long to wait for the resource to be served, once its definition is stored. Defaults to 30 seconds. */
  readonly timeout?: Duration.DurationInput | undefined
  /** Who owns the definition's fields. Defaults to `"effect-kube"`. */
  readonly fieldManager?: string | undefined
  /** Takes over fields that another manager, such as kubectl or Helm, has set differently. Defaults to false, unless `dropVersions` names one. */
  readonly force?: boolean | undefined
  /** Other versions of the installed definition to remove, such as `["v1alpha1"]`. All others stay as they are. */
  readonly dropVersions?: ReadonlyArray<string> | undefined
  /**
   * What shows that the resource is served. Defaults to `"list"`. A conversion webhook that installs its own definition
   * needs `"discovery"`, since lists fail until the API server can reach it.
   */
  readonly waitFor?: "list" | "discovery" | undefined
}

/** The definition is stored, but the server does not serve the resource. */
export class NotServed extends Data.TaggedError("NotServed")<{
  /** Such as `websites.example.com`. */
  readonly resource: string
  /** Another resource has one of its names, its definition is being deleted, or the wait ran out. */
  readonly reason: "NamesNotAccepted" | "Terminating" | "Timeout"
  readonly detail: string
}> {
  override get message(): string {
    return `${this.resource} is not served (${this.reason}): ${this.detail}`
  }
}

const POLL_MILLIS = 100

/** Failures that say nothing about the definition, or that a server just learning of the resource gives. */
const PASSING: ReadonlyArray<string> = ["NotFound", "Throttled", "ServerError", "TransportError"]

/** Looks once. Gives what is still missing, or nothing when the resource is served. */
const obstacle = (
  client: ClientService,
  resource: Id,
  waitFor: InstallOptions["waitFor"],
): Effect.Effect<string | undefined, ClientError | NotServed> =>
  Effect.gen(function* () {
    const name = resourceName(resource)
    const { metadata, spec, status } = yield* client.get(Kinds.CustomResourceDefinition, { name })
    const condition = (type: string) => status?.conditions?.find((found) => found.type === type)
    if (metadata.deletionTimestamp !== undefined) {
      return yield* new NotServed({ resource: name, reason: "Terminating", detail: "its definition is being deleted" })
    }
    // Conditions carry no generation, so the names themselves say whether a verdict is about this definition.
    const namesOf = (names: typeof spec.names | undefined): Array<string | undefined> => [
      names?.kind,
      names?.listKind,
      names?.plural,
      names?.singular,
      ...(names?.shortNames ?? []),
    ]
    const accepted = namesOf(status?.acceptedNames)
    const waiting = namesOf(spec.names).filter((wanted) => !accepted.includes(wanted))
    const verdict = condition("NamesAccepted")
    const detail = verdict?.message ?? ""
    if (verdict?.status === "False" && waiting.some((wanted) => detail.includes(`"${wanted}"`))) {
      return yield* new NotServed({ resource: name, reason: "NamesNotAccepted", detail })
    }
    if (condition("Established")?.status !== "True") return "its definition is not established"
    if (status?.acceptedNames !== undefined && waiting.length > 0)
      return `its names are not accepted: ${waiting.join(", ")}`
    if (waitFor === "discovery") {
      const path = ["apis", resource.group, resource.version]
      const document = yield* fetchText(client, { verb: "get", resource, path }, { retry: false })
      return document.includes(JSON.stringify(resource.kind)) ? undefined : "discovery does not list it"
    }
    const namespace = resource.namespaced ? client.connection.namespace : undefined
    yield* fetchText(client, { verb: "list", resource, namespace, query: { limit: "1" } }, { retry: false })
    return undefined
  }).pipe(
    Effect.catchIf(
      (error) => PASSING.includes(error._tag),
      (error) => Effect.succeed(error.message),
    ),
  )

/** The installed definition may have more versions than ours, so the apply is conditional on the one that was read. */
const applyDefinition = (
  client: ClientService,
  wanted: CustomResourceDefinition,
  { fieldManager, dropVersions = [], force = dropVersions.length > 0 }: InstallOptions = {},
): Effect.Effect<unknown, ClientError> => {
  const attempt = Effect.gen(function* () {
    const installed = yield* getIfExists(client, Kinds.CustomResourceDefinition, { name: wanted.metadata?.name ?? "" })
    const merged = yield* mergeWithInstalled(wanted, installed, dropVersions)
    const metadata = { ...merged.metadata, resourceVersion: installed?.metadata.resourceVersion }
    const applied = yield* client.apply(
      Kinds.CustomResourceDefinition,
      { ...merged, metadata },
      { fieldManager, force },
    )
    if (merged.spec.versions.length > 1 || !merged.spec.conversion || wanted.spec.conversion) return
    // The last spoke has gone, and its converter goes too. An apply would leave a `caBundle` that a renewal has set.
    const spec = { conversion: { strategy: "None", webhook: null } }
    const body = { metadata: { resourceVersion: applied.metadata.resourceVersion }, spec }
    yield* client.patch(Kinds.CustomResourceDefinition, applied, { type: "merge", body }, { fieldManager })
  })
  // A conflict over a field's manager has causes, and one over the version has none.
  const isConflict = (error: ClientError): boolean => error._tag === "Conflict" && error.causes.length === 0
  return retryOnConflict(attempt, { attempts: 10, isConflict, delay: () => Effect.succeed(POLL_MILLIS) })
}

/**
 * Applies the resource's CustomResourceDefinition, and waits until it is established and a list succeeds.
 * Running it again changes nothing. It never deletes a definition, even one that is not served, and keeps its other
 * versions unless `dropVersions` names them. An installed conversion webhook stays unless the resource names another,
 * and several versions are refused without one.
 */
export const install = (
  resource: Declared,
  options?: InstallOptions,
): Effect.Effect<void, ClientError | NotServed, Client> =>
  Effect.gen(function* () {
    const timeout = yield* checkDuration("timeout", options?.timeout ?? "30 seconds", { positive: true })
    const client = yield* Client
    yield* applyDefinition(client, yield* manifest(resource), options)
    let missing: string | undefined = "the server has not answered"
    const poll = Effect.gen(function* () {
      while (true) {
        missing = yield* obstacle(client, resource, options?.waitFor)
        if (missing === undefined) return
        yield* sleep(POLL_MILLIS)
      }
    })
    const onTimeout = (): NotServed => {
      const detail = `after ${Duration.format(Duration.millis(timeout))}, ${missing}`
      return new NotServed({ resource: resourceName(resource), reason: "Timeout", detail })
    }
    yield* poll.pipe(failAfter({ duration: timeout, onTimeout }))
  })
