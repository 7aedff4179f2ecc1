import * as Either from "effect/Either"
import type { AnyCondition } from "../../conditions/condition.js"
import { conditionsIn } from "../../conditions/parts.js"
import { sameJson } from "../../internal/json.js"
import type { Stored } from "../server/storage.js"
import type { World } from "./world.js"

/** The story of one type of condition on one object. */
interface Story {
  readonly writers: Set<string>
  readonly states: Array<AnyCondition>
}

const byType = (stored: Stored): ReadonlyMap<string, AnyCondition> =>
  new Map(Either.getOrElse(conditionsIn(stored.object), () => []).map((condition) => [condition.type, condition]))

/**
 * Checks that no writer's condition is lost: nobody removes a condition, or puts back an earlier state of it, without
 * ever having set that type. That is what a write from a stale copy does.
 */
export const guardConditions = ({ wire, journal }: World): void => {
  const stories = new Map<string, Story>()
  wire.listeners.push(({ resource, key, before, after }, { client, query }) => {
    if (after === undefined) return
    // Replicas of a controller are one writer, and so are the lives of a process.
    const writer =
      query.fieldManager && query.fieldManager !== "effect-kube" ? query.fieldManager : client.split("#")[0]
    const old = before ? byType(before) : new Map<string, AnyCondition>()
    const current = byType(after)
    for (const type of new Set([...old.keys(), ...current.keys()])) {
      const state = current.get(type)
      if (sameJson(state, old.get(type))) continue
      const story = stories.get(`${after.uid} ${type}`) ?? { writers: new Set(), states: [] }
      stories.set(`${after.uid} ${type}`, story)
      const undoes = state === undefined || story.states.some((earlier) => sameJson(earlier, state))
      if (undoes && !story.writers.has(writer ?? client)) {
        const what = `${state ? "put back an earlier" : "removed the"} ${type} condition of ${resource} ${key}`
        journal.violate("conditions-kept", `${client} ${what}, which only ${[...story.writers].join(" and ")} had set`)
      }
      story.writers.add(writer ?? client)
      if (state !== undefined) story.states.push(state)
    }
  })
}
