import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import * as FiberRef from "effect/FiberRef"
import * as Option from "effect/Option"
import { currentWriter } from "../client/writes.js"
import type { InformerStopped } from "../model/informerErrors.js"
import { isObject, type KubeObject, keyOf, type Live, splitKey } from "../model/object.js"
import type { Informer } from "./Informer.js"
import type { InformerSource } from "./source.js"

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
export const readsOf = <A extends KubeObject>(
  source: InformerSource<A>,
): Pick<Informer<A>, "get" | "list" | "byIndex"> => {
  // It has every index, even while there is no namespace.
  const { store } = source.main.parts
  const overlayOnce = (ready: Effect.Effect<void, InformerStopped>): Effect.Effect<Overlay, InformerStopped> =>
    Effect.zipRight(
      ready,
      Effect.map(FiberRef.get(currentWriter), (writer) => writer?.overlayOf(source)),
    )
  const overlay = overlayOnce(source.ready)
  /** Until its namespace has been listed, it is not known that an object is absent. */
  const isKnown = (key: string): boolean => {
    const { namespace } = splitKey(key)
    return source.synced && !(source.watches(namespace) && source.versionIn(namespace) === undefined)
  }

  return {
    get: (ref) =>
      Effect.map(
        source.namespaces ? overlayOnce(source.until(() => isKnown(source.keyFor(ref)))) : overlay,
        (written) => {
          const key = source.keyFor(ref)
          const object = written?.get(key)
          return Option.fromNullable(isObject<A>(object) ? object : source.get(key))
        },
      ),
    list: Effect.map(overlay, (written) =>
      laidOver(
        source.collect(({ store }) => store.list()),
        written,
        () => true,
      ),
    ),
    byIndex: (name, value) =>
      Effect.flatMap(overlay, (written) =>
        Either.map(store.byIndex(name, value), (stored) =>
          laidOver(
            source.namespaces
              ? source.collect(({ store }) => Either.getOrElse(store.byIndex(name, value), () => []))
              : stored,
            written,
            (object) => store.indexValues(name, object).includes(value),
          ),
        ),
      ),
  }
}
