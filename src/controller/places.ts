import * as Effect from "effect/Effect"
import type * as Stream from "effect/Stream"
import { scopedStreamOfBatches } from "../edition/effect3/streams.js"
import { addScopedListener } from "../informer/listener.js"
import type { Informer, Options } from "../informer/service.js"
import type { KubeObject } from "../model/object.js"
import type { Id } from "../model/Resource.js"
import type { Source } from "../model/source.js"

/** The informer of the objects that a controller reconciles. */
export interface Primary {
  readonly informer: Informer
  readonly source: Source
}

/** Where an informer watches. */
export type Place = Pick<Options<KubeObject>, "namespace" | "namespaces">

/** The user's own Stream of namespaces may not allow a second consumer, so this one follows the informer. */
const namespacesOf = ({ informer, source }: Primary): Stream.Stream<ReadonlyArray<string>> =>
  scopedStreamOfBatches(
    Effect.gen(function* () {
      const changed = Effect.unsafeMakeLatch(true)
      const open = (): void => void changed.unsafeOpen()
      yield* addScopedListener(source, { onChange: () => {}, onSnapshot: open, onNamespaceLeft: open })
      yield* Effect.ignore(informer.synced)
      return Effect.map(changed.await, () => {
        changed.unsafeClose()
        return [(source.health().namespaces ?? []).map(({ name }) => name)]
      })
    }),
  )

/** Where to watch a resource so as to see it in every namespace in which the controller's own objects are. */
export const placeBeside = (primary: Primary, resource: Id): Place => {
  const { namespaces, watch } = primary.source
  if (!resource.namespaced || !primary.source.resource.namespaced) return {}
  if (namespaces === undefined) return { namespace: watch.namespace }
  return { namespaces: Array.isArray(namespaces) ? namespaces : namespacesOf(primary) }
}
