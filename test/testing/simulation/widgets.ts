import { Effect, Layer, Option, Random } from "effect"
import { Client, Conditions, Controller, Filter, Informer, Kinds } from "effect-kube"
import { Simulation } from "effect-kube/testing"
import { aimedAt } from "../../../src/testing/simulation/aims.js"
import { Audit } from "./audit.js"
import { calculator, compute } from "./cpu.js"
import { NAMES } from "./definition.js"
import { painter } from "./painter.js"

/** The controller under test. Whatever it writes depends on all that it reads, so that a lost change shows. */

export const isManaged = ({ metadata }) => metadata.labels?.class === undefined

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

/** Ways to note a widget's size in its own metadata. None looks at the answer, in which a webhook may have changed it. */
const WRITE_MARK = {
  none: () => Effect.void,
  update: (client, resource, { metadata, ...widget }, size) =>
    metadata.labels?.size === size
      ? Effect.void
      : client.update(resource, { ...widget, metadata: { ...metadata, labels: { ...metadata.labels, size } } }),
  apply: (client, resource, { metadata: { name, uid } }, size) =>
    client.apply(resource, { metadata: { name, uid, labels: {}, annotations: { size } } }),
}

export const MARKS = Object.keys(WRITE_MARK)

export const operator = (options, { resource, elect, checkCopy, publish, run = Controller.run }) => {
  const { ownWrites, style, mark, concurrency, finalizer, filtered, informers } = options
  class Widgets extends Informer.Tag()("Widgets", resource, informers) {}
  class Children extends Informer.Tag()("Children", Kinds.ConfigMap, informers) {}
  class Themes extends Informer.Tag()("Themes", Kinds.Service, { ...informers, labels: { active: "true" } }) {}

  const reconcile = (widget) =>
    Effect.gen(function* () {
      const client = yield* Client
      const { name, uid } = widget.metadata
      yield* Simulation.check("only its own objects", isManaged(widget), `${name} is another controller's`)
      yield* checkCopy(widget)
      if (options.cpu) yield* compute
      yield* WRITE_MARK[mark](client, resource, widget, String(widget.spec.size))
      const theme = Option.getOrUndefined(yield* (yield* Themes).get("theme"))
      if (publish) yield* publish(widget, yield* Themes)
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
      const built = { type: "Ready", status: "True", reason: "Built", message }
      yield* aimedAt([widget], Conditions.set(resource, widget, built))
    })

  const cleanup = () => Effect.flatMap(Random.nextIntBetween(0, 300), Effect.sleep)

  const controller = run({
    name: "widget",
    for: Widgets,
    filter: filtered ? Filter.or(Filter.generationChanged, Filter.labelsChanged) : undefined,
    owns: [Children],
    watches: [Controller.watch(Themes, () => NAMES)],
    reconcile,
    ...(finalizer && { cleanup, cleanupUndecodable: cleanup }),
    ...(options.manages && { manages: isManaged, unselected: "cleanup" }),
    backoff: { initial: "200 millis" },
    ownWrites,
    concurrency,
  })
  const controllers = [
    controller,
    ...(options.painter ? [painter({ resource, Widgets, Children }, options)] : []),
    ...(options.cpu ? [calculator(Themes)] : []),
  ]
  const term = Effect.zipRight(Audit.newTerm, Effect.all(controllers, { concurrency: "unbounded" }))
  return Effect.gen(function* () {
    for (const tag of [Widgets, Children, Themes]) yield* Effect.flatMap(tag, Audit.follow)
    // A term that is lost is followed by another campaign, on the same caches.
    yield* Effect.retry(elect(term), {
      while: (error) => error._tag === "LeadershipLost",
    })
  }).pipe(Effect.provide(Layer.mergeAll(Widgets.layer, Children.layer, Themes.layer)))
}
