import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import * as FiberRef from "effect/FiberRef"
import * as Option from "effect/Option"
import type { InformerStopped } from "../model/informerErrors.js"
import type { Forbidden } from "../model/KubeError.js"
import { isObject, type KubeObject, keyOf, type Live, splitKey } from "../model/object.js"
import { currentWriter } from "../writes/writer.js"
import type { Informer } from "./Informer.js"
import { currentReader, type Reader } from "./reader.js"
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

/** Whether a read can be answered now, has to wait, or fails with the refusal that keeps the cache from knowing. */
const stateOf = <A extends KubeObject>(
  source: InformerSource<A>,
  namespace: string | undefined,
  reader: Reader | undefined,
): "known" | "pending" | Forbidden => {
  const member = source.members.get(namespace)
  const isUnlisted = member !== undefined && member.version === undefined
  if (source.synced && !isUnlisted) return "known"
  // Unless it would hold up a running controller, a read waits for a whole informer's role, as `Informer.make` does.
  if (!isUnlisted && (reader === undefined || reader.isStarting())) return "pending"
  const { error } = (isUnlisted ? member : source.main).parts.health
  return error?._tag === "Forbidden" ? error : "pending"
}

/** An informer's reads. They wait for the first sync, and inside a reconcile they see that controller's own writes. */
export const readsOf = <A extends KubeObject>(
  source: InformerSource<A>,
): Pick<Informer<A>, "get" | "list" | "byIndex" | "synced"> => {
  // It has every index, even while there is no namespace.
  const { store } = source.main.parts
  const ownWrites = Effect.map(FiberRef.get(currentWriter), (writer) => writer?.overlayOf(source))

  /** Gives the overlay once the cache knows a namespace. One that names none is about that of the handler's key. */
  const overlayFor = (namespace?: () => string | undefined): Effect.Effect<Overlay, InformerStopped | Forbidden> =>
    Effect.flatMap(FiberRef.get(currentReader), (reader): Effect.Effect<Overlay, InformerStopped | Forbidden> => {
      const state = (): ReturnType<typeof stateOf> =>
        stateOf(source, source.namespaces && (namespace ? namespace() : reader?.namespace), reader)
      const now = state()
      if (source.exit !== undefined) return source.exit
      if (now === "known") return ownWrites
      if (now !== "pending") return Effect.fail(now)
      reader?.waitsFor(source)
      return Effect.zipRight(
        source.until(() => state() !== "pending"),
        overlayFor(namespace),
      )
    })
  const overlay = overlayFor()

  return {
    synced: Effect.flatMap(FiberRef.get(currentReader), (reader) => {
      if (!source.synced) reader?.waitsFor(source)
      return source.ready
    }),
    get: (ref) =>
      Effect.map(
        overlayFor(() => splitKey(source.keyFor(ref)).namespace),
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
      Effect.flatMap(name === "namespace" ? overlayFor(() => value) : overlay, (written) =>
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
