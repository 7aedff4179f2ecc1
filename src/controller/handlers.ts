import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import { addScopedListener } from "../informer/listener.js"
import type { Live } from "../model/object.js"
import { RemoteChildren } from "./children/remote.js"
import type { AnyHandlers } from "./options.js"
import { callHandler, type Handling } from "./run.js"

type Handler<A> = (object: A) => Effect.Effect<unknown, unknown, unknown>

/** A controller's handlers as its runs call them. Remote children need a cleanup, even if the user has written none. */
export const handlersOf = <A>(
  given: AnyHandlers<A, unknown>,
  controller: Handling,
): Effect.Effect<AnyHandlers<A, unknown>, never, Scope.Scope> =>
  Effect.gen(function* () {
    const { primary, children, postponements } = controller
    if (children.length > 0)
      yield* addScopedListener(primary, {
        onChange: ({ _tag, key }) => _tag === "Deleted" && postponements.forget(key),
      })
    const hasRemote = children.some(({ sets }) => sets.some(({ remote }) => remote))
    const remote = hasRemote ? new RemoteChildren(controller) : undefined
    if (remote) yield* remote.listen()
    const asCleanup = <O extends Live>(handler: Handler<O> | undefined): Handler<O> | undefined =>
      handler &&
      ((owner) => {
        const cleanup = callHandler(owner, true, () => handler(owner))
        return remote ? remote.around(owner, cleanup) : cleanup
      })
    const standIn = remote && given.cleanup === undefined ? () => Effect.void : undefined
    return {
      ...given,
      reconcile: (owner) => callHandler(owner, false, () => given.reconcile(owner)),
      cleanup: asCleanup(given.cleanup ?? standIn),
      cleanupUndecodable: asCleanup(given.cleanupUndecodable ?? standIn),
    }
  })
