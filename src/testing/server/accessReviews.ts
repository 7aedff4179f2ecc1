import { at, type JsonRecord, stringAt } from "../../internal/json.js"
import type { Access, User } from "./access.js"
import type { Call } from "./call.js"
import type { Served } from "./catalog.js"
import { listOf, recordOf } from "./document.js"
import { cause, invalid } from "./refusals.js"

const ADMINISTRATOR: User = { name: "admin", groups: ["system:masters", "system:authenticated"] }

const verdict = (access: Access, kind: string, user: User, spec: unknown): JsonRecord => {
  const [target, url] = [at(spec, "resourceAttributes"), at(spec, "nonResourceAttributes")]
  if (!target === !url) {
    const message = "exactly one of nonResourceAttributes or resourceAttributes must be specified"
    throw invalid(kind, "", [
      cause(target ? "spec.nonResourceAttributes" : "spec.resourceAttributes", "Invalid", message),
    ])
  }
  const text = (field: string): string => stringAt(target ?? url, field) ?? ""
  const resource = [text("resource"), text("subresource")].filter(Boolean).join("/")
  const action = target
    ? { verb: text("verb"), group: text("group"), resource, name: text("name") }
    : { verb: text("verb"), path: text("path") }
  return { allowed: access.may(user, text("namespace") || undefined, action) }
}

const statusOf = (access: Access, kind: string, user: User, spec: unknown): JsonRecord | undefined => {
  switch (kind) {
    case "SelfSubjectReview":
      return { userInfo: { username: user.name, groups: user.groups } }
    case "SelfSubjectAccessReview":
      return verdict(access, kind, user, spec)
    case "SubjectAccessReview":
    case "LocalSubjectAccessReview":
      return verdict(
        access,
        kind,
        { name: stringAt(spec, "user") ?? "", groups: listOf(at(spec, "groups")).map(String) },
        spec,
      )
    case "SelfSubjectRulesReview": {
      const rules =
        user === ADMINISTRATOR
          ? [
              { verbs: ["*"], apiGroups: ["*"], resources: ["*"] },
              { verbs: ["*"], nonResourceURLs: ["*"] },
            ]
          : access.rulesOf(user, stringAt(spec, "namespace"))
      const having = (field: string): ReadonlyArray<unknown> => rules.filter((rule) => at(rule, field))
      return { resourceRules: having("resources"), nonResourceRules: having("nonResourceURLs"), incomplete: false }
    }
    default:
      return undefined
  }
}

/** Answers the creation of an access review, which stores nothing. Gives `undefined` for any other kind. */
export const answerAccessReview = (access: Access, served: Served, { user, body }: Call): JsonRecord | undefined => {
  const { kind, apiVersion, custom } = served
  const status = custom ? undefined : statusOf(access, kind, user ?? ADMINISTRATOR, at(body, "spec"))
  return status && { metadata: {}, ...recordOf(body), kind, apiVersion, status }
}
