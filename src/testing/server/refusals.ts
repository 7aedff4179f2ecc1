import type { JsonRecord } from "../../internal/json.js"
import type { FieldCause } from "../../model/KubeError.js"
import type { Id } from "../../model/Resource.js"
import { resourceName } from "../../model/resources.js"

const REASONS: Readonly<Record<number, string>> = {
  400: "BadRequest",
  401: "Unauthorized",
  403: "Forbidden",
  404: "NotFound",
  405: "MethodNotAllowed",
  409: "Conflict",
  410: "Expired",
  413: "RequestEntityTooLarge",
  415: "UnsupportedMediaType",
  422: "Invalid",
  429: "TooManyRequests",
  500: "InternalError",
  503: "ServiceUnavailable",
  504: "Timeout",
}

interface Particulars {
  readonly reason?: string | undefined
  readonly causes?: ReadonlyArray<Partial<FieldCause>> | undefined
  readonly retryAfterSeconds?: number | undefined
  readonly continue?: string | undefined
  /** It is RBAC that refuses. */
  readonly lacksPermission?: boolean | undefined
}

/** Thrown anywhere in the server to answer with a failed `Status`. It is no `Error`, since a stack trace is costly. */
export class Refusal {
  constructor(
    readonly code: number,
    readonly message: string,
    readonly particulars: Particulars = {},
  ) {}

  get status(): JsonRecord {
    const { reason = REASONS[this.code], causes, retryAfterSeconds } = this.particulars
    return {
      kind: "Status",
      apiVersion: "v1",
      metadata: { continue: this.particulars.continue },
      status: "Failure",
      message: this.message,
      reason,
      details: causes || retryAfterSeconds !== undefined ? { causes, retryAfterSeconds } : undefined,
      code: this.code,
    }
  }
}

export const noSuchResource = (): Refusal => new Refusal(404, "the server could not find the requested resource")

export const notFound = (resource: Id, name: string): Refusal =>
  new Refusal(404, `${resourceName(resource)} ${JSON.stringify(name)} not found`)

export const conflict = (resource: Id, name: string, why: string): Refusal =>
  new Refusal(409, `cannot change ${resourceName(resource)} ${JSON.stringify(name)}: ${why}`)

export type Reason =
  | "Duplicate"
  | "Forbidden"
  | "Invalid"
  | "NotFound"
  | "NotSupported"
  | "Required"
  | "TooLong"
  | "TooMany"
  | "TypeInvalid"

export const cause = (field: string, reason: Reason, message: string): FieldCause => ({
  reason: `FieldValue${reason}`,
  message,
  field,
})

export const invalid = (kind: string, name: string, causes: ReadonlyArray<FieldCause>): Refusal => {
  const said = causes.map(({ field, message }) => `${field}: ${message}`).join(", ")
  return new Refusal(422, `${kind} ${JSON.stringify(name)} is invalid: ${said}`, { causes })
}
