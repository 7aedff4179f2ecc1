import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import * as FiberRef from "effect/FiberRef"
import * as Option from "effect/Option"
import type { InformerStopped } from "../model/informerErrors.js"
import type { Forbidden, InvalidInput } from "../model/KubeError.js"
import { isObject, type KubeObject, keyOf, type Live, splitKey } from "../model/object.js"
import { afterFreezeCheck } from "../model/source.js"
import { currentWriter } from "../writes/writer.js"
import { IndexedObjects, LazyIndexes } from "./lazyIndexes.js"
import { countedAsSyncWait, currentReader, type Reader } from "./reader.js"
import type { Reflector } from "./reflector.js"
import type { Informer } from "./service.js"
import type { InformerSource } from "./source.js"

/** Its objects have been through the same decoding as the stored ones. */
type Overlay = ReadonlyMap<string, Live> | undefined

/** `written` are the objects of the overlay that the read asks for. */
const laidOver = <A>(stored: Array<Live<A>>, overlay: Overlay, written: Iterable<Live | undefined>): Array<Live<A>> =>
  overlay === undefined || overlay.size === 0
    ? stored
    : [...stored.filter((object) => !overlay.has(keyOf(object))), ...[...written].filter(isObject<A>)]

/** Up to this many namespaces, asking each store is cheaper than keeping an index across them. */
const FEW_NAMESPACES = 32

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
  const valuesOf = (name: string, object: Live | undefined): ReadonlyArray<string> =>
    isObject<A>(object) ? store.indexValues(name, object) : []

  let acrossNamespaces: LazyIndexes | undefined
  const followStores = (): LazyIndexes => {
    const indexes = new LazyIndexes(() => source.keys())
    source.addListener({
      onChange: ({ _tag, key }) => (_tag === "Deleted" ? indexes.onDeleted(key) : indexes.onChanged(key)),
    })
    return indexes
  }

  /** The reflectors of the `namespaces` that may have objects under a value of an index. */
  const membersWith = (name: string, value: string): Array<Reflector<A> | undefined> => {
    const { members } = source
    if (name === "namespace") return [members.get(value)]
    // In the middle of a batch, a store is ahead of its listeners.
    if (members.size <= FEW_NAMESPACES || source.applying) return [...members.values()]
    acrossNamespaces ??= followStores()
    const keys = acrossNamespaces.keys(name, value, (key) => valuesOf(name, source.get(key)))
    return [...new Set(Array.from(keys, (key) => members.get(splitKey(key).namespace)))]
  }

  const byIndex = (name: string, value: string, overlay: Overlay): Array<Live<A>> => {
    const storedIn = (one: Reflector<A> | undefined): Array<Live<A>> =>
      (one && Either.getOrUndefined(one.parts.store.byIndex(name, value))) ?? []
    const stored = source.namespaces ? membersWith(name, value).flatMap(storedIn) : storedIn(source.main)
    if (overlay === undefined || overlay.size === 0) return stored
    const indexes = overlay instanceof IndexedObjects ? overlay.indexes : new LazyIndexes(() => overlay.keys())
    const keys = indexes.keys(name, value, (key) => valuesOf(name, overlay.get(key)))
    return laidOver(
      stored,
      overlay,
      Array.from(keys, (key) => overlay.get(key)),
    )
  }

  const checkedReader = afterFreezeCheck(source, FiberRef.get(currentReader))

  /** Waits until the cache knows a namespace. A read that names none is about that of the handler's key. */
  const known = (namespace?: () => string | undefined): Effect.Effect<void, InformerStopped | Forbidden> =>
    Effect.flatMap(checkedReader, (reader): Effect.Effect<void, InformerStopped | Forbidden> => {
      const state = (): ReturnType<typeof stateOf> =>
        stateOf(source, source.namespaces && (namespace ? namespace() : reader?.namespace), reader)
      const now = state()
      if (source.exit !== undefined) return source.exit
      if (now === "known") return Effect.void
      if (now !== "pending") return Effect.fail(now)
      reader?.waitsFor(source)
      return Effect.zipRight(countedAsSyncWait(source.until(() => state() !== "pending")), known(namespace))
    })

  /** Once `ready` has succeeded, reads under the running controller's overlay. */
  const read = <E>(
    ready: Effect.Effect<unknown, E>,
    query: () => string,
    find: (overlay: Overlay) => Array<Live<A>>,
  ): Effect.Effect<Array<Live<A>>, E> =>
    Effect.flatMap(FiberRef.get(currentReader), (reader) => {
      const log = reader?.log
      const checked = log ? Effect.onError(ready, () => Effect.sync(() => log("failed"))) : ready
      return Effect.map(Effect.zipRight(checked, FiberRef.get(currentWriter)), (writer) => {
        const repeat = (): Array<Live<A>> => find(writer?.overlayOf(source))
        const objects = repeat()
        log?.({ source, query: query(), objects, repeat })
        return objects
      })
    })

  /** The indexes that are known to exist. None is ever removed. */
  const indexNames = new Set<string>()
  const checkIndex = (name: string, value: string): Effect.Effect<unknown, InvalidInput> =>
    indexNames.has(name) ? Effect.void : Either.map(store.byIndex(name, value), () => indexNames.add(name))

  return {
    synced: Effect.flatMap(checkedReader, (reader) => {
      if (!source.synced) reader?.waitsFor(source)
      return source.synced ? source.ready : countedAsSyncWait(source.ready)
    }),
    get: (ref) => {
      const find = (overlay: Overlay): Array<Live<A>> => {
        const key = source.keyFor(ref)
        const written = overlay?.get(key)
        const object = isObject<A>(written) ? written : source.get(key)
        return object === undefined ? [] : [object]
      }
      const ready = known(() => splitKey(source.keyFor(ref)).namespace)
      return Effect.map(
        read(ready, () => `get ${source.keyFor(ref)}`, find),
        (found) => Option.fromNullable(found[0]),
      )
    },
    list: read(
      known(),
      () => "list",
      (overlay) =>
        laidOver(
          source.collect(({ store }) => store.list()),
          overlay,
          overlay?.values() ?? [],
        ),
    ),
    byIndex: (name, value) =>
      read(
        Effect.flatMap(known(name === "namespace" ? () => value : undefined), () => checkIndex(name, value)),
        () => JSON.stringify([name, value]),
        (overlay) => byIndex(name, value, overlay),
      ),
  }
}
