import { HttpClient } from "@effect/platform/HttpClient"
import * as Cause from "effect/Cause"
import * as Effect from "effect/Effect"
import * as FiberRef from "effect/FiberRef"
import * as HashSet from "effect/HashSet"
import * as Layer from "effect/Layer"
import * as Logger from "effect/Logger"
import { Connection } from "../../client/Connection.js"
import * as Kube from "../../Kube.js"
import { describeThrown } from "../../model/thrown.js"
import type { Plugin } from "../../plugin/Plugin.js"
import { makeHttpClient } from "../http.js"
import type { Dice } from "./dice.js"
import type { Journal } from "./journal.js"
import type { Loop } from "./loop.js"
import type { Scenario } from "./scenario.js"
import type { Wire } from "./wire.js"

/** What all parts of one run share. */
export interface World {
  readonly scenario: Scenario
  readonly loop: Loop
  readonly dice: Dice
  readonly journal: Journal
  readonly wire: Wire
}

/** A cause in one line, without the stacks and fiber ids that differ from run to run. */
export const describeCause = (cause: Cause.Cause<unknown>): string =>
  Cause.isInterruptedOnly(cause)
    ? "it was interrupted"
    : [...Cause.defects(cause), ...Cause.failures(cause)].map((thrown) => describeThrown(thrown)).join("; ")

/** Sends an actor's logs to the trace. The SDK survives a defect in a handler and logs it, so it is caught here. */
const loggerOf = ({ journal }: World, actor: string): Logger.Logger<unknown, void> =>
  Logger.make(({ logLevel, message, cause }) => {
    const parts: ReadonlyArray<unknown> = Array.isArray(message) ? message : [message]
    const said = parts.map((part) => (typeof part === "string" ? part : describeThrown(part))).join(" ")
    const text = Cause.isEmpty(cause) ? said : `${said}: ${describeCause(cause)}`
    journal.note(actor, `${logLevel.label} ${text}`)
    if (Cause.isDie(cause)) journal.violate("no-defects", `${actor} logged a defect. ${text}`)
  })

export const logsOf = (
  world: World,
  actor: string,
): (<A, E, R>(self: Effect.Effect<A, E, R>) => Effect.Effect<A, E, R>) =>
  Effect.locally(FiberRef.currentLoggers, HashSet.make(loggerOf(world, actor)))

/** The services of one actor, on a connection of its own. */
export const servicesOf = (
  world: World,
  actor: string,
  plugins: ReadonlyArray<Plugin> = [],
): Layer.Layer<Kube.Services> =>
  Layer.provide(Kube.layer({ plugins }), [
    Layer.orDie(Connection.layer({ ...world.scenario.cluster?.connection, server: "https://test-cluster.invalid" })),
    Layer.succeed(HttpClient, makeHttpClient(world.wire, actor)),
  ])

/** Notes a failure, which for a process or a rival is no violation unless it is a defect. */
export const noteFailure = ({ journal }: World, actor: string, cause: Cause.Cause<unknown>): Effect.Effect<void> =>
  Effect.sync(() => {
    if (Cause.isDie(cause)) journal.violate("no-defects", `${actor} died: ${describeCause(cause)}`)
    if (!Cause.isInterruptedOnly(cause)) journal.note(actor, `failed: ${describeCause(cause)}`)
  })
