import * as Cause from "effect/Cause"
import * as Effect from "effect/Effect"
import * as Option from "effect/Option"
import { clusterOf } from "../../client/cluster.js"
import { listingOf, parsePage } from "../../client/pager.js"
import { fetchText } from "../../client/read.js"
import type { ClientService } from "../../client/service.js"
import { failAfter, within } from "../../internal/race.js"
import { describeThrown } from "../../internal/thrown.js"
import type { CheckpointSource } from "../../model/source.js"
import { compare } from "../../model/Version.js"
import { becomesTrue } from "../becomesTrue.js"
import { behind, latestWrites, mismatchOf, showsRestore } from "./compare.js"
import { decode } from "./format.js"
import type { Identity, SourceState, State } from "./state.js"
import { type Location, read } from "./storage.js"

/** How long the store gets to read or write a whole checkpoint, and the server to say its version. */
export const STORE_TIMEOUT = 20_000
/** How long an informer that was running already gets to see the writes that the checkpoint has. */
const CATCH_UP_TIMEOUT = 2000

/** Why there is no checkpoint to go by. `reason` completes "The checkpoint of controller x …". */
export interface Unusable {
  readonly reason: string
  /** A first start or an upgrade, as opposed to something having gone wrong. */
  readonly expected: boolean
}

export const isUnusable = (loaded: State | Unusable): loaded is Unusable => "reason" in loaded

export const describeCause = (cause: Cause.Cause<unknown>): string => describeThrown(Cause.squash(cause))

const trouble = (reason: string): Unusable => ({ reason, expected: false })

export const load = (location: Location): Effect.Effect<State | Unusable> =>
  Effect.matchCause(within(read(location), STORE_TIMEOUT), {
    onFailure: (cause) => trouble(`could not be read (${describeCause(cause)})`),
    onSuccess: (found) => {
      const stored = Option.getOrUndefined(found)
      if (stored === undefined) return trouble("could not be read (the store did not answer in time)")
      if (typeof stored === "string") return { reason: `is ${stored}`, expected: stored === "missing" }
      return decode(stored.text) ?? trouble("is damaged")
    },
  })

/** The server's version by a consistent read, unless the informer reads from another server or the read fails. */
const serverVersion = (
  client: ClientService,
  source: CheckpointSource,
  watch: string,
): Effect.Effect<string | undefined> =>
  Effect.gen(function* () {
    if (!source.cluster?.isSameServer(clusterOf(client.connection))) return undefined
    const { request } = yield* listingOf(source.resource, { ...source.watch, ...(watch && { namespace: watch }) })
    const text = yield* fetchText(client, { ...request, query: { ...request.query, limit: "1" } })
    return (yield* parsePage(text, source.resourceName)).version
  }).pipe(
    failAfter({ duration: STORE_TIMEOUT, onTimeout: () => "no answer" }),
    Effect.orElseSucceed(() => undefined),
  )

/**
 * An informer that listed before the checkpoint was taken, as on a standby, is behind it for as long as its resource is
 * quiet. So only the server can say whether it has gone back in time.
 */
const isAhead = (client: ClientService, source: CheckpointSource, state: SourceState): Effect.Effect<boolean> =>
  Effect.gen(function* () {
    const written = latestWrites(source, state)
    const lagging = behind(source, [...state.reached, ...written])
    const [first] = lagging
    if (first === undefined) return false
    const current = yield* serverVersion(client, source, first[0])
    if (current === undefined || lagging.some(([, version]) => compare(current, version) === "older")) return true
    return !(yield* becomesTrue(source, () => behind(source, written).length === 0, CATCH_UP_TIMEOUT))
  })

/** Gives the checkpoint back if it can be used with these informers, which must have synced. */
export const verify = (
  state: State,
  identity: Identity,
  sources: ReadonlyArray<CheckpointSource>,
  client: ClientService,
): Effect.Effect<State | Unusable> =>
  Effect.gen(function* () {
    const mismatch = mismatchOf(state.identity, identity)
    if (mismatch !== undefined) return { reason: mismatch, expected: state.identity.revision !== identity.revision }
    for (const [index, source] of sources.entries()) {
      const remembered = state.sources[index]
      if (remembered === undefined) return trouble("is damaged")
      if ((yield* isAhead(client, source, remembered)) || showsRestore(source, remembered))
        return trouble(
          `is ahead of the server's ${source.resourceName}, as after a restore of etcd or on another cluster`,
        )
    }
    return state
  })
