/** One entry of `status.conditions`, as `metav1.Condition` defines it. */
export interface Condition {
  readonly type: string
  readonly status: "True" | "False" | "Unknown"
  readonly reason: string
  readonly message: string
  /** When the status last changed, in RFC 3339. */
  readonly lastTransitionTime: string
  /** The object's generation when its writer looked at it. */
  readonly observedGeneration?: number
}

export const REASON = /^[A-Za-z](?:[\w,:]*\w)?$/

/** RFC 3339. */
export const TIME = /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(?:\.\d+)?(?:Z|[+-]\d\d:\d\d)$/

/** The arguments of a filter that counts code points, as the server does. `Schema.maxLength` counts UTF-16 units. */
export const atMost = (
  maxLength: number,
): [(text: string) => boolean, { readonly jsonSchema: object; readonly message: () => string }] => [
  (text) => text.length <= maxLength || [...text].length <= maxLength,
  { jsonSchema: { maxLength }, message: () => `is longer than ${maxLength} characters` },
]
