import * as Effect from "effect/Effect"

/** Runs effects one at a time for each key. It keeps nothing about a key that nobody holds. */
export const makeKeyedLock = (): (<A, E>(key: string, effect: Effect.Effect<A, E>) => Effect.Effect<A, E>) => {
  const held = new Map<string, Effect.Latch>()
  const withLock = <A, E>(key: string, effect: Effect.Effect<A, E>): Effect.Effect<A, E> =>
    Effect.uninterruptibleMask((restore) => {
      const other = held.get(key)
      if (other !== undefined) return restore(other.whenOpen(withLock(key, effect)))
      const released = Effect.unsafeMakeLatch()
      held.set(key, released)
      return Effect.onExit(restore(effect), () => {
        held.delete(key)
        return released.open
      })
    })
  return withLock
}
