import * as Clock from "effect/Clock"
import * as Data from "effect/Data"
import * as Effect from "effect/Effect"
import * as Random from "effect/Random"
import { orAbsent } from "../client/absent.js"
import { retryOnConflict } from "../client/retry.js"
import type { ClientService } from "../client/service.js"
import { own } from "../internal/json.js"
import { EndpointSlice, Endpoints, Lease } from "../kinds/Kinds.js"
import type * as Core from "../kinds/types/CoreV1.js"
import type * as Discovery from "../kinds/types/DiscoveryV1.js"
import { type ClientError, InvalidInput } from "../model/KubeError.js"
import type { ObjectMeta } from "../model/MetaV1.js"
import type { KubeObject, Live } from "../model/object.js"
import { isAbandoned, leaseName, leaseOf, liveAddresses, MEMBER_OF } from "./leases.js"
import type { Member } from "./member.js"
import { ipsOf, planCount, planLeased, planRemoval, type Subsets } from "./plan.js"
import { isCurrent, type SliceContent, sliceLabels, sliceOf, subsetsOf } from "./slice.js"

/** A pass found no live Lease, not even the one that it had just renewed. The addresses were left as they were. */
export class NoLiveMembers extends Data.TaggedError("NoLiveMembers")<{
  readonly namespace: string
  readonly name: string
}> {
  override get message(): string {
    return `No member of ${this.namespace}/${this.name} has a live Lease, so its addresses were left as they are`
  }
}

export type PassError = ClientError | NoLiveMembers

const SKIP_MIRROR = "endpointslice.kubernetes.io/skip-mirror"

const lostRace = (error: PassError): boolean =>
  error._tag === "Conflict" ||
  error._tag === "AlreadyExists" ||
  (error._tag === "NotFound" && error.operation.verb === "update")

const retrying = <A, E extends PassError>(attempt: Effect.Effect<A, E>): Effect.Effect<A, E> =>
  retryOnConflict(attempt, {
    attempts: 4,
    isConflict: lostRace,
    delay: (failures) => Effect.map(Random.next, (jitter) => 10 * 5 ** (failures - 1) * (1 + jitter / 10)),
  })

const labelled = (
  { namespace, name }: Member,
  found: KubeObject | undefined,
  labels: Readonly<Record<string, string>>,
): ObjectMeta => ({
  ...found?.metadata,
  namespace,
  name,
  labels: { ...found?.metadata?.labels, ...labels },
})

const writeEndpoints = (
  client: ClientService,
  member: Member,
  found: Live<Core.Endpoints> | undefined,
  subsets: Subsets,
): Effect.Effect<unknown, ClientError> => {
  const object = { ...found, metadata: labelled(member, found, { [SKIP_MIRROR]: "true" }), subsets: [...subsets] }
  return found ? client.update(Endpoints, object) : client.create(Endpoints, object)
}

const ensureSlice = (
  client: ClientService,
  member: Member,
  found: Live<Discovery.EndpointSlice> | undefined,
  wanted: SliceContent,
): Effect.Effect<unknown, ClientError> =>
  Effect.gen(function* () {
    if (found && isCurrent(found, member, wanted)) return
    const metadata = labelled(member, found, sliceLabels(member, found))
    if (found?.addressType === wanted.addressType) {
      return yield* client.update(EndpointSlice, { ...found, ...wanted, metadata })
    }
    if (found) {
      const { uid, resourceVersion } = found.metadata
      yield* orAbsent(client.delete(EndpointSlice, found, { preconditions: { uid, resourceVersion } }))
    }
    const { uid, resourceVersion, managedFields, ...kept } = metadata
    const create = client.create(EndpointSlice, { ...wanted, metadata: kept })
    // Whoever came first mirrored the same Endpoints. With no Endpoints, their slice lacks us, so we go again.
    return yield* member.sliceOnly
      ? create
      : Effect.catchIf(
          create,
          ({ _tag }) => _tag === "AlreadyExists",
          () => Effect.void,
        )
  })

/**
 * Reads, decides and writes, again if another member came first. Gives the ready addresses.
 *
 * Each object is read before the one that it is derived from (slice, Endpoints, Leases), and written on condition
 * that it is unchanged. So a slow member cannot overwrite a newer view with its older one.
 */
const converge = <E extends PassError>(
  client: ClientService,
  member: Member,
  mode: "join" | "leave",
  decide: (found: Subsets) => Effect.Effect<Subsets, E>,
): Effect.Effect<ReadonlyArray<string>, E | ClientError> =>
  retrying(
    Effect.gen(function* () {
      const slice = yield* orAbsent(client.get(EndpointSlice, member))
      const endpoints = member.sliceOnly ? undefined : yield* orAbsent(client.get(Endpoints, member))
      if (mode === "leave" && (member.sliceOnly ? slice : endpoints) === undefined) return []
      const found = member.sliceOnly ? subsetsOf(slice) : (endpoints?.subsets ?? [])
      const subsets = yield* decide(found)
      const unlabelled = mode === "join" && own(endpoints?.metadata.labels, SKIP_MIRROR) !== "true"
      if (!member.sliceOnly && (subsets !== found || unlabelled)) {
        yield* writeEndpoints(client, member, endpoints, subsets)
      }
      const wanted = sliceOf(subsets)
      yield* ensureSlice(client, member, slice, wanted)
      return ipsOf((member.sliceOnly ? subsetsOf(wanted) : subsets)[0]?.addresses)
    }),
  )

/** The addresses of the live Leases. Those long abandoned are deleted on the way, if that can be done. */
const survey = (client: ClientService, member: Member): Effect.Effect<ReadonlyArray<string>, ClientError> =>
  Effect.gen(function* () {
    const { items } = yield* client.list(Lease, { namespace: member.namespace, labels: { [MEMBER_OF]: member.name } })
    const now = yield* Clock.currentTimeMillis
    // One a pass, so that a pile of them cannot hold up the addresses.
    const abandoned = items.find((lease) => isAbandoned(lease, now))
    if (abandoned) {
      const { uid, resourceVersion } = abandoned.metadata
      const deletion = client.delete(Lease, abandoned, { preconditions: { uid, resourceVersion } })
      yield* Effect.catchAll(deletion, (error) => Effect.logDebug(error.message))
    }
    return liveAddresses(items, now)
  })

export const pass = (client: ClientService, member: Member): Effect.Effect<ReadonlyArray<string>, PassError> =>
  Effect.gen(function* () {
    const { namespace, name, ip, form } = member
    if ("count" in form) {
      return yield* converge(client, member, "join", (found) => {
        const subsets = planCount(found, member, form.count)
        // Left out of the only record, this member would trim another's address on every pass and never appear.
        return member.sliceOnly && !sliceOf(subsets).endpoints.some(({ addresses }) => addresses.includes(ip))
          ? new InvalidInput({ field: "ip", detail: `${ip} cannot join ${namespace}/${name}, whose slice is IPv4` })
          : Effect.succeed(subsets)
      })
    }
    yield* client.apply(Lease, leaseOf(member, form.leaseSeconds, yield* Clock.currentTimeMillis), { force: true })
    return yield* converge(client, member, "join", (found) =>
      Effect.flatMap(survey(client, member), (live) =>
        live.length > 0 ? Effect.succeed(planLeased(found, member, live)) : new NoLiveMembers({ namespace, name }),
      ),
    )
  })

export const leave = (client: ClientService, member: Member): Effect.Effect<void, ClientError> =>
  Effect.gen(function* () {
    if ("count" in member.form) {
      yield* converge(client, member, "leave", (found) => Effect.succeed(planRemoval(found, member.ip)))
      return
    }
    yield* orAbsent(client.delete(Lease, { namespace: member.namespace, name: leaseName(member) }))
    yield* converge(client, member, "leave", (found) =>
      Effect.map(survey(client, member), (live) => planLeased(found, { ...member, enforcePorts: false }, live)),
    )
  })
