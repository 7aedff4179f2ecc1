import type { FieldCause } from "../../../model/KubeError.js"

type Reason =
  "Invalid" | "Required" | "Forbidden" | "NotSupported" | "TypeInvalid" | "TooLong" | "TooMany" | "Duplicate"

/** A cause at a path in an object. The API server calls the root `<nil>`. */
export const causeAt = (path: string, reason: Reason, message: string): FieldCause => ({
  reason: `FieldValue${reason}`,
  message,
  field: path || "<nil>",
})
