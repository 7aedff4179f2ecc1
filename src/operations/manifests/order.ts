import type { KubeObject } from "../../model/object.js"

export const isDefinition = ({ apiVersion, kind }: KubeObject): boolean =>
  apiVersion === "apiextensions.k8s.io/v1" && kind === "CustomResourceDefinition"

const rank = (object: KubeObject): number =>
  object.apiVersion === "v1" && object.kind === "Namespace" ? 0 : isDefinition(object) ? 1 : 2

/** Namespaces, then definitions, then the rest, each in the order given. */
export const inApplyOrder = (objects: Iterable<KubeObject>): Array<KubeObject> =>
  [...objects].sort((a, b) => rank(a) - rank(b))
