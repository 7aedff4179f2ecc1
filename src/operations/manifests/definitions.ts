import * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import * as Schedule from "effect/Schedule"
import { isEstablished } from "../../client/absent.js"
import { at, listAt, stringAt } from "../../internal/json.js"
import { failAfter } from "../../internal/race.js"
import * as Kinds from "../../kinds/Kinds.js"
import type { ApiResource } from "../../model/discovery.js"
import type { KubeObject, Live } from "../../model/object.js"
import type { WatchStream } from "../../watch/WatchStream.js"
import type { Client } from "../../writes/Client.js"
import { NotServed } from "../crd/Crd.js"
import * as Discovery from "../discovery/Discovery.js"
import type { ResolveError } from "../discovery/objectKinds.js"
import { readiness } from "../waiting/readiness.js"
import { watchObject } from "../waiting/watchObject.js"

/** Whether a definition serves that kind, in that version. */
export const defines = (definition: KubeObject, { apiVersion, kind }: KubeObject): boolean => {
  const serves = (version: unknown): boolean =>
    at(version, "served") === true &&
    `${stringAt(definition, "spec", "group")}/${stringAt(version, "name")}` === apiVersion
  return at(definition, "spec", "names", "kind") === kind && listAt(definition, "spec", "versions").some(serves)
}

/** Resolves a kind whose definition has just been applied, once the server serves it. */
export const resolveWhenServed = (
  definition: Live,
  object: KubeObject,
  timeout: number,
): Effect.Effect<ApiResource, ResolveError | NotServed, Client | WatchStream> => {
  const notServed = (reason: NotServed["reason"], detail: string): NotServed =>
    new NotServed({ resource: definition.metadata.name, reason, detail })
  const judge = (state: KubeObject | undefined) => {
    if (state === undefined || state.metadata?.deletionTimestamp)
      return Effect.fail(notServed("Terminating", "its definition is being deleted"))
    if (isEstablished(state)) return Effect.succeedSome(undefined)
    const verdict = readiness(Kinds.CustomResourceDefinition, state)
    return verdict.state === "Failed" ? Effect.fail(notServed("NamesNotAccepted", verdict.message)) : Effect.succeedNone
  }
  const established = watchObject(Kinds.CustomResourceDefinition, definition, {
    onState: judge,
    // Without the right to watch definitions, discovery alone has to tell.
    onError: (error) => (error._tag === "Forbidden" ? Effect.succeedSome(undefined) : Effect.succeedNone),
  })
  // Discovery lags a moment behind the definition, and cannot be watched.
  const discovered = Effect.retry(Discovery.resolve(object), {
    while: (error) => error._tag === "UnknownResource" || error._tag === "NotFound",
    schedule: Schedule.union(Schedule.exponential("50 millis"), Schedule.spaced("1 second")),
  })
  const served = Effect.zipRight(isEstablished(definition) ? judge(definition) : established, discovered)
  const late = `its definition was applied, but has not taken effect after ${Duration.format(Duration.millis(timeout))}`
  return served.pipe(failAfter({ duration: timeout, onTimeout: () => notServed("Timeout", late) }))
}
