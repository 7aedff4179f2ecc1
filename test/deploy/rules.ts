import { Either } from "effect"
import { Deploy } from "effect-kube"

export const base = { name: "shop", image: "shop:1" }
export const objectsOf = (options) => Either.getOrThrow(Deploy.manifests({ ...base, ...options }))

/** Each rule as `NAMESPACE RESOURCE[NAME] VERBS`, with `*` for the ClusterRole. */
export const rulesOf = (options) =>
  objectsOf(options).flatMap(({ metadata: { namespace = "*" }, rules = [] }) =>
    rules.map(
      ({ resources, resourceNames: names, verbs }) => `${namespace} ${resources}${names ? `[${names}]` : ""} ${verbs}`,
    ),
  )
