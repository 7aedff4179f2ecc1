import * as HttpClient from "@effect/platform/HttpClient"
import * as Cause from "effect/Cause"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as FiberRef from "effect/FiberRef"
import * as Layer from "effect/Layer"
import * as Logger from "effect/Logger"
import { Connection } from "../../client/Connection.js"
import { annotationsOf, levelOf, refOf } from "../../edition/effect3/simulation.js"
import { describeThrown } from "../../internal/thrown.js"
import * as Kube from "../../Kube.js"
import type { Plugin } from "../../plugin/Plugin.js"
import { Client } from "../../writes/Client.js"
import { makeHttpClient } from "../http.js"
import { withAims } from "./aims.js"
import type { Dice } from "./dice.js"
import type { Journal } from "./journal.js"
import type { Loop } from "./loop.js"
import type { Scenario } from "./scenario.js"
import type { Secrets } from "./secrets.js"
import { OBSERVER, type Wire } from "./wire.js"

/** What all parts of one run share. */
export interface World {
  readonly scenario: Scenario
  /** The scenario's times, in milliseconds. */
  readonly duration: number
  readonly patience: number
  readonly loop: Loop
  readonly dice: Dice
  readonly journal: Journal
  readonly wire: Wire
  readonly secrets: Secrets
}

/** Lets the SDK's own scenario reach the server and the loop. It is not part of the package's API. */
export class CurrentWorld extends Context.Tag("effect-kube/Simulation/CurrentWorld")<CurrentWorld, World>() {}

/** A cause in one line, without the stacks and fiber ids that differ from run to run. */
export const describeCause = (cause: Cause.Cause<unknown>): string =>
  Cause.isInterruptedOnly(cause)
    ? "it was interrupted"
    : [...Cause.defects(cause), ...Cause.failures(cause)].map((thrown) => describeThrown(thrown)).join("; ")

/** Who is running: the name on its requests and logs. */
export const currentActor: FiberRef.FiberRef<string> = FiberRef.unsafeMake(OBSERVER)

/** Sends logs to the trace. The SDK survives a defect in a handler and logs it, so such a defect is caught here. */
export const loggerOf = ({ journal, secrets }: World): Logger.Logger<unknown, void> =>
  Logger.make((entry) => {
    const { message, cause } = entry
    const actor = refOf(entry, currentActor)
    const parts: ReadonlyArray<unknown> = Array.isArray(message) ? message : [message]
    const said = parts.map((part) => describeThrown(part)).join(" ")
    const text = Cause.isEmpty(cause) ? said : `${said}: ${describeCause(cause)}`
    journal.note(actor, `${levelOf(entry)} ${text}`)
    secrets.check(`${actor} logged`, [parts, cause, annotationsOf(entry)])
    if (Cause.isDie(cause)) journal.violate("no-defects", `${actor} logged a defect. ${text}`)
  })

/** New services on a new connection. */
export const servicesOf = (
  { scenario, wire }: World,
  plugins: ReadonlyArray<Plugin> = [],
): Layer.Layer<Kube.Services> => {
  const http = HttpClient.transform(makeHttpClient(wire, OBSERVER), (_, request) =>
    Effect.flatMap(FiberRef.get(currentActor), (actor) => makeHttpClient(wire, actor).execute(request)),
  )
  const namespace = wire.server.access.account?.namespace
  return Kube.layer({ plugins }).pipe(
    (kube) =>
      Layer.flatMap(kube, (services) =>
        Layer.succeedContext(Context.add(services, Client, withAims(Context.get(services, Client)))),
      ),
    Layer.provide(
      Layer.orDie(
        Connection.layer({ namespace, ...scenario.cluster?.connection, server: "https://test-cluster.invalid" }),
      ),
    ),
    Layer.provide(Layer.succeed(HttpClient.HttpClient, http)),
  )
}

/** Notes a failure, which for a process or a rival is no violation unless it is a defect. */
export const noteFailure = (
  { journal, secrets }: World,
  actor: string,
  cause: Cause.Cause<unknown>,
): Effect.Effect<void> =>
  Effect.sync(() => {
    if (Cause.isDie(cause)) journal.violate("no-defects", `${actor} died: ${describeCause(cause)}`)
    if (!Cause.isInterruptedOnly(cause)) journal.note(actor, `failed: ${describeCause(cause)}`)
    secrets.check(`${actor} failed with an error that holds`, cause)
  })
