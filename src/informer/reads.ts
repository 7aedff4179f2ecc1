import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import * as FiberRef from "effect/FiberRef"
import * as Option from "effect/Option"
import { currentWriter } from "../client/writes.js"
import { type KubeObject, keyOf, type Live, nameOf, type ObjectRef, splitKey } from "../model/object.js"
import type { InformerStopped } from "./errors.js"
import type { Informer } from "./Informer.js"
import type { Core } from "./reflector.js"

type Overlay<A> = ReadonlyMap<string, Live<A>> | undefined

const laidOver = <A>(
  stored: Array<Live<A>>,
  overlay: Overlay<A>,
  belongs: (object: Live<A>) => boolean,
): Array<Live<A>> =>
  overlay === undefined || overlay.size === 0
    ? stored
    : [...stored.filter((object) => !overlay.has(keyOf(object))), ...[...overlay.values()].filter(belongs)]

/** The key that a name stands for. Its namespace defaults to the informer's, or else the connection's. */
export const resolveKey = ({ options }: Core<KubeObject>, ref: string | ObjectRef): string => {
  const { resource, watch, connection } = options
  const { name, namespace } = typeof ref === "string" ? splitKey(ref) : nameOf(ref)
  if (!resource.namespaced) return name
  return keyOf({ name, namespace: namespace ?? watch.namespace ?? connection?.namespace ?? "default" })
}

/** An informer's reads. They wait for the first sync, and inside a reconcile they see that controller's own writes. */
export const readsOf = <A extends KubeObject>(core: Core<A>): Pick<Informer<A>, "get" | "list" | "byIndex"> => {
  const { store } = core
  const overlay: Effect.Effect<Overlay<A>, InformerStopped> = Effect.zipRight(
    core.ready,
    Effect.map(FiberRef.get(currentWriter), (writer) => writer && core.overlays.get(writer)),
  )

  return {
    get: (ref) =>
      Effect.map(overlay, (written) => {
        const key = resolveKey(core, ref)
        return Option.fromNullable(written?.get(key) ?? store.get(key))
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
