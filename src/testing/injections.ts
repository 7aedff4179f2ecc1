import * as Effect from "effect/Effect"
import { InvalidInput } from "../model/KubeError.js"
import type { Strike } from "./exchange.js"
import type { Fault } from "./Fault.js"
import { type LoggedRequest, matches, type RequestMatch } from "./requests.js"

/** Which requests a fault meets. */
export interface FaultTarget extends RequestMatch {
  /**
   * How many requests. The watches that are open at the start count as one. Defaults to 1; `Infinity` lasts until
   * release.
   */
  readonly times?: number | undefined
  /** Has a stream fault leave open watches alone, and wait for new ones. */
  readonly skipOpen?: boolean | undefined
}

/** Stream faults that end the body. One answer suffers at most one of them. */
export const ENDINGS: ReadonlyArray<Fault["_tag"]> = ["Cut", "ErrorEvent"]
export const DISTORTIONS: ReadonlyArray<Fault["_tag"]> = ["Stall", "Split", "Raw", "Reorder", "Replay", "HoldEvents"]

const countsOf = (fault: Fault): ReadonlyArray<readonly [field: string, value: number, least: number]> => {
  if ("afterBytes" in fault) return [["afterBytes", fault.afterBytes, 0]]
  if ("bytes" in fault) return [["bytes", fault.bytes, 1]]
  if ("count" in fault) return [["count", fault.count, 0]]
  return "order" in fault ? fault.order.map((position) => ["order", position, 0]) : []
}

export const checkInjection = (fault: Fault, { times = 1 }: FaultTarget): InvalidInput | undefined => {
  for (const [field, value, least] of [["times", times, 1] as const, ...countsOf(fault)]) {
    if (value >= least && Math.floor(value) === value) continue
    return new InvalidInput({ field, detail: `expected a whole number of at least ${least}, not ${value}` })
  }
  return undefined
}

/** A fault that has been injected, and how far it has got. */
export class Injection implements Strike {
  readonly reached = Effect.unsafeMakeLatch()
  readonly released = Effect.unsafeMakeLatch()
  readonly name: string | undefined
  readonly onStream: boolean
  left: number
  onReach: (() => void) | undefined
  private readonly match: RequestMatch

  constructor(
    readonly fault: Fault,
    target: FaultTarget,
  ) {
    const holds = fault._tag === "HoldEvents"
    this.name = target.name
    this.onStream = ENDINGS.includes(fault._tag) || DISTORTIONS.includes(fault._tag)
    this.left = target.times ?? (holds ? Number.POSITIVE_INFINITY : 1)
    this.match = {
      ...target,
      verb: target.verb ?? (this.onStream ? "watch" : undefined),
      name: holds ? undefined : target.name,
    }
  }

  meets(request: LoggedRequest): boolean {
    return this.left > 0 && matches(this.match, request)
  }

  reach(): void {
    this.reached.unsafeOpen()
    this.onReach?.()
  }
}
