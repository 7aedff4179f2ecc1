import * as Either from "effect/Either"
import { stringAt } from "../internal/json.js"
import type { MatchCondition, MutatingWebhook } from "../kinds/types/AdmissionregistrationV1.js"
import { checkDuration } from "../model/duration.js"
import { refuse } from "../model/input.js"
import type { InvalidInput } from "../model/KubeError.js"
import type { LabelSelector } from "../model/MetaV1.js"
import { isQualifiedName, isSubdomain, type Labels, parseLabels } from "../model/selectors.js"
import type { AdmissionHook, Hook, Operation } from "./hook.js"
import { readsObject, replicasPathOf, withSubresources } from "./subresources.js"

/** A hook's entry in a mutating or validating webhook configuration, but for where to call it. */
export type Registration = Omit<MutatingWebhook, "clientConfig">

const OPERATIONS: ReadonlyArray<Operation> = ["CREATE", "UPDATE", "DELETE"]
const OPERATORS = { in: "In", notin: "NotIn", exists: "Exists", absent: "DoesNotExist" } as const

const selectorOf = (field: string, labels: Labels | undefined): Either.Either<LabelSelector, InvalidInput> =>
  Either.gen(function* () {
    const requirements = yield* Either.orElse(parseLabels(labels), ({ detail }) => refuse(field, detail))
    const matchExpressions = yield* Either.all(
      requirements.map(({ key, operator, values }) =>
        operator === "<" || operator === ">"
          ? refuse(field, `a webhook's selector cannot compare ${key} with ${operator}`)
          : Either.right({ key, operator: OPERATORS[operator], ...(values.length > 0 && { values: [...values] }) }),
      ),
    )
    return matchExpressions.length > 0 ? { matchExpressions } : {}
  })

const checkSubresources = (hook: AdmissionHook<unknown>): Either.Either<void, InvalidInput> => {
  const { subresources = [], scale } = hook.rules
  if (
    !Array.isArray(subresources) ||
    !subresources.every((it) => typeof it === "string" && /^[a-z][a-z0-9]*$/.test(it))
  ) {
    return refuse("subresources", 'expected a list of names, such as "status"')
  }
  if (scale !== undefined && scale !== false && !/^\.spec(\.[^.]+)+$/.test(scale?.specReplicasPath)) {
    return refuse("scale", 'expected false, or a path such as { specReplicasPath: ".spec.replicas" }')
  }
  const unchangeable = subresources.find((subresource) => readsObject({ ...hook, subresource }))
  if (hook.type === "mutating" && unchangeable !== undefined) {
    return refuse("subresources", `a request to ${unchangeable} does not hold the object, so it can only be validated`)
  }
  return subresources.includes("scale") && replicasPathOf(hook) === undefined
    ? refuse("scale", "the resource does not say where its replicas are, so give specReplicasPath")
    : Either.void
}

const conditionsOf = (hook: AdmissionHook<unknown>): Either.Either<Array<MatchCondition>, InvalidInput> => {
  const { matchConditions = [] } = hook.rules
  const isValid = (it: unknown): boolean =>
    isQualifiedName(stringAt(it, "name") ?? "") && Boolean(stringAt(it, "expression")?.trim())
  if (!Array.isArray(matchConditions) || !matchConditions.every(isValid)) {
    return refuse("matchConditions", 'expected a list of { name, expression }, with names such as "not-nodes"')
  }
  // The API server would evaluate a condition on `object` with the Scale or the Eviction, and fail.
  const applies = ({ expression }: MatchCondition): boolean =>
    !readsObject(hook) || !/(?<![.\w])(?:object|oldObject)\b/.test(expression.replace(/"[^"]*"|'[^']*'/g, ""))
  return Either.right(matchConditions.filter(applies).map(({ name, expression }) => ({ name, expression })))
}

/** Checks a hook's rules, and gives them in the API's form. A selector that was not given is empty, and selects all. */
export const registrationOf = (hook: AdmissionHook<unknown>): Either.Either<Registration, InvalidInput> =>
  Either.gen(function* () {
    const { name, resource, rules, subresource } = hook
    const { operations = ["CREATE", "UPDATE"], failurePolicy = "Fail", reinvocationPolicy = "Never" } = rules
    if (name.split(".").length < 3) {
      return yield* refuse("name", 'the API server wants at least three parts, as in "rules.example.com"')
    }
    yield* checkSubresources(hook)
    const matchConditions = yield* conditionsOf(hook)
    const least = rules.subresources?.length ? 0 : 1
    if (!Array.isArray(operations) || operations.length < least || !operations.every((it) => OPERATIONS.includes(it))) {
      return yield* refuse("operations", `expected a list with one or more of ${OPERATIONS.join(", ")}`)
    }
    if (failurePolicy !== "Fail" && failurePolicy !== "Ignore") {
      return yield* refuse("failurePolicy", 'expected "Fail" or "Ignore"')
    }
    if (reinvocationPolicy !== "Never" && reinvocationPolicy !== "IfNeeded") {
      return yield* refuse("reinvocationPolicy", 'expected "Never" or "IfNeeded"')
    }
    const timeout = yield* checkDuration("timeout", rules.timeout ?? "10 seconds", { min: 1000, max: 30_000 })
    const objectSelector = yield* selectorOf("labels", rules.labels)
    return {
      name,
      admissionReviewVersions: ["v1"],
      sideEffects: "NoneOnDryRun",
      failurePolicy,
      // An object that is written in another version is converted to the hook's.
      matchPolicy: "Equivalent",
      timeoutSeconds: Math.ceil(timeout / 1000),
      objectSelector: readsObject(hook) ? {} : objectSelector,
      namespaceSelector: yield* selectorOf("namespaceLabels", rules.namespaceLabels),
      rules: [
        {
          apiGroups: [resource.group],
          apiVersions: [resource.version],
          resources: [subresource === undefined ? resource.plural : `${resource.plural}/${subresource}`],
          operations: subresource === undefined ? [...new Set(operations)] : ["CREATE", "UPDATE", "CONNECT"],
          scope: resource.namespaced ? "Namespaced" : "Cluster",
        },
      ],
      ...(matchConditions.length > 0 && { matchConditions }),
      ...(hook.type === "mutating" && { reinvocationPolicy }),
    }
  }).pipe(Either.orElse(({ field, detail }) => refuse(field, `${detail}, for the hook ${JSON.stringify(hook.name)}`)))

/** Refuses hooks that could not be served together, or that the API server would not register. */
export const checkHooks = (hooks: ReadonlyArray<Hook<unknown>>): Either.Either<void, InvalidInput> =>
  Either.gen(function* () {
    const names = new Set<string>()
    const checkName = (name: string): Either.Either<unknown, InvalidInput> => {
      if (typeof name !== "string" || !isSubdomain(name)) {
        return refuse("name", `${JSON.stringify(name)} is not a DNS name such as "rules.example.com"`)
      }
      if (names.has(name)) return refuse("name", `two hooks are called ${JSON.stringify(name)}`)
      return Either.right(names.add(name))
    }
    for (const hook of hooks) {
      yield* checkName(hook.name)
      if (hook.type === "conversion") continue
      yield* registrationOf(hook)
      for (const derived of withSubresources(hook)) if (derived !== hook) yield* checkName(derived.name)
    }
  })
