/** A seeded source of choices. */
export const dice = (seed) => {
  let state = Math.imul(seed, 2654435761)
  const below = (limit) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0
    return Math.floor((state / 2 ** 32) * limit)
  }
  const shuffle = (values) =>
    values
      .map((value) => [below(1000), value])
      .sort((a, b) => a[0] - b[0])
      .map(([, value]) => value)
  return {
    below,
    shuffle,
    chance: (odds) => below(1000) < odds * 1000,
    pick: (values) => values[below(values.length)],
    some: (most, make) => Array.from({ length: below(most + 1) }, make),
  }
}

const KEYS =
  "metadata resourceVersion managedFields name namespace uid generation labels items object type __proto__ a".split(" ")
const PIECES = [
  ...KEYS,
  ...'"\\[]{},: \né€😀\u2028',
  '],"n',
  ']},"s',
  "],",
  "]},",
  '"metadata":{"name":"x","uid":"x","resourceVersion":"999"}',
  '"managedFields":[]',
]

const text = (roll) => roll.some(3, () => roll.pick(PIECES)).join("")
const record = (roll, value) =>
  Object.fromEntries(roll.some(3, () => [roll.chance(0.7) ? roll.pick(KEYS) : text(roll), value()]))

/** Any JSON, full of things that look like an object's own metadata. */
const decoy = (roll, depth = 2) =>
  roll.pick([
    () => text(roll),
    () => roll.pick([null, true, 0, -1.5e30]),
    () => ({
      metadata: { name: "x", namespace: "x", uid: "x", resourceVersion: "999", generation: 9, managedFields: [] },
    }),
    ...(depth === 0
      ? []
      : [() => record(roll, () => decoy(roll, depth - 1)), () => roll.some(2, () => decoy(roll, depth - 1))]),
  ])()

export const randomObject = (roll, version) => {
  const maybe = (odds, make) => (roll.chance(odds) ? make() : undefined)
  const name = roll.chance(0.03) ? 'quo"te' : roll.pick(["a", "metadata", "é😀"])
  return {
    kind: maybe(0.5, () => "ConfigMap"),
    data: decoy(roll),
    spec: maybe(0.5, () => decoy(roll)),
    metadata: {
      name,
      namespace: roll.chance(0.8) ? "default" : roll.chance(0.9) ? undefined : "",
      uid: `${name}-${roll.chance(0.9) ? "first" : "second"}`,
      resourceVersion: String(version),
      generation: roll.pick([1, 1, 1, 1, 2, 0, undefined]),
      deletionTimestamp: maybe(0.1, () => roll.pick(["2030-01-01T00:00:00Z", null])),
      labels: maybe(0.7, () => roll.pick([{ name: "x", uid: "x" }, {}, null, record(roll, () => text(roll))])),
      annotations: maybe(0.3, () => record(roll, () => text(roll))),
      ownerReferences: maybe(0.3, () => [{ name: "x", uid: "x" }]),
      managedFields: maybe(0.8, () => roll.some(2, () => ({ manager: text(roll), fieldsV1: decoy(roll) }))),
    },
  }
}

/** Writes JSON in any key order. `oddity` is how often it adds whitespace, or escapes what needs no escape. */
export const write = (roll, value, oddity) => {
  const space = () => (roll.chance(oddity) ? roll.pick([" ", "\t", "\r"]) : "")
  const string = (content) =>
    content !== "" && roll.chance(oddity)
      ? `"\\u${content.charCodeAt(0).toString(16).padStart(4, "0")}${JSON.stringify(content.slice(1)).slice(1)}`
      : JSON.stringify(content)
  const bare = (node) => {
    if (typeof node === "string") return string(node)
    if (typeof node !== "object" || node === null) return JSON.stringify(node)
    if (Array.isArray(node)) return `[${node.map(spaced).join()}]`
    const members = roll.shuffle(Object.entries(node).filter(([, member]) => member !== undefined))
    return `{${members.map(([key, member]) => `${spaced(key)}:${spaced(member)}`).join()}}`
  }
  const spaced = (node) => space() + bare(node) + space()
  return spaced(value)
}

export const writeEvent = (roll, type, object, oddity) =>
  roll.chance(0.9)
    ? `{"type":"${type}","object":${write(roll, object, oddity)}}`
    : write(roll, { type, object }, oddity)

/** Cuts bytes at random places. */
export const chop = (roll, bytes) => {
  const most = roll.pick([3, 200, 5000])
  const chunks = []
  for (let from = 0; from < bytes.length; from += chunks.at(-1).length)
    chunks.push(bytes.slice(from, from + roll.below(most)))
  return chunks
}
