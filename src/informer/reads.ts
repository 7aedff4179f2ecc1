import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import * as FiberRef from "effect/FiberRef"
import * as Option from "effect/Option"
import { currentWriter } from "../client/writes.js"
import type { InformerStopped } from "../model/informerErrors.js"
import { isObject, type KubeObject, keyOf, type Live } from "../model/object.js"
import type { Informer } from "./Informer.js"
import type { Started } from "./start.js"

/** Its objects have been through the same decoding as the stored ones. */
type Overlay = ReadonlyMap<string, Live> | undefined

const laidOver = <A>(
  stored: Array<Live<A>>,
  overlay: Overlay,
  belongs: (object: Live<A>) => boolean,
): Array<Live<A>> =>
  overlay === undefined || overlay.size === 0
    ? stored
    : [
        ...stored.filter((object) => !overlay.has(keyOf(object))),
        ...[...overlay.values()].filter(isObject<A>).filter(belongs),
      ]

/** An informer's reads. They wait for the first sync, and inside a reconcile they see that controller's own writes. */
export const readsOf = <A extends KubeObject>({
  source,
  store,
}: Started<A>): Pick<Informer<A>, "get" | "list" | "byIndex"> => {
  const overlay: Effect.Effect<Overlay, InformerStopped> = Effect.zipRight(
    source.ready,
    Effect.map(FiberRef.get(currentWriter), (writer) => writer?.overlayOf(source)),
  )

  return {
    get: (ref) =>
      Effect.map(overlay, (written) => {
        const key = source.keyFor(ref)
        const object = written?.get(key)
        return Option.fromNullable(isObject<A>(object) ? object : store.get(key))
      }),
    list: Effect.map(overlay, (written) => laidOver(store.list(), written, () => true)),
    byIndex: (name, value) =>
      Effect.flatMap(overlay, (written) =>
        Either.map(store.byIndex(name, value), (stored) =>
          laidOver(stored, written, (object) => store.indexValues(name, object).includes(value)),
        ),
      ),
  }
}
