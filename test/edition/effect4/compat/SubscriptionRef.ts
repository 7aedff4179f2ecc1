import { Effect, SubscriptionRef } from "effect"

/** With the member that it has in Effect 3. */
export const make = (value) =>
  Effect.map(SubscriptionRef.make(value), (ref) => Object.assign(ref, { changes: SubscriptionRef.changes(ref) }))
