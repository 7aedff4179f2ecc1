import { builtInCauses } from "./builtIn/rules.js"
import type { Served } from "./catalog.js"
import type { Document } from "./document.js"
import { invalid } from "./refusals.js"

export const validate = (served: Served, object: Document, old: Document | undefined): void => {
  const causes = builtInCauses(served, object, old)
  if (causes.length > 0) throw invalid(served.kind, object.metadata.name ?? "", causes)
}
