import type { KubeObject } from "../model/object.js"
import { make, type Resource } from "../model/Resource.js"

/** The plural that most kinds have. Leaving those out of `Kinds` makes a bundle smaller. */
export const regularPlural = (kind: string): string =>
  `${kind.toLowerCase()}s`.replace(/ss$/, "ses").replace(/ys$/, "ies")

const builtIn =
  (scope: "Namespaced" | "Cluster") =>
  <A extends KubeObject>(apiVersion: string, kind: string, plural: string = regularPlural(kind)): Resource<A> => {
    const slash = apiVersion.indexOf("/")
    return make({
      group: apiVersion.slice(0, Math.max(slash, 0)),
      version: apiVersion.slice(slash + 1),
      kind,
      plural,
      scope,
    })
  }

export const namespaced = /* @__PURE__ */ builtIn("Namespaced")
export const clusterWide = /* @__PURE__ */ builtIn("Cluster")
