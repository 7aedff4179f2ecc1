import { Effect } from "effect"
import { Client, Conditions, Kinds } from "effect-kube"
import { aimedAt } from "../../../src/testing/simulation/aims.js"
import { OBSERVER } from "../../../src/testing/simulation/wire.js"
import { CurrentWorld, currentActor } from "../../../src/testing/simulation/world.js"
import { oneOf } from "./chance.js"
import { NAMES, PlainWidget, specText, upgrade } from "./definition.js"
import { compact, expireWatches, sendText, storedWidget } from "./server.js"

/** The other parties of the SDK's own scenario. Each is one step, which runs many times. */

const withClient = (use) => Effect.flatMap(Client, use)
const merge = (resource, name, body) =>
  withClient((client) => client.patch(resource, { name }, { type: "merge", body }))
const remove = (resource, name, options) => withClient((client) => client.delete(resource, { name }, options))
const onSome = (use) => Effect.flatMap(oneOf(...NAMES), use)

export const create = (name, size = 0) =>
  sendText("POST", "", `{"metadata":{"name":"${name}"},"spec":${specText(size)}}`)

const editors = () => {
  let serial = 0
  return {
    editor: onSome((name) =>
      Effect.catchTag(merge(PlainWidget, name, { spec: { size: ++serial } }), "NotFound", () => create(name)),
    ),
    recycler: onSome((name) =>
      Effect.flatMap(create(name), (status) => (status === 409 ? remove(PlainWidget, name) : Effect.void)),
    ),
    vandal: onSome((name) =>
      Effect.flatten(
        oneOf(merge(Kinds.ConfigMap, name, { data: { size: "wrong é✓" } }), remove(Kinds.ConfigMap, name)),
      ),
    ),
    designer: Effect.flatMap(oneOf("true", "true", "false"), (active) => {
      // YAML, in which an apply is read, takes a raw U+0085 for a line break.
      const annotations = { colour: `shade\u0085${++serial}` }
      return merge(Kinds.Service, "theme", { metadata: { labels: { active }, annotations } })
    }),
  }
}

/** Sets a condition of its own on the first widget, while the controller and another such writer set theirs. */
const conditionWriter = (resource, type) => {
  let serial = 0
  return Effect.gen(function* () {
    const widget = yield* withClient((client) => client.get(resource, { name: NAMES[0] }))
    const condition = { type, status: "True", reason: "Checked", message: `check ${++serial}` }
    yield* aimedAt([widget], Conditions.set(resource, widget, condition))
  })
}

const LARGEST_INT64 = "9223372036854775807"

/** Gives a widget a size that the Schema refuses, or replaces it by such a widget where no watch sees that. */
const breaker = onSome((name) =>
  Effect.gen(function* () {
    if (yield* oneOf(true, false)) return yield* sendText("PATCH", name, `{"spec":{"size":${LARGEST_INT64}}}`)
    const world = yield* CurrentWorld
    expireWatches(world)
    yield* Effect.zipRight(remove(PlainWidget, name), create(name, LARGEST_INT64)).pipe(
      Effect.locally(currentActor, OBSERVER),
    )
    compact(world)
  }),
)

/** Hands a widget over to some other controller, or back. */
const delegator = onSome((name) =>
  Effect.flatMap(oneOf("other", null), (owner) => merge(PlainWidget, name, { metadata: { labels: { class: owner } } })),
)

/** Deletes the second widget in the foreground, which a dependent holds up until the next step. */
const demolisher = Effect.gen(function* () {
  const name = NAMES[1]
  const widget = storedWidget(yield* CurrentWorld, name)
  if (widget === undefined) return
  if (widget.metadata.deletionTimestamp) return yield* merge(Kinds.Secret, name, { metadata: { finalizers: null } })
  const blocker = { metadata: { name, finalizers: ["example.com/slow"] } }
  yield* withClient((client) => client.apply(Kinds.Secret, blocker, { owner: widget }))
  yield* remove(PlainWidget, name, { propagation: "Foreground" })
})

export const rivals = (resource, options) => ({
  ...editors(),
  auditor: conditionWriter(resource, "Audited"),
  prober: conditionWriter(resource, "Probed"),
  ...(options.schema && options.undecodable && { breaker }),
  ...(options.upgrade && { upgrader: upgrade }),
  ...(options.manages && { delegator }),
  ...(options.foreground && { demolisher }),
})
