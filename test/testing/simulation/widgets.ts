import { Effect, Layer, Option, Random } from "effect"
import { Client, Conditions, Controller, Filter, Informer, Kinds, Resource } from "effect-kube"
import { Audit } from "./audit.js"

/** The controller under test. Whatever it writes depends on all that it reads, so that a lost change shows. */

export const Widget = Resource.make({ group: "example.com", version: "v1", kind: "Widget", plural: "widgets" })

export const NAMES = ["a", "b", "c"]

export const wantedData = (widget, theme) => ({
  size: String(widget.spec.size),
  colour: theme?.metadata.annotations?.colour ?? "none",
})

/** Ways to write a child. Each takes another path through the handling of own writes. */
const WRITE_CHILD = {
  apply: (client, widget, manifest) => client.apply(Kinds.ConfigMap, manifest, { owner: widget }),
  update: (client, widget, manifest, cached) =>
    cached === undefined
      ? client.create(Kinds.ConfigMap, manifest, { owner: widget })
      : client.update(Kinds.ConfigMap, { ...cached, data: manifest.data }),
  patch: (client, widget, manifest, cached) =>
    cached === undefined
      ? client.create(Kinds.ConfigMap, manifest, { owner: widget })
      : client.patch(Kinds.ConfigMap, cached, { type: "merge", body: { data: manifest.data } }),
}

export const STYLES = Object.keys(WRITE_CHILD)

export const operator = ({ ownWrites, style, concurrency, finalizer, filtered, informers }, elect) => {
  class Widgets extends Informer.Tag()("Widgets", Widget, informers) {}
  class Children extends Informer.Tag()("Children", Kinds.ConfigMap, informers) {}
  class Themes extends Informer.Tag()("Themes", Kinds.Service, { ...informers, labels: { active: "true" } }) {}

  const reconcile = (widget) =>
    Effect.gen(function* () {
      const client = yield* Client
      const { name, uid } = widget.metadata
      const theme = Option.getOrUndefined(yield* (yield* Themes).get("theme"))
      const data = wantedData(widget, theme)
      const cached = Option.getOrUndefined(yield* (yield* Children).get(name))
      // The child of an earlier widget of this name is on its way out, and its deletion wakes this key.
      if (cached !== undefined && cached.metadata.ownerReferences?.[0]?.uid !== uid) return
      if (style === "apply" || cached?.data?.size !== data.size || cached?.data?.colour !== data.colour) {
        yield* WRITE_CHILD[style](client, widget, { metadata: { name }, data }, cached)
      }
      const message = `size ${data.size}`
      const ready = widget.status?.conditions?.find(({ type }) => type === "Ready")
      if (ready?.message === message && !filtered) return
      yield* Conditions.set(Widget, widget, { type: "Ready", status: "True", reason: "Built", message })
    })

  const controller = Controller.run({
    name: "widget",
    for: Widgets,
    filter: filtered ? Filter.generationChanged : undefined,
    owns: [Children],
    watches: [Controller.watch(Themes, () => NAMES)],
    reconcile,
    cleanup: finalizer ? () => Effect.flatMap(Random.nextIntBetween(0, 300), Effect.sleep) : undefined,
    backoff: { initial: "200 millis" },
    ownWrites,
    concurrency,
  })
  return Effect.gen(function* () {
    for (const tag of [Widgets, Children, Themes]) yield* Effect.flatMap(tag, Audit.follow)
    // A term that is lost is followed by another campaign, on the same caches.
    yield* Effect.retry(elect(Effect.zipRight(Audit.newTerm, controller)), {
      while: (error) => error._tag === "LeadershipLost",
    })
  }).pipe(Effect.provide(Layer.mergeAll(Widgets.layer, Children.layer, Themes.layer)))
}
