import { builtInCauses } from "./builtIn/rules.js"
import { DEFINITIONS, type Served } from "./catalog.js"
import { checkDefinition } from "./custom/definitions.js"
import { checkCustomResource } from "./custom/objects.js"
import type { Document } from "./document.js"
import { invalid } from "./refusals.js"

/** Refuses an object that breaks the rules of its kind, or of its definition. */
export const validate = (served: Served, object: Document, old: Document | undefined, subresource?: string): void => {
  const found = builtInCauses(served, object, old)
  if (served.name === DEFINITIONS) found.push(...checkDefinition(object, old))
  const causes = checkCustomResource(served, object, old, subresource, found)
  if (causes.length > 0) throw invalid(served.kind, object.metadata.name ?? "", causes)
}
