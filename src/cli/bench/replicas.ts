// Draws the workloads and replicas of a made-up cluster.
import type { Dice } from "../../testing/simulation/dice.js"

/** What the replicas of one Deployment have in common. */
export interface Workload {
  readonly app: string
  readonly namespace: string
  readonly hash: string
  readonly uid: string
  readonly digest: string
  readonly checksum: string
  readonly tag: string
  readonly port: number
  readonly memory: number
  readonly env: ReadonlyArray<{ readonly name: string; readonly value: string }>
  /** What its controller owns of each Pod. It is slow to make, and so is kept. */
  fields?: Record<string, unknown>
}

/** What is a Pod's own. The fields that are not `readonly` are those that updates change. */
export interface Replica {
  readonly workload: Workload
  readonly name: string
  readonly uid: string
  readonly node: number
  readonly ip: string
  readonly token: string
  readonly containerId: string
  readonly created: number
  version: number
  generation: number
  release: number
  config: number
  ready: boolean
  changed: number
}

export const FIRST_VERSION = 100_000_000
const NAMESPACES = 50
const NODES = 600
export const START = Date.UTC(2026, 0, 1) / 1000
export const MONTH = 30 * 86_400
const WORDS = ["api", "auth", "cart", "feed", "index", "ledger", "mail", "media", "orders", "search", "sync", "web"]
const SETTINGS = ["CACHE_URL", "DB_HOST", "FEATURES", "LOG_LEVEL", "QUEUE", "REGION", "TIMEOUT", "UPSTREAM", "WORKERS"]

const draw = (dice: Dice, alphabet: string, length: number): string =>
  Array.from({ length }, () => alphabet[dice.between(0, alphabet.length - 1)]).join("")
const hex = (dice: Dice, length: number): string => draw(dice, "0123456789abcdef", length)
const suffix = (dice: Dice, length: number): string => draw(dice, "bcdfghjklmnpqrstvwxz2456789", length)
const uuid = (dice: Dice): string => [8, 4, 4, 4, 12].map((length) => hex(dice, length)).join("-")

export const makeWorkload = (dice: Dice, index: number): Workload => ({
  app: `${dice.pick(WORDS)}-${index}`,
  namespace: `team-${dice.between(1, NAMESPACES)}`,
  hash: suffix(dice, 10),
  uid: uuid(dice),
  digest: hex(dice, 64),
  checksum: hex(dice, 64),
  tag: `${dice.between(1, 9)}.${dice.between(0, 40)}`,
  port: 8000 + dice.between(0, 99),
  memory: 64 * dice.between(1, 16),
  env: dice
    .shuffle(SETTINGS)
    .slice(0, dice.between(1, 5))
    .map((name) => ({ name, value: suffix(dice, dice.between(4, 24)) })),
})

export const makeReplica = (dice: Dice, workload: Workload, index: number): Replica => {
  const created = START + dice.between(0, MONTH)
  return {
    workload,
    name: `${workload.app}-${workload.hash}-${suffix(dice, 5)}`,
    uid: uuid(dice),
    node: dice.between(1, NODES),
    ip: `10.${64 + (index >> 16)}.${(index >> 8) & 255}.${index & 255}`,
    token: `kube-api-access-${suffix(dice, 5)}`,
    containerId: hex(dice, 64),
    created,
    version: FIRST_VERSION + index,
    generation: 1,
    release: 0,
    config: 0,
    ready: true,
    changed: created + dice.between(4, 30),
  }
}
