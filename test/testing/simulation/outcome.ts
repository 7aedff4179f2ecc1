import { deepStrictEqual } from "node:assert"
import { Effect } from "effect"
import { Client, Kinds } from "effect-kube"
import { decodes, PlainWidget } from "./definition.js"
import { dryingTime, PALETTE } from "./painter.js"
import { isManaged, wantedData } from "./widgets.js"

/** What the server must hold once all is at rest. */

const same = (actual, wanted) => Effect.sync(() => deepStrictEqual(actual, wanted))
const list = (resource) => Effect.flatMap(Client, (client) => Effect.map(client.list(resource), ({ items }) => items))
const ownerUid = ({ metadata }) => metadata.ownerReferences?.[0]?.uid
const isLive = (widget) => decodes(widget) && !widget.metadata.deletionTimestamp

export const widgetsAreBuilt = Effect.gen(function* () {
  const theme = yield* (yield* Client).get(Kinds.Service, { name: "theme" })
  const active = theme.metadata.labels?.active === "true" ? theme : undefined
  const all = yield* list(PlainWidget)
  const widgets = all.filter((widget) => isLive(widget) && isManaged(widget))
  const exempt = all.filter((widget) => !widgets.includes(widget)).map(({ metadata }) => metadata.uid)
  const children = (yield* list(Kinds.ConfigMap)).filter(
    (child) => child.metadata.name !== PALETTE && !exempt.includes(ownerUid(child)),
  )
  yield* same(
    children.map((child) => [ownerUid(child), child.data]),
    widgets.map((widget) => [widget.metadata.uid, wantedData(widget, active)]),
  )
  for (const { spec, status } of widgets) {
    yield* same(status?.conditions?.find(({ type }) => type === "Ready")?.message, `size ${spec.size}`)
  }
})

/** Only a dependent may hold one up, and the controller's finalizer stays on no widget that is not its own. */
export const deletionsFinish = Effect.gen(function* () {
  for (const widget of yield* list(PlainWidget)) {
    const { name, deletionTimestamp, finalizers = [] } = widget.metadata
    if (!deletionTimestamp && (isManaged(widget) || !decodes(widget))) continue
    yield* same([name, finalizers.filter((finalizer) => finalizer !== "foregroundDeletion")], [name, []])
  }
})

export const widgetsArePainted = Effect.gen(function* () {
  for (const widget of (yield* list(PlainWidget)).filter(isLive)) {
    yield* same([widget.metadata.annotations?.painted, widget.spec.driesAt], ["true", dryingTime(widget)])
  }
})
