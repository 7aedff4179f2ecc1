import { sameJson } from "../../../internal/json.js"
import { recordOf } from "../document.js"
import { type Part, type Rules, SUBDOMAIN } from "./fields.js"

const RBAC = "rbac.authorization.k8s.io"

const checkRole = (role: Part): void => {
  for (const rule of role.at("rules").items) {
    rule.at("verbs").required()
    const [urls, groups, resources] = [rule.at("nonResourceURLs"), rule.at("apiGroups"), rule.at("resources")]
    if (urls.isEmpty) {
      groups.required()
      resources.required()
    } else if (role.at("metadata.namespace").isSet || !groups.isEmpty || !resources.isEmpty)
      urls.refuse("Invalid", "only a ClusterRole's rule without resources can apply to URLs")
  }
}

const checkBinding = (binding: Part): void => {
  const isNamespaced = binding.at("metadata.namespace").isSet
  const role = binding.at("roleRef")
  role.at("apiGroup").oneOf(RBAC)
  role.at("kind").mustBe("ClusterRole", ...(isNamespaced ? ["Role"] : []))
  role.at("name").required()
  const [now, before] = [role.value, role.old].map((it) => ({ ...recordOf(it), apiGroup: RBAC }))
  if (binding.isUpdate && !sameJson(now, before)) role.refuse("Invalid", "cannot change roleRef")
  for (const subject of binding.at("subjects").items) {
    const [kind, name] = [subject.at("kind"), subject.at("name")]
    name.required()
    if (kind.required()) kind.oneOf("ServiceAccount", "User", "Group")
    subject.at("apiGroup").oneOf(kind.text === "ServiceAccount" ? "" : RBAC)
    if (kind.text !== "ServiceAccount") continue
    name.optional(SUBDOMAIN)
    if (!isNamespaced) subject.at("namespace").required()
  }
}

export const ROLE_RULES: Rules = {
  [`roles.${RBAC}`]: checkRole,
  [`clusterroles.${RBAC}`]: checkRole,
  [`rolebindings.${RBAC}`]: checkBinding,
  [`clusterrolebindings.${RBAC}`]: checkBinding,
}
