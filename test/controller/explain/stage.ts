import { it } from "@effect/vitest"
import { Effect } from "effect"
import { Client, Controller, Kinds } from "effect-kube"
import { onCluster } from "../../support/watching.js"

export const { Secret } = Kinds

export const test = (name, body, options) => it.effect(name, onCluster(body, options))

export const explain = (name = "a") => Controller.explain("tester", { name })

export const overview = Effect.map(Controller.overview, ({ controllers }) => controllers[0])

/** The causes of a key's last run. */
export const causes = (name) => Effect.map(explain(name), ({ runs }) => runs.at(-1).causes)

export const types = (name) => Effect.map(causes(name), (all) => all.map(({ type }) => type))

/** A merge patch by another manager. */
export const patchAs = (fieldManager, resource, name, body) =>
  Effect.flatMap(Client, (client) => client.patch(resource, { name }, { type: "merge", body }, { fieldManager }))

export const putSecret = (name, stringData, options, metadata) =>
  Effect.flatMap(Client, (client) => client.apply(Secret, { metadata: { name, ...metadata }, stringData }, options))
