import type { Pod } from "../../kinds/types/CoreV1.js"
import type { Live } from "../../model/object.js"
import { Dice } from "../../testing/simulation/dice.js"
import { podOf } from "./pods.js"
import { FIRST_VERSION, MONTH, makeReplica, makeWorkload, type Replica, START } from "./replicas.js"

export interface FleetOptions {
  readonly size: number
  /** Defaults to 1. */
  readonly seed?: number | undefined
  /** Of one Deployment. Defaults to 70. */
  readonly maxReplicas?: number
  readonly render?: (replica: Replica) => Live<Pod>
}

/** Made-up Pods of about 7 KB that differ as a cluster's do. The same options give the same Pods and updates. */
export interface Fleet {
  /** Every Pod as it is now, in the order of a list. */
  pods(): Array<Live<Pod>>
  /** The `resourceVersion` of a list of `pods()`. */
  version(): string
  /**
   * Changes a Pod picked at random, and gives its new state. Every 20th update changes the spec and the generation, one
   * in 100 a label and one in 100 an annotation. The rest flip two conditions and move a time in `managedFields`.
   */
  update(): Live<Pod>
}

export const makeFleet = ({ size, seed = 1, maxReplicas = 70, render = podOf }: FleetOptions): Fleet => {
  const dice = new Dice(seed, 0)
  const replicas: Array<Replica> = []
  for (let index = 0; replicas.length < size; index++) {
    const workload = makeWorkload(dice, index)
    // Most workloads are small: of up to 70 replicas, this gives 10 on average.
    const count = maxReplicas === 1 ? 1 : Math.floor((maxReplicas + 1) ** ((dice.between(0, 9999) / 10_000) ** 1.9))
    for (let n = 0; n < count && replicas.length < size; n++)
      replicas.push(makeReplica(dice, workload, replicas.length))
  }
  const keyOf = ({ workload, name }: Replica): string => `${workload.namespace}/${name}`
  replicas.sort((a, b) => (keyOf(a) < keyOf(b) ? -1 : 1))
  let updates = 0
  return {
    pods: () => replicas.map(render),
    version: () => String(FIRST_VERSION + size + updates),
    update: () => {
      const replica = dice.pick(replicas)
      if (replica === undefined) throw new RangeError("an empty fleet has no Pod to update")
      replica.version = FIRST_VERSION + size + ++updates
      if (updates % 20 === 0) replica.generation++
      else if (updates % 100 === 33) replica.release++
      else if (updates % 100 === 67) replica.config++
      else {
        replica.ready = !replica.ready
        replica.changed = START + MONTH + 60 + updates
      }
      return render(replica)
    },
  }
}
