import * as Deferred from "effect/Deferred"

export const unsafeMake = <A, E>(_blockedFiber: undefined): Deferred.Deferred<A, E> => Deferred.makeUnsafe()
