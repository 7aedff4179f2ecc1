import * as Effect from "effect/Effect"
import { operationOf } from "../client/paths.js"
import type { ClientService } from "../client/service.js"
import { failAfter } from "../internal/race.js"
import * as Kinds from "../kinds/Kinds.js"
import type { Lease } from "../kinds/types/CoordinationV1.js"
import { type ClientError, TransportError } from "../model/KubeError.js"
import { currentWriter } from "../writes/writer.js"
import type { Claim } from "./machine.js"
import type { Settings } from "./settings.js"

/** Requests for the Leases of one namespace, each with a time limit. */
export interface LeaseRequests {
  /** Gives `undefined` for a Lease that does not exist. */
  readonly get: (name: string) => Effect.Effect<Lease | undefined, ClientError>
  readonly list: (labels: Readonly<Record<string, string>>) => Effect.Effect<ReadonlyArray<Lease>, ClientError>
  readonly write: (claim: Claim) => Effect.Effect<Lease, ClientError>
  /** A Lease that does not exist counts as deleted. */
  readonly delete: (name: string, resourceVersion?: string) => Effect.Effect<void, ClientError>
}

export const leaseRequests = (client: ClientService, { namespace, requestTimeout }: Settings): LeaseRequests => {
  const request = <A>(
    verb: "get" | "list" | "create" | "update" | "delete",
    name: string | undefined,
    send: Effect.Effect<A, ClientError>,
  ): Effect.Effect<A, ClientError> =>
    send.pipe(
      Effect.interruptible,
      failAfter({
        duration: requestTimeout,
        onTimeout: () =>
          new TransportError({
            operation: operationOf({ verb, resource: Kinds.Lease, name, namespace }),
            detail: `no answer within ${requestTimeout / 1000} s`,
          }),
      }),
      // An election inside a reconcile does not write on that controller's behalf.
      Effect.locally(currentWriter, undefined),
    )

  return {
    get: (name) =>
      request("get", name, client.get(Kinds.Lease, { name, namespace })).pipe(
        Effect.catchTag("NotFound", () => Effect.succeed(undefined)),
      ),
    list: (labels) =>
      Effect.map(request("list", undefined, client.list(Kinds.Lease, { namespace, labels })), ({ items }) => items),
    write: ({ _tag, lease }) =>
      _tag === "Create"
        ? request("create", lease.metadata?.name, client.create(Kinds.Lease, lease))
        : request("update", lease.metadata?.name, client.update(Kinds.Lease, lease)),
    delete: (name, resourceVersion) =>
      request(
        "delete",
        name,
        client.delete(Kinds.Lease, { name, namespace }, resourceVersion ? { preconditions: { resourceVersion } } : {}),
      ).pipe(Effect.catchTag("NotFound", () => Effect.void)),
  }
}

/** Another candidate wrote first, which is no trouble. */
export const isLostRace = ({ _tag }: ClientError): boolean => _tag === "Conflict" || _tag === "AlreadyExists"

/** Logs a failure as a warning when it begins, and says when it is over. */
export class TroubleLog {
  /** The failure that was last logged, until a round goes well. */
  current: ClientError | undefined
  readonly #subject: string
  readonly #consequence: string
  readonly #verbs: string

  /** `verbs` are the rights that a refusal asks for. */
  constructor(subject: string, consequence: string, verbs: string) {
    this.#subject = subject
    this.#consequence = consequence
    this.#verbs = verbs
  }

  failed(error: ClientError): Effect.Effect<void> {
    if (isLostRace(error)) return Effect.logDebug(error.message)
    const repeated = error._tag === this.current?._tag
    this.current = error
    if (repeated) return Effect.logDebug(error.message)
    const advice = error._tag === "Forbidden" ? ` It needs ${this.#verbs} on leases.coordination.k8s.io.` : ""
    return Effect.logWarning(`${error.message}. ${this.#consequence} until that clears.${advice}`)
  }

  succeeded(): Effect.Effect<void> {
    if (this.current === undefined) return Effect.void
    this.current = undefined
    return Effect.logInfo(`${this.#subject} can be reached again`)
  }
}
