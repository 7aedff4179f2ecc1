import { Effect, Record } from "effect"
import { Client, Kinds, LeaderElection } from "effect-kube"
import { CurrentWorld } from "../../../src/testing/simulation/world.js"
import { Audit, auditor, checkCauses, checkReasons } from "./audit.js"
import { oneOf, percent, weighted } from "./chance.js"
import { expiringTokens } from "./credentials.js"
import { install, NAMES, PlainWidget, Widget } from "./definition.js"
import { guardFields } from "./fields.js"
import { lastRound } from "./lastRound.js"
import { addressesOf, member, membersAreListed } from "./members.js"
import { deletionsFinish, widgetsAreBuilt, widgetsArePainted } from "./outcome.js"
import { guardChildren } from "./painter.js"
import { create, rivals } from "./rivals.js"
import { relistAfterUpgrades } from "./server.js"
import { installVault, keeper, TOKENS, vaultRivals } from "./vaults.js"
import { installWebhook } from "./webhook.js"
import { MARKS, operator, STYLES } from "./widgets.js"

/** The SDK's own scenario. Each seed draws its cast and their options. */

/** The optional parts of the world, each with the percentage of seeds that have it. */
const SHARES = {
  schema: 60,
  undecodable: 40,
  upgrade: 20,
  webhook: 30,
  tokens: 30,
  cpu: 15,
  painter: 25,
  manages: 20,
  foreground: 15,
  vault: 25,
}

export const PARTS = Object.keys(SHARES)

const drawOptions = Effect.gen(function* () {
  const ownWrites = yield* oneOf("versions", "versions", "annotation", "annotation", "off")
  return {
    ownWrites,
    opaqueVersions: ownWrites !== "versions" && (yield* oneOf(false, false, true)),
    streamingLists: yield* weighted(["serve", 7], ["refuse", 1], ["fail", 1], ["silent", 1]),
    replicas: yield* weighted([1, 34], [2, 5], [3, 1]),
    members: yield* weighted([0, 18], [2, 1], [3, 1]),
    seconds: yield* weighted([8, 15], [20, 4], [60, 1]),
    memberForm: yield* oneOf("count", "lease"),
    sliceOnly: yield* oneOf(false, true),
    style: yield* oneOf(...STYLES),
    concurrency: yield* oneOf(1, 3),
    finalizer: yield* oneOf(false, true),
    filtered: yield* oneOf(false, false, true),
    mark: yield* oneOf(...MARKS),
    ...(yield* Effect.all(Record.map(SHARES, percent))),
    informers: {
      indexes: yield* oneOf(undefined, { uid: ({ metadata }) => [metadata.uid] }),
      streamingList: yield* oneOf(false, false, true),
      pageSize: yield* oneOf(2, 500),
      managedFields: yield* oneOf("keep", "keep", "drop"),
    },
  }
})

const ELECTION = { name: "widget", leaseDuration: "10 seconds", renewDeadline: "7 seconds", retryPeriod: "4 seconds" }

/** `overrides` fixes some of the options that a seed would draw. */
export const scenario = (overrides = {}) =>
  Effect.map(drawOptions, (drawn) => {
    const options = { ...drawn, ...overrides }
    const { replicas, opaqueVersions, streamingLists } = options
    const resource = options.schema ? Widget : PlainWidget
    const tokens = options.tokens ? expiringTokens() : undefined
    const last = lastRound(options)
    const audits = []
    const replica = Effect.gen(function* () {
      const { loop } = yield* CurrentWorld
      // The time at which a turn of the loop began, since a handler that computes delays the audit's own notes.
      const audit = yield* Audit.make(options.ownWrites, () => loop.lastTurn)
      audits.push(audit)
      if (tokens) yield* tokens.signIn
      const elect = replicas > 1 ? LeaderElection.run(ELECTION) : (work) => work
      yield* Effect.provideService(operator(options, { resource, elect, checkCopy: last.checkCopy }), Audit, audit)
    })
    return {
      cluster: { opaqueVersions, streamingLists, connection: tokens?.connection },
      faults: options.faults,
      duration: options.seconds * 1000 + (replicas > 1 ? 8000 : 0),
      secrets: options.vault ? TOKENS : [],
      plugins: [auditor, last.plugin],
      setup: Effect.all([
        Effect.log(JSON.stringify(options)),
        install,
        ...NAMES.slice(0, 2).map((name) => create(name)),
        Effect.flatMap(Client, (client) =>
          client.create(Kinds.Service, { metadata: { name: "theme" }, spec: { clusterIP: "None" } }),
        ),
        guardFields,
        guardChildren,
        relistAfterUpgrades,
        options.webhook ? installWebhook : Effect.void,
        options.vault ? installVault : Effect.void,
        tokens?.setup ?? Effect.void,
      ]),
      processes: Object.fromEntries([
        ...Array.from({ length: replicas }, (_, at) => [`replica${at + 1}`, replica]),
        ...addressesOf(options).map((ip, at) => [`member${at + 1}`, member(ip, options)]),
        ...(options.vault ? [["keeper", keeper(options)]] : []),
      ]),
      rivals: { ...rivals(resource, options), ...(options.vault && vaultRivals) },
      eventually: {
        "every widget is built": widgetsAreBuilt,
        "every widget is painted": options.painter ? widgetsArePainted : Effect.void,
        "every deletion finishes": deletionsFinish,
        "every member is listed": membersAreListed(options),
        "a reason for each reconcile": Effect.suspend(() => Effect.forEach(audits, checkReasons)),
        "the causes of each reconcile": Effect.suspend(() =>
          Effect.forEach(audits, (audit) => checkCauses(audit, options)),
        ),
        "the last round begins": last.begin,
      },
    }
  })
