import * as Effect from "effect/Effect"
import { type ClientService, Controller, Informer, Kinds } from "effect-kube"

/**
 * Copies the ConfigMaps of one namespace from the cluster in context to the cluster of `target`.
 * An owner reference cannot cross clusters, so `cleanup` deletes each copy, under a finalizer on the original.
 */
export const mirror = (namespace: string, target: ClientService) =>
  Controller.run({
    name: "mirror",
    for: Informer.make(Kinds.ConfigMap, { namespace }),
    reconcile: ({ metadata: { name }, data = {} }) =>
      Effect.asVoid(target.apply(Kinds.ConfigMap, { metadata: { namespace, name }, data })),
    cleanup: ({ metadata: { name } }) =>
      Effect.catchTag(target.delete(Kinds.ConfigMap, { namespace, name }), "NotFound", () => Effect.void),
  })
