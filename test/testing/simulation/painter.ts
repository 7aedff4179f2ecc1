import { Effect } from "effect"
import { Client, Controller, Kinds } from "effect-kube"
import { CurrentWorld } from "../../../src/testing/simulation/world.js"
import { NAMES } from "./definition.js"

/** A rival controller on the same connection. It applies other fields of each widget, and wants one child for them all. */

export const PALETTE = "palette"

/** Two spellings that decode to one `Date`. */
export const dryingTime = ({ spec }) => `2030-01-02T03:04:05.${spec.size % 2 === 0 ? "123" : "123456789"}Z`

export const painter = ({ resource, Widgets, Children }, { ownWrites, concurrency }) =>
  Controller.run({
    name: "painter",
    for: Widgets,
    owns: [Children],
    // The others try again once the child is free.
    watches: [Controller.watch(Children, ({ metadata }) => (metadata.name === PALETTE ? NAMES : []))],
    backoff: { initial: "200 millis" },
    ownWrites,
    concurrency,
    reconcile: (widget) =>
      Effect.gen(function* () {
        const client = yield* Client
        const { name, uid, deletionTimestamp } = widget.metadata
        if (deletionTimestamp) return
        const metadata = { name, uid, labels: {}, annotations: { painted: "true" } }
        yield* client.apply(resource, { metadata, spec: { driesAt: dryingTime(widget) } })
        // All but one widget are refused, and do without.
        yield* client
          .apply(Kinds.ConfigMap, { metadata: { name: PALETTE }, data: { for: name } }, { owner: widget })
          .pipe(Effect.catchTag("InvalidInput", () => Effect.void))
      }),
  })

const ownerOf = (stored) => stored?.object.metadata.ownerReferences?.find(({ controller }) => controller)

export const guardChildren = Effect.map(CurrentWorld, ({ wire, journal }) =>
  wire.listeners.push(({ key, before, after }, { client }) => {
    const [from, to] = [ownerOf(before), ownerOf(after)]
    if (from && to && from.uid !== to.uid && wire.server.storage.withUid(from.uid)) {
      journal.violate("no child changes hands", `${client} took ${key} from ${from.name} for ${to.name}`)
    }
  }),
)
