// Finds the operators to ask: the one on this machine if it has what is wanted, and otherwise those in the cluster.
import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import * as Layer from "effect/Layer"
import type * as Scope from "effect/Scope"
import { discover, thisMachine } from "../../host/kubeconfig/discover.js"
import * as Kubeconfig from "../../host/kubeconfig/Kubeconfig.js"
import type { ControllerOverview, Explanation } from "../../model/explanation.js"
import { resourceName } from "../../model/resources.js"
import type { OverviewAnswer } from "../../observability/answers.js"
import * as Discovery from "../../operations/discovery/Discovery.js"
import { Client } from "../../writes/Client.js"
import { UsageError } from "../error.js"
import { printable } from "../types/text.js"
import { askKey, askOverview, localOperator, type Operator } from "./operator.js"
import { findPods, type PodSearch } from "./pods.js"

export interface Search {
  /** The port on this machine, unless only the cluster is to be asked. */
  readonly localPort: number | undefined
  readonly kubeconfig: Kubeconfig.Options
  readonly pods: Omit<PodSearch, "likelyNamespaces">
  /** The object's namespace. */
  readonly namespace: string | undefined
}

export interface Found<A> {
  readonly found: ReadonlyArray<A>
  /** Why some replicas could not be asked. */
  readonly problems: ReadonlyArray<string>
}

export type OverviewFrom = OverviewAnswer & { readonly operator: string }
export type ExplanationFrom = Explanation & { readonly operator: string; readonly at: number }

export const NO_CONTROLLER = "no controller runs there; it is starting, or another replica leads"

type For = NonNullable<ControllerOverview["for"]>
type Failure = { readonly message: string }

interface Answer {
  readonly operator: Operator
  readonly overview: OverviewAnswer
}

const giveUp = (headline: string, problems: ReadonlyArray<string>): UsageError =>
  new UsageError({ message: [headline, ...problems.map((problem) => `  ${problem}`)].map(printable).join("\n") })

const askEach = <A, B>(all: ReadonlyArray<A>, ask: (one: A) => Effect.Effect<B, Failure>): Effect.Effect<Found<B>> =>
  Effect.map(
    Effect.forEach(all, (one) => Effect.either(ask(one)), { concurrency: 8 }),
    (results) => ({
      found: results.flatMap((result) => (Either.isRight(result) ? [result.right] : [])),
      problems: results.flatMap((result) => (Either.isLeft(result) ? [result.left.message] : [])),
    }),
  )

const survey = (operators: ReadonlyArray<Operator>): Effect.Effect<Found<Answer>> =>
  askEach(operators, (operator) => Effect.map(askOverview(operator), (overview) => ({ operator, overview })))

const surveyLocal = ({ localPort }: Search): Effect.Effect<Found<Answer>> =>
  survey(localPort === undefined ? [] : [localOperator(localPort)])

const surveyPods = (search: Search, guesses: ReadonlyArray<string>): Effect.Effect<Found<Answer>, Failure, Client> =>
  Effect.flatMap(Client, ({ connection }) => {
    const likelyNamespaces = [...guesses, search.namespace ?? connection.namespace, connection.namespace]
    return Effect.flatMap(findPods({ ...search.pods, likelyNamespaces }), survey)
  })

/** Gives what an Effect finds with a connection to the cluster. A failure becomes one more problem. */
const inCluster = <A>(
  search: Search,
  find: Effect.Effect<Found<A>, Failure, Client>,
): Effect.Effect<Found<A>, never, Scope.Scope> =>
  Layer.build(Layer.provide(Client.layer, Kubeconfig.layer(search.kubeconfig))).pipe(
    Effect.flatMap((context) => Effect.provide(find, context)),
    Effect.catchAll(({ message }) => Effect.succeed({ found: [], problems: [message] })),
  )

const resourcesOf = (answers: ReadonlyArray<Answer>): Array<For> =>
  answers.flatMap(({ overview }) => overview.controllers.flatMap((controller) => controller.for ?? []))

export const findOverviews = (search: Search): Effect.Effect<Found<OverviewFrom>, UsageError, Scope.Scope> =>
  Effect.gen(function* () {
    const local = yield* surveyLocal(search)
    const isLocal = local.found.some(({ overview }) => overview.controllers.length > 0)
    const pods = isLocal ? { found: [], problems: [] } : yield* inCluster(search, surveyPods(search, []))
    const found = [...local.found, ...pods.found].map(({ operator, overview }) => ({
      operator: operator.name,
      ...overview,
    }))
    if (found.length === 0) return yield* giveUp("Found no operator.", [...local.problems, ...pods.problems])
    return { found, problems: pods.problems }
  })

/** The usual spellings, which need no cluster. A short name is left to discovery. */
const isCalled = ({ kind, plural, group }: For, asked: string): boolean =>
  [kind.toLowerCase(), plural].some((name) => [name, `${name}.${group}`].includes(asked.toLowerCase()))

/** Those that hold the key. Failing that, a replica that should and does not know it, or one that says who should. */
const mostTelling = (told: ReadonlyArray<ExplanationFrom>): ReadonlyArray<ExplanationFrom> => {
  const here = told.filter(({ state }) => state !== "elsewhere")
  const known = here.filter(({ state }) => state !== "unknown")
  return known.length > 0 ? known : here.length > 0 ? here : told.slice(0, 1)
}

export const findExplanations = (
  search: Search,
  kind: string,
  name: string,
): Effect.Effect<Found<ExplanationFrom>, UsageError, Scope.Scope> =>
  Effect.gen(function* () {
    // As in kubectl. The operator's own default is the namespace that it runs in.
    const namespace =
      search.namespace ??
      Either.getOrUndefined(yield* Effect.either(discover(search.kubeconfig, thisMachine())))?.namespace ??
      "default"
    const explain = (answers: Found<Answer>, resource: string): Effect.Effect<Found<ExplanationFrom>> =>
      Effect.gen(function* () {
        const able = answers.found.filter((one) => resourcesOf([one]).some((other) => other.resource === resource))
        const { found, problems } = yield* askEach(able, ({ operator }) =>
          Effect.map(askKey(operator, resource, `${namespace}/${name}`), ({ at, explanations }) =>
            explanations.map((explanation) => ({ operator: operator.name, at, ...explanation })),
          ),
        )
        const others = answers.found
          .filter(() => able.length === 0)
          .map((one) => {
            const resources = resourcesOf([one]).map(({ resource }) => resource)
            const has = resources.length > 0 ? `its controllers are for ${resources.join(", ")}` : NO_CONTROLLER
            return `${one.operator.name}: ${has}`
          })
        return { found: mostTelling(found.flat()), problems: [...answers.problems, ...problems, ...others] }
      })

    const local = yield* surveyLocal(search)
    const [named = "", ...alike] = new Set(
      resourcesOf(local.found).flatMap((one) => (isCalled(one, kind) ? [one.resource] : [])),
    )
    if (alike.length > 0) return yield* giveUp(`${kind} is ambiguous: use ${[named, ...alike].join(" or ")}.`, [])
    const here = yield* explain(local, named)
    const isHeld = ({ found }: Found<ExplanationFrom>): boolean => found.some(({ state }) => state !== "elsewhere")
    if (isHeld(here)) return here

    const there = yield* inCluster(
      search,
      Effect.gen(function* () {
        const resource = yield* Discovery.resolve(kind)
        const byShortName = yield* explain(local, resourceName(resource))
        if (isHeld(byShortName)) return byShortName
        const pods = yield* surveyPods(search, [`${resource.kind.toLowerCase()}-system`])
        return yield* explain(pods, resourceName(resource))
      }),
    )
    const found = mostTelling([...there.found, ...here.found])
    if (found.length > 0) return { found, problems: there.problems }
    return yield* giveUp(`Found no controller for ${kind}.`, [...here.problems, ...there.problems])
  })
