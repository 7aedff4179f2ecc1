// Keeps one configuration's list of hooks. During a rollout it holds those that every live replica serves: a replica
// removes a hook that it lacks at once, and adds one only when no replica lacks it.
import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import type { MutatingWebhook } from "../../kinds/types/AdmissionregistrationV1.js"
import type { ClientError } from "../../model/KubeError.js"
import type { AdmissionHook } from "../../webhook/hook.js"
import { toBase64 } from "../pem.js"
import type { Trust } from "./bundles.js"
import type { Configuration, Stored } from "./configurations.js"
import { clientConfigOf, pointsAt, webhookOf } from "./entries.js"
import { exemptionsOf, hasLapsed, withoutConditions } from "./exemption.js"
import type { Address, Settings } from "./settings.js"

export const REGISTRATION_CHECK_INTERVAL = 3000

/** The URL of the replica that started last. An empty list of hooks would not show it. */
const URL_ANNOTATION = "effect-kube/url"

/** Options for `register`. */
export interface RegisterOptions {
  readonly settings: Settings
  readonly address: Address
  /** Of both types. */
  readonly hooks: ReadonlyArray<AdmissionHook<unknown>>
  readonly trust: () => Trust
  readonly allReplicasServe: (hook: string) => Effect.Effect<boolean, ClientError>
  /** No other release can be running, so the replicas need not be asked. */
  readonly isFirstInstall: boolean
}

/** The hooks of one type, once they have been registered. */
export interface Registrar {
  /** Looks at the configuration, and does whatever is due. */
  readonly check: Effect.Effect<void, ClientError>
  /** The hooks that were registered, and have vanished. */
  readonly lost: () => ReadonlyArray<string>
  /** The hooks that wait for a replica which lacks them to go. */
  readonly waiting: () => ReadonlyArray<string>
}

const entryIn = (stored: Stored | undefined, name: string): MutatingWebhook | undefined =>
  stored?.webhooks?.find((entry) => entry.name === name)

/** A replica with another address has started since, and the list is now that one's to keep. */
const isSuperseded = ({ metadata, webhooks = [] }: Stored, address: Address): boolean => {
  const url = metadata.annotations?.[URL_ANNOTATION]
  if (url !== undefined && !("url" in address && address.url === url)) return true
  return webhooks.some(({ clientConfig }) => !pointsAt(address, clientConfig))
}

/** Replaces the configuration's whole list, so that a hook which is gone leaves nothing. */
export const register = (
  configuration: Configuration,
  options: RegisterOptions,
): Effect.Effect<Registrar, ClientError> =>
  Effect.gen(function* () {
    const { settings, address, trust, allReplicasServe } = options
    const entries = yield* Either.all(
      options.hooks
        .filter(({ type }) => type === configuration.type)
        .map((hook) => webhookOf(hook, clientConfigOf(address, hook.name, undefined), settings.skipNamespaces)),
    )
    const names = entries.map(({ name }) => name)
    const url = "url" in address ? address.url : null
    const annotationsFor = ({ metadata }: Stored): Record<string, string | null> => ({
      ...trust().annotations,
      ...((url ?? metadata.annotations?.[URL_ANNOTATION]) !== undefined && { [URL_ANNOTATION]: url }),
    })
    const withBundle = (entry: MutatingWebhook, stored: Stored): MutatingWebhook => {
      const { bundle } = trust()
      // A new hook borrows another's bundle, so that it works before the injector has seen it.
      const injected = (entryIn(stored, entry.name) ?? stored.webhooks?.[0])?.clientConfig.caBundle
      const caBundle = bundle === undefined ? injected : toBase64(bundle)
      return { ...entry, clientConfig: clientConfigOf(address, entry.name, caBundle) }
    }

    const before = yield* configuration.read
    let waiting: Array<string> = []
    for (const name of options.isFirstInstall ? [] : names) {
      if (entryIn(before, name) === undefined && !(yield* allReplicasServe(name))) waiting.push(name)
    }
    /** The configuration as of the last look at which no hook had vanished. */
    let intact = yield* configuration.update((stored) => ({
      annotations: annotationsFor(stored),
      webhooks: entries
        .filter(({ name }) => !waiting.includes(name))
        .map((entry) => {
          const matchConditions = [...(entry.matchConditions ?? []), ...exemptionsOf(entryIn(stored, entry.name))]
          return { ...withBundle(entry, stored), ...(matchConditions.length > 0 && { matchConditions }) }
        }),
    }))
    yield* configuration.tieToManifests(intact)
    const describe = (): string => `the ${intact.kind} ${intact.metadata.name}`
    if (waiting.length > 0) {
      yield* Effect.logInfo(`${waiting.join(", ")} will be added to ${describe()} once every replica serves it`)
    }

    let lost: Array<string> = []
    /** When each hook was first seen to be missing although every replica serves it. */
    let missingSince = new Map<string, number>()
    // A replica that has left the Service still answers for so long. And when the manifests are being deleted, this
    // replica is stopped before it would put a configuration back.
    const delay = Math.max(settings.shutdownDelay, REGISTRATION_CHECK_INTERVAL / 2)

    const check = Effect.gen(function* () {
      const stored = yield* configuration.read
      const now = yield* Clock.currentTimeMillis
      const isKeeper = stored === undefined || !isSuperseded(stored, address)
      const wasDeleted = stored?.metadata.uid !== intact.metadata.uid
      const missing = names.filter((name) => isKeeper && entryIn(stored, name) === undefined)
      const servable: Array<string> = []
      for (const name of missing) {
        if ((wasDeleted && entryIn(intact, name)) || (yield* allReplicasServe(name))) servable.push(name)
      }
      waiting = missing.filter((name) => !servable.includes(name))
      missingSince = new Map(servable.map((name) => [name, missingSince.get(name) ?? now]))
      const wasWhole = lost.length === 0
      lost = servable.filter((name) => entryIn(intact, name))
      if (lost.length === 0) intact = stored ?? intact
      else if (wasWhole) {
        yield* Effect.logWarning(`Writes are not being checked: ${lost.join(", ")} has vanished from ${describe()}`)
      }

      const due = servable.filter((name) => now - (missingSince.get(name) ?? now) >= delay)
      const isStale = ({ name, matchConditions = [] }: MutatingWebhook): boolean =>
        !names.includes(name) || matchConditions.some((condition) => hasLapsed(condition, now))
      if (!isKeeper || (due.length === 0 && !stored?.webhooks?.some(isStale))) return
      const { labels, annotations } = intact.metadata
      const mended = yield* configuration.update((current) => ({
        // Tools know their own objects by these.
        ...(wasDeleted && { labels: { ...labels, ...current.metadata.labels } }),
        annotations: {
          ...(wasDeleted && { ...annotations, ...current.metadata.annotations }),
          ...annotationsFor(current),
        },
        webhooks: entries.flatMap((entry) => {
          const registered = entryIn(current, entry.name)
          if (registered) return [withoutConditions(registered, (condition) => hasLapsed(condition, now))]
          return due.includes(entry.name) ? [withBundle(entry, current.webhooks?.length ? current : intact)] : []
        }),
      }))
      for (const name of due) missingSince.delete(name)
      lost = lost.filter((name) => !due.includes(name))
      if (lost.length === 0) intact = mended
      if (due.length > 0) yield* Effect.logInfo(`Added ${due.join(", ")} to ${describe()}`)
      yield* configuration.tieToManifests(mended)
    })
    return { check, lost: () => lost, waiting: () => waiting }
  })
