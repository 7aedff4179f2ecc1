import { DEFINITIONS, type Served } from "../catalog.js"
import type { Document } from "../document.js"
import { invalid } from "../refusals.js"
import { checkDefinition } from "./definitions.js"
import { checkCustomResource } from "./objects.js"

/** Refuses a definition whose schema is not valid, and a custom resource that its definition does not allow. */
export const validateCustom = (
  served: Served,
  object: Document,
  old: Document | undefined,
  subresource: string | undefined,
): void => {
  const causes =
    served.name === DEFINITIONS
      ? [...checkDefinition(object, old)]
      : checkCustomResource(served, object, old, subresource)
  if (causes.length > 0) throw invalid(served.kind, object.metadata.name ?? "", causes)
}
