const FNV_PRIME = 0x01000193

const hashText = (seed: number, text: string): number => {
  let hash = seed
  for (let i = 0; i < text.length; i++) hash = Math.imul(hash ^ text.charCodeAt(i), FNV_PRIME)
  return Math.imul(hash ^ (hash >>> 15), 0x85ebca6b)
}

/** A 32-bit hash of a text, in at most seven characters. Checkpoints store these, so it must not change. */
export const digest = (text: string): string => (hashText(0x811c9dc5, text) >>> 0).toString(36)

/**
 * A 32-bit hash of a JSON value, to tell later whether it has changed without keeping it. Key order does not count, nor
 * do members named `ignored`. It keeps its own stack, so no depth of nesting can overflow the engine's.
 */
export const fingerprint = (json: unknown, ignored: string): number => {
  const values: Array<unknown> = [json]
  const paths: Array<number> = [0x811c9dc5]
  let sum = 0
  for (let path = paths.pop(); path !== undefined; path = paths.pop()) {
    const value = values.pop()
    if (typeof value !== "object" || value === null) {
      sum = (sum + hashText(typeof value === "string" ? ~path : path, String(value))) | 0
      continue
    }
    sum = (sum + hashText(path, Array.isArray(value) ? "[" : "{")) | 0
    for (const [key, child] of Object.entries(value)) {
      if (key === ignored) continue
      values.push(child)
      paths.push(hashText(path, key))
    }
  }
  return sum
}
