import * as Effect from "effect/Effect"
import * as Random from "effect/Random"
import type { Cluster } from "../model/cluster.js"

// The order of a pass that has a budget and no checkpoint to say what the pass before it left. In the order of the list,
// every such pass would spend its budget on the same first keys.

/** What the last pass of each controller in this process has left, by its name. */
const leftovers = /* @__PURE__ */ new WeakMap<Cluster, Map<string, ReadonlyArray<string>>>()

export const rememberLeft = (cluster: Cluster, name: string, left: ReadonlyArray<string>): void => {
  const byName = leftovers.get(cluster) ?? new Map<string, ReadonlyArray<string>>()
  if (left.length > 0) byName.set(name, left)
  else byName.delete(name)
  leftovers.set(cluster, byName)
}

/** What was left goes first. The others are shuffled, since a pass in a new process knows of none that were left. */
export const inTurn = (cluster: Cluster, name: string, keys: ReadonlyArray<string>): Effect.Effect<Array<string>> =>
  Effect.map(Random.shuffle(keys), (shuffled) => {
    const due = new Set(keys)
    const left = leftovers.get(cluster)?.get(name) ?? []
    return [...new Set([...left.filter((key) => due.has(key)), ...shuffled])]
  })
