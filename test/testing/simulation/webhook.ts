import { Effect } from "effect"
import { sameJson } from "../../../src/internal/json.js"
import { withMetadata } from "../../../src/testing/server/document.js"
import { CurrentWorld } from "../../../src/testing/simulation/world.js"
import { decodes } from "./definition.js"
import { WIDGETS } from "./server.js"

/** The first size that the webhook gives out. No rival counts as far. */
export const WEBHOOK_SIZES = 1_000_000

/** It then leaves writes alone, or nothing could come to rest. */
const MOST_CHANGES = 6

/** A mutating webhook that meddles with the controller's writes: it resizes the widget, or strips the new finalizer. */
export const installWebhook = Effect.map(CurrentWorld, ({ wire, dice, journal }) => {
  let changes = 0
  wire.server.admission.mutate = (object, old, { resource, name, query }) => {
    if (resource !== WIDGETS || query.fieldManager !== "widget" || query.dryRun || old === undefined) return object
    // A write that changes nothing must stay so, as in the last round of reconciles.
    if (sameJson(object, old)) return object
    if (changes === MOST_CHANGES || !decodes(object) || dice.chance(0.5)) return object
    changes++
    const { finalizers = [], managedFields } = old.metadata
    if (object.metadata.finalizers?.length > finalizers.length && dice.chance(0.7)) {
      journal.note("webhook", `strips the finalizer of ${name}`)
      return withMetadata(object, { finalizers, managedFields })
    }
    journal.note("webhook", `resizes ${name}`)
    return { ...object, spec: { ...object.spec, size: WEBHOOK_SIZES + changes } }
  }
})
