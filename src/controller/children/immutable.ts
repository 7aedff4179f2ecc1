// The server's refusals over immutable fields. For a StatefulSet or a Job it names only `spec` or the whole template.
import { at, isRecord } from "../../internal/json.js"
import { type ClientError, type FieldCause, Invalid } from "../../model/KubeError.js"

const IMMUTABLE = /immutable|(?:may not|cannot) (?:be )?(?:change|update)|updates to .* are forbidden/
const MOST_NAMED = 5

/** Whether a write was refused only because it would change what cannot change. */
export const isOverImmutable = (error: ClientError): error is Invalid =>
  error._tag === "Invalid" && error.causes.length > 0 && error.causes.every(({ message }) => IMMUTABLE.test(message))

/** The paths at which a manifest says something else than is stored. What it leaves out may be a default. */
const changedPaths = (wanted: unknown, stored: unknown, path: string): Array<string> => {
  if (Array.isArray(wanted) && Array.isArray(stored) && wanted.length === stored.length)
    return wanted.flatMap((item, index) => changedPaths(item, stored[index], `${path}[${index}]`))
  if (isRecord(wanted) && isRecord(stored))
    return Object.keys(wanted).flatMap((key) => changedPaths(wanted[key], at(stored, key), `${path}.${key}`))
  // The server stores no empty list, and no zero value of most fields.
  const isEmpty = !wanted || (typeof wanted === "object" && Object.keys(wanted).length === 0)
  return wanted === stored || wanted === undefined || (isEmpty && stored === undefined) ? [] : [path]
}

const fieldsOf = ({ field, message }: FieldCause, manifest: unknown, stored: unknown): Array<string> => {
  const path = field.split(".")
  // A StatefulSet's refusal lists the members of `spec` that may change, each in quotes.
  const mayChange = (changed: string): boolean =>
    message.includes("other than") && message.includes(`'${changed.split(/[.[]/)[path.length]}'`)
  const changed = changedPaths(at(manifest, ...path), at(stored, ...path), field).filter((one) => !mayChange(one))
  return stored === undefined || changed.length === 0 ? [field] : changed
}

/** The same refusal, in words that name the fields. `stored` is the object as last seen, if it has been. */
export const namingFields = (error: Invalid, manifest: unknown, stored: unknown, advice: string): Invalid => {
  const fields = [...new Set(error.causes.flatMap((cause) => fieldsOf(cause, manifest, stored)))].slice(0, MOST_NAMED)
  const { operation, code, reason, causes } = error
  const detail = `${fields.join(", ")} ${fields.length === 1 ? "is" : "are"} immutable. ${advice}`
  return new Invalid({ operation, code, reason, causes, detail })
}
