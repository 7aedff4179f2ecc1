/**
 * How one `resourceVersion` stands to another. Order holds only within one resource of one cluster.
 * `"incomparable"` is a result and not an error: aggregated APIs may use opaque versions.
 */
export type Comparison = "older" | "same" | "newer" | "incomparable"

/** Whether a version can be ordered: all digits, and no leading zero. */
export const isOrderable = (version: string): boolean => {
  if (version.length === 0 || version.charCodeAt(0) === 48) return false
  for (let i = 0; i < version.length; i++) {
    const code = version.charCodeAt(i)
    if (code < 48 || code > 57) return false
  }
  return true
}

/** Says how `version` stands to `other`. Versions have no size limit, so they are never converted to numbers. */
export const compare = (version: string, other: string): Comparison => {
  if (version === other) return "same"
  if (!isOrderable(version) || !isOrderable(other)) return "incomparable"
  if (version.length !== other.length) return version.length < other.length ? "older" : "newer"
  return version < other ? "older" : "newer"
}
