import * as Either from "effect/Either"
import type { MutatingWebhook } from "../kinds/types/AdmissionregistrationV1.js"
import { checkDuration } from "../model/duration.js"
import { InvalidInput } from "../model/KubeError.js"
import type { LabelSelector } from "../model/MetaV1.js"
import { isSubdomain, type Labels, parseLabels } from "../model/selectors.js"
import type { AdmissionHook, Hook, Operation } from "./hook.js"

/** A hook's entry in a mutating or validating webhook configuration, but for where to call it. */
export type Registration = Omit<MutatingWebhook, "clientConfig">

const OPERATIONS: ReadonlyArray<Operation> = ["CREATE", "UPDATE", "DELETE"]
const OPERATORS = { in: "In", notin: "NotIn", exists: "Exists", absent: "DoesNotExist" } as const

const refuse = (field: string, detail: string): Either.Either<never, InvalidInput> =>
  Either.left(new InvalidInput({ field, detail }))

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

/** Checks a hook's rules, and gives them in the API's form. A selector that was not given is empty, and selects all. */
export const registrationOf = (hook: AdmissionHook<unknown>): Either.Either<Registration, InvalidInput> =>
  Either.gen(function* () {
    const { name, resource, rules } = hook
    const { operations = ["CREATE", "UPDATE"], failurePolicy = "Fail", reinvocationPolicy = "Never" } = rules
    if (name.split(".").length < 3) {
      return yield* refuse("name", 'the API server wants at least three parts, as in "rules.example.com"')
    }
    if (!Array.isArray(operations) || operations.length === 0 || !operations.every((it) => OPERATIONS.includes(it))) {
      return yield* refuse("operations", `expected a list with one or more of ${OPERATIONS.join(", ")}`)
    }
    if (failurePolicy !== "Fail" && failurePolicy !== "Ignore") {
      return yield* refuse("failurePolicy", 'expected "Fail" or "Ignore"')
    }
    if (reinvocationPolicy !== "Never" && reinvocationPolicy !== "IfNeeded") {
      return yield* refuse("reinvocationPolicy", 'expected "Never" or "IfNeeded"')
    }
    const timeout = yield* checkDuration("timeout", rules.timeout ?? "10 seconds", { min: 1000, max: 30_000 })
    return {
      name,
      admissionReviewVersions: ["v1"],
      sideEffects: "NoneOnDryRun",
      failurePolicy,
      // An object that is written in another version is converted to the hook's.
      matchPolicy: "Equivalent",
      timeoutSeconds: Math.ceil(timeout / 1000),
      objectSelector: yield* selectorOf("labels", rules.labels),
      namespaceSelector: yield* selectorOf("namespaceLabels", rules.namespaceLabels),
      rules: [
        {
          apiGroups: [resource.group],
          apiVersions: [resource.version],
          resources: [resource.plural],
          operations: [...new Set(operations)],
          scope: resource.namespaced ? "Namespaced" : "Cluster",
        },
      ],
      ...(hook.type === "mutating" && { reinvocationPolicy }),
    }
  }).pipe(Either.orElse(({ field, detail }) => refuse(field, `${detail}, for the hook ${JSON.stringify(hook.name)}`)))

/** Refuses hooks that could not be served together, or that the API server would not register. */
export const checkHooks = (hooks: ReadonlyArray<Hook<unknown>>): Either.Either<void, InvalidInput> =>
  Either.gen(function* () {
    const names = new Set<string>()
    for (const hook of hooks) {
      const { name } = hook
      if (typeof name !== "string" || !isSubdomain(name)) {
        yield* refuse("name", `${JSON.stringify(name)} is not a DNS name such as "rules.example.com"`)
      }
      if (names.has(name)) yield* refuse("name", `two hooks are called ${JSON.stringify(name)}`)
      names.add(name)
      if (hook.type !== "conversion") yield* registrationOf(hook)
    }
  })
