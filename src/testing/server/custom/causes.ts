import type { FieldCause } from "../../../model/KubeError.js"
import { cause, type Reason } from "../refusals.js"

/** A cause at a path in an object. The API server calls the root `<nil>`. */
export const causeAt = (path: string, reason: Reason, message: string): FieldCause =>
  cause(path || "<nil>", reason, message)
