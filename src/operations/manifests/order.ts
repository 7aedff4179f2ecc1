import { at, stringAt } from "../../internal/json.js"
import type { KubeObject } from "../../model/object.js"
import { groupOf } from "../../model/references.js"

export const isDefinition = ({ apiVersion, kind }: KubeObject): boolean =>
  apiVersion === "apiextensions.k8s.io/v1" && kind === "CustomResourceDefinition"

const groupOfObject = (object: KubeObject): string => groupOf(stringAt(object, "apiVersion") ?? "")

const isApiService = (object: KubeObject): boolean => groupOfObject(object) === "apiregistration.k8s.io"

/**
 * Namespaces, then definitions, then the rest, each in the order given. What changes how the server answers goes last:
 * a webhook could refuse its own Deployment, and an APIService with no backend holds up the deletion of Namespaces.
 * Only the objects that such an APIService serves have to follow it.
 */
export const inApplyOrder = (objects: Iterable<KubeObject>): Array<KubeObject> => {
  const all = [...objects]
  const aggregated = new Set(
    all
      .filter((it) => isApiService(it) && at(it, "spec", "service"))
      .flatMap((it) => stringAt(it, "spec", "group") ?? []),
  )
  const rank = (object: KubeObject): number => {
    const group = groupOfObject(object)
    if (object.apiVersion === "v1" && object.kind === "Namespace") return 0
    if (isDefinition(object)) return 1
    if (isApiService(object)) return 3
    if (aggregated.has(group)) return 4
    return group === "admissionregistration.k8s.io" ? 5 : 2
  }
  return all.sort((a, b) => rank(a) - rank(b))
}
