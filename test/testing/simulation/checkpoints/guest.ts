import { deepStrictEqual } from "node:assert"
import { Effect, Option } from "effect"
import { Client, Kinds } from "effect-kube"
import { decodes, PlainWidget } from "../definition.js"
import { isManaged } from "../widgets.js"

/**
 * A watched object that comes and goes, and a register outside the cluster in which each reconcile notes whether it is
 * there. A write to a child would not do: the next start would see that child changed, and reconcile its owner.
 */

export const GUEST = { metadata: { name: "guest", labels: { active: "true" } }, spec: { clusterIP: "None" } }

export const makeRegister = () => {
  const noted = new Map()
  return {
    publish: ({ metadata }, themes) =>
      Effect.map(themes.get(GUEST.metadata.name), (guest) => noted.set(metadata.uid, Option.isSome(guest))),
    isRight: Effect.gen(function* () {
      const client = yield* Client
      const isThere = (yield* client.list(Kinds.Service)).items.some(
        ({ metadata }) => metadata.name === GUEST.metadata.name,
      )
      for (const widget of (yield* client.list(PlainWidget)).items) {
        const { name, uid, deletionTimestamp } = widget.metadata
        if (decodes(widget) && isManaged(widget) && !deletionTimestamp)
          deepStrictEqual([name, noted.get(uid)], [name, isThere])
      }
    }),
  }
}
