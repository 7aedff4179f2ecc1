const MAX_NAME = 253

/** The longest start of `text` that fits in so many bytes of UTF-8, without a split character. */
export const cut = (text: string, maxBytes: number): string => {
  const bytes = new Uint8Array(maxBytes)
  const { written } = new TextEncoder().encodeInto(text, bytes)
  // Decoded and not sliced, since a slice would keep all of a huge text alive.
  return new TextDecoder("utf-8", { ignoreBOM: true }).decode(bytes.subarray(0, written))
}

/** An Event's name must be a DNS name, which an object's own, such as `system:node`, need not be. */
export const eventName = (objectName: string, suffix: string): string => {
  const labels = objectName
    .toLowerCase()
    .replace(/[^a-z0-9.-]/g, "-")
    .slice(0, MAX_NAME - suffix.length - 1)
    .split(".")
    .map((label) => label.replace(/^-+|-+$/g, ""))
    .filter((label) => label !== "")
  return [...labels, suffix].join(".")
}
