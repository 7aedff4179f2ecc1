import * as Effect from "effect/Effect"
import { digest } from "../../internal/fingerprint.js"
import type { Live } from "../../model/object.js"
import type { Dispatcher } from "../dispatcher.js"
import type { HandlerRegistration } from "../eventHandlers.js"
import type { OwnWriter } from "../own/writer.js"
import type { QueuedKey } from "../queue.js"
import { reachedBy, undecodableUid } from "./compare.js"
import { type Answers, Mappings } from "./mappings.js"
import { ABSENT, type PendingKey, type SeenObject, type SourceState } from "./state.js"

/** A controller whose informers have synced. */
export interface Synced {
  readonly dispatcher: Dispatcher
  readonly writer: OwnWriter
  /** The informer of the objects that it reconciles comes first. */
  readonly registrations: ReadonlyArray<HandlerRegistration>
  readonly heldKeys: { readonly keys: ReadonlyArray<string> }
  readonly lifecycle: { isManaged(object: Live): boolean; hasDeparted(key: string): boolean }
}

/** Notes the changes in flight now, and gives the way to their keys once the mappings have run. */
const noteInFlight = ({ registrations }: Synced, mappings: Mappings): (() => Set<string>) => {
  const noted = registrations.flatMap((registration) =>
    registration.inFlight().flatMap(({ objects, writtenByKey }) =>
      (objects?.map((object) => mappings.of(registration, object)) ?? [{ keys: undefined }]).map((mapped) => ({
        mapped,
        writtenByKey,
      })),
    ),
  )
  return () => {
    const keys = noted.flatMap(({ mapped, writtenByKey }) => mapped.keys?.filter((key) => key !== writtenByKey) ?? [])
    const everything = noted.some(({ mapped }) => mapped.keys === undefined)
    return new Set(everything ? [...keys, ...(registrations[0]?.source.keys() ?? [])] : keys)
  }
}

/** The keys that changes are about to enqueue: those that wait for a mapper, and own writes whose event will wake a key. */
export const keysInFlight = (controller: Synced): Effect.Effect<Set<string>> =>
  Effect.suspend(() => {
    const mappings = new Mappings()
    const keys = noteInFlight(controller, mappings)
    return Effect.map(mappings.run(controller.writer), keys)
  })

/** What reads in a reconcile would give: the store, under the controller's own writes. */
const noteObjects = (
  { writer, lifecycle, registrations }: Synced,
  registration: HandlerRegistration,
  mappings: Mappings,
): Map<string, SeenObject> => {
  const { source } = registration
  const isPrimary = registration === registrations[0]
  const objects = new Map<string, SeenObject>()
  const note = (key: string, object: Live): void => {
    const mapped = isPrimary ? { keys: lifecycle.isManaged(object) ? [key] : [] } : mappings.of(registration, object)
    const { uid = "", resourceVersion: version = "" } = object.metadata
    objects.set(key, Object.assign(mapped, { uid: digest(uid), version }))
  }
  for (const key of source.keys()) {
    const object = source.get(key)
    if (object !== undefined) note(key, object)
    // Its text does not parse. With no version, it will count as changed.
    else objects.set(key, { uid: "", version: "", keys: [] })
  }
  // The state of any other informer's object that does not decode wakes no key.
  for (const [key, { json }] of isPrimary ? source.undecodable.entries() : []) {
    const keys = objects.get(key)?.keys ?? []
    objects.set(key, { uid: undecodableUid(json), version: json.metadata.resourceVersion ?? "", keys })
  }
  for (const [key, written] of writer.ledgerOf(source).overlay) note(key, written)
  for (const [key, keys] of registration.awaited?.() ?? [])
    if (!objects.has(key)) objects.set(key, { uid: ABSENT, version: "", keys: [...keys] })
  return objects
}

export interface Captured {
  readonly sources: ReadonlyArray<Omit<SourceState, "nextResync">>
  /** Their times are on the dispatcher's clock. */
  readonly pending: ReadonlyArray<PendingKey>
  readonly answers: Answers
  /** Some of the keys are from the `earlier` answers. */
  readonly hasReused: boolean
}

/**
 * Takes the caches, the queue and all that is on its way between them in one synchronous step.
 *
 * Mappers run after that step, on the objects that it took. What they said when an object last changed would not do:
 * one that looks in an index may name more keys by now, and could not be asked again once the object is gone.
 * An `earlier` answer is used only if the object, and all that the mapper read from informers, are still the same.
 */
export const capture = (controller: Synced, earlier: Answers | undefined): Effect.Effect<Captured> =>
  Effect.suspend(() => {
    const { dispatcher, registrations, heldKeys, lifecycle } = controller
    const mappings = new Mappings(earlier)
    const now = dispatcher.now()
    const inFlight = noteInFlight(controller, mappings)
    const sources = registrations.map((registration) => ({
      reached: reachedBy(registration.source),
      objects: noteObjects(controller, registration, mappings),
    }))
    const withDeparture = (queued: QueuedKey): PendingKey => ({
      ...queued,
      departed: lifecycle.hasDeparted(queued.key),
    })
    const pending = new Map(dispatcher.queue.snapshot(now).map((queued) => [queued.key, withDeparture(queued)]))
    const makeDue = (key: string): void => {
      const queued = pending.get(key) ?? withDeparture({ key, due: now, failures: 0 })
      pending.set(key, { ...queued, due: Math.min(queued.due, now) })
    }
    for (const key of heldKeys.keys) makeDue(key)
    return Effect.map(mappings.run(controller.writer), () => {
      for (const key of inFlight()) makeDue(key)
      const { answers, hasReused } = mappings
      return { sources, pending: [...pending.values()].sort((a, b) => a.due - b.due), answers, hasReused }
    })
  })
