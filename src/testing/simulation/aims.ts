import * as Effect from "effect/Effect"
import * as FiberRef from "effect/FiberRef"
import type { ClientService } from "../../client/service.js"
import { stringAt } from "../../internal/json.js"
import type { Subject } from "../../writes/identity.js"
import { currentWriter } from "../../writes/writer.js"

/** Which object the caller of a write meant. It is noted before the `Client` decides anything. */
export interface Aim {
  /** The uids in what named the object, the most binding first. */
  readonly uids: ReadonlyArray<string>
  /** The object that the running handler was called for. */
  readonly subject: Subject | undefined
}

export const currentAim: FiberRef.FiberRef<Aim | undefined> = FiberRef.unsafeMake<Aim | undefined>(undefined)

const uidIn = (ref: unknown): string | undefined => stringAt(ref, "metadata", "uid") || stringAt(ref, "uid")

/** Notes that the writes of an effect are meant for these objects. The outer of two notes is the more binding. */
export const aimedAt = <A, E, R>(refs: ReadonlyArray<unknown>, write: Effect.Effect<A, E, R>): Effect.Effect<A, E, R> =>
  Effect.gen(function* () {
    const outer = yield* FiberRef.get(currentAim)
    const subject = (yield* FiberRef.get(currentWriter))?.subject
    const uids = [...(outer?.uids ?? []), ...refs.flatMap((ref) => uidIn(ref) || [])]
    return yield* Effect.locally(write, currentAim, { uids, subject })
  })

/** A client whose every write carries its aim to the wire. */
export const withAims = (client: ClientService): ClientService => ({
  ...client,
  create: (resource, manifest, options) => aimedAt([], client.create(resource, manifest, options)),
  apply: (resource, manifest, options) => aimedAt([manifest], client.apply(resource, manifest, options)),
  update: (resource, object, options) => aimedAt([object], client.update(resource, object, options)),
  patch: (resource, ref, patch, options) =>
    aimedAt([{ uid: stringAt(patch.body, "metadata", "uid") }, ref], client.patch(resource, ref, patch, options)),
  delete: (resource, ref, options) => aimedAt([options?.preconditions, ref], client.delete(resource, ref, options)),
})
