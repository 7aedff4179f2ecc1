import * as Cause from "effect/Cause"
import * as Duration from "effect/Duration"
import * as Exit from "effect/Exit"
import * as Option from "effect/Option"
import type { ClientError } from "../model/KubeError.js"
import type { KubeObject } from "../model/object.js"
import type { Core } from "./reflector.js"

/** How an informer is doing. */
export interface Health {
  readonly name: string
  /** Such as `deployments.apps`. */
  readonly resource: string
  /** A `failing` watch keeps trying, and the cache may be stale meanwhile. */
  readonly state: "starting" | "watching" | "failing" | "stopped"
  /** The first snapshot has been stored. It stays true through relists. */
  readonly synced: boolean
  /** Why it is failing, or what stopped it. */
  readonly error: ClientError | undefined
  /** The time since the server was last heard from. A quiet resource can be healthy and silent for ten minutes. */
  readonly silentFor: Duration.Duration | undefined
  readonly version: string | undefined
  readonly objects: number
}

export const healthOf = <A extends KubeObject>({
  options,
  exit,
  vitals,
  version,
  store,
  resourceName,
}: Core<A>): Health => {
  const stopped = exit && Exit.isFailure(exit) ? Option.getOrUndefined(Cause.failureOption(exit.cause)) : undefined
  return {
    name: options.name,
    resource: resourceName,
    state: exit ? "stopped" : vitals.error ? "failing" : version === undefined ? "starting" : "watching",
    synced: version !== undefined,
    error: exit ? stopped?.cause : vitals.error,
    silentFor: vitals.lastHeard === undefined ? undefined : Duration.millis(options.epochMillis() - vitals.lastHeard),
    version,
    objects: store.size,
  }
}
