// A replica cannot answer its hooks until it has started, and a start writes: the Secret, the definitions, and whatever
// `provide` does. If every replica is dead, those writes would be refused for ever. So meanwhile they skip the hooks.
import { randomBytes } from "node:crypto"
import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import { fetchJson } from "../../client/read.js"
import type { ClientService } from "../../client/service.js"
import { at } from "../../internal/json.js"
import { sleep } from "../../internal/time.js"
import * as Kinds from "../../kinds/Kinds.js"
import type { MatchCondition, MutatingWebhook } from "../../kinds/types/AdmissionregistrationV1.js"
import type { ClientError } from "../../model/KubeError.js"
import type { Configuration } from "./configurations.js"
import { retryRaces } from "./objects.js"

/** The time at which a condition lapses follows this, in case its replica is killed before it can remove it. */
const PREFIX = "effect-kube/starting-"
const LIFETIME_MILLIS = 10 * 60_000
/** A hook may have 64 conditions, and a replica that is killed at each start leaves one each time. */
const MAX_EXEMPTIONS = 16
/** How long the API servers get to load a changed configuration. */
const PROPAGATION_MILLIS = 1000

const POD_UID = "authentication.kubernetes.io/pod-uid"

const isExemption = ({ name }: MatchCondition): boolean => name.startsWith(PREFIX)

export const hasLapsed = (condition: MatchCondition, now: number): boolean =>
  isExemption(condition) && !(Number.parseInt(condition.name.slice(PREFIX.length), 10) > now)

/** The conditions by which starting replicas are exempt from a hook. */
export const exemptionsOf = (entry: MutatingWebhook | undefined): Array<MatchCondition> =>
  entry?.matchConditions?.filter(isExemption) ?? []

export const withoutConditions = (
  entry: MutatingWebhook,
  isUnwanted: (condition: MatchCondition) => boolean,
): MutatingWebhook =>
  entry.matchConditions ? { ...entry, matchConditions: entry.matchConditions.filter((it) => !isUnwanted(it)) } : entry

const whoAmI = (client: ClientService): Effect.Effect<unknown, ClientError> => {
  const resource = Kinds.SelfSubjectReview
  const body = { apiVersion: resource.apiVersion, kind: resource.kind }
  return Effect.map(fetchJson(client, { verb: "create", resource, body }), (json) => at(json, "status", "userInfo"))
}

/** CEL that is true of everybody else. A Pod's token tells it from the other replicas, from Kubernetes 1.30. */
export const isAnotherCaller = (info: unknown): string => {
  const [user, key, pod] = [at(info, "username"), POD_UID, at(info, "extra", POD_UID)].map((it) => JSON.stringify(it))
  const another = `request.userInfo.username != ${user}`
  if (pod === undefined) return another
  const given = "request.userInfo.extra"
  return `${another} || !has(${given}) || !(${key} in ${given}) || ${given}[${key}] != ${pod}`
}

const coversOwnObjects = ({ rules = [] }: MutatingWebhook): boolean =>
  rules.some(({ resources = [] }) => resources.includes("secrets") || resources.includes("customresourcedefinitions"))

/**
 * Exempts this replica's writes from the registered hooks that could refuse its start, and gives the effect that ends
 * the exemption. Closing the scope ends it too.
 */
export const exemptStart = (
  client: ClientService,
  configurations: ReadonlyArray<Configuration>,
  mayWriteAnything: boolean,
): Effect.Effect<Effect.Effect<void, ClientError>, ClientError, Scope.Scope> =>
  Effect.gen(function* () {
    const isInTheWay = (entry: MutatingWebhook): boolean => mayWriteAnything || coversOwnObjects(entry)
    const stored = yield* Effect.forEach(configurations, ({ read }) => read)
    const inTheWay = stored.flatMap((it) => it?.webhooks ?? []).filter(isInTheWay)
    if (inTheWay.length === 0) return Effect.void

    const changeEntries = (change: (entry: MutatingWebhook) => MutatingWebhook): Effect.Effect<void, ClientError> =>
      Effect.forEach(
        configurations,
        ({ read, write }) =>
          Effect.gen(function* () {
            const current = yield* read
            if (current?.webhooks?.some(isInTheWay)) yield* write(current, { webhooks: current.webhooks.map(change) })
          }).pipe(retryRaces),
        { discard: true },
      )

    // Before 1.28 a server has neither this review nor match conditions. There a hook that cannot be called is ignored.
    const user = yield* Effect.catchIf(
      whoAmI(client),
      ({ _tag }) => ["NotFound", "Forbidden", "Invalid"].includes(_tag),
      () => Effect.succeed(undefined),
    )
    const name = `${PREFIX}${(yield* Clock.currentTimeMillis) + LIFETIME_MILLIS}-${randomBytes(4).toString("hex")}`
    const expression = user === undefined ? undefined : isAnotherCaller(user)
    const exempt = (entry: MutatingWebhook): MutatingWebhook => {
      if (!isInTheWay(entry)) return entry
      if (expression === undefined) return { ...entry, failurePolicy: "Ignore" }
      const exemptions = [...exemptionsOf(entry), { name, expression }].slice(-MAX_EXEMPTIONS)
      const own = withoutConditions(entry, isExemption).matchConditions ?? []
      return { ...entry, matchConditions: [...own, ...exemptions] }
    }
    const restore = (entry: MutatingWebhook): MutatingWebhook => {
      const failurePolicy = inTheWay.find((before) => before.name === entry.name)?.failurePolicy
      if (expression === undefined) return failurePolicy ? { ...entry, failurePolicy } : entry
      // An earlier container of this Pod may have left one.
      const isOfThisPod = (it: MatchCondition): boolean => expression.includes(POD_UID) && it.expression === expression
      return withoutConditions(entry, (it) => it.name === name || isOfThisPod(it))
    }

    let hasEnded = false
    const end = Effect.gen(function* () {
      if (hasEnded) return
      yield* changeEntries(restore)
      hasEnded = true
      yield* sleep(PROPAGATION_MILLIS)
    })
    yield* Effect.addFinalizer(() =>
      Effect.catchAll(end, ({ message }) =>
        Effect.logWarning(`Cannot end the start's exemption from hooks: ${message}`),
      ),
    )
    yield* changeEntries(exempt)
    yield* sleep(PROPAGATION_MILLIS)
    return end
  })
