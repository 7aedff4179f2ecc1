import type { Row, Table } from "./plan.js"

/** Replicas under `Sharding.run`, on a real API server. */
export interface ShardSuite extends Table {
  readonly worker: "live-shards"
  readonly size: { readonly objects: number }
  /** Times are in milliseconds. */
  readonly sharding: Readonly<Record<"shards" | "leaseDuration" | "renewDeadline" | "retryPeriod", number>>
  /** A row with an `ending` measures a handover, and any other the throughput. */
  readonly rows: ReadonlyArray<Row & { readonly replicas: number; readonly ending?: "stop" | "kill" }>
}

/** The times are the defaults. */
const sharding = { shards: 16, leaseDuration: 15_000, renewDeadline: 10_000, retryPeriod: 2000 }
const common = { worker: "live-shards", extra: true, unit: "reconcile", size: { objects: 1000 }, sharding } as const

export const SHARD_SUITES: ReadonlyArray<ShardSuite> = [
  {
    ...common,
    id: "shards",
    title: "1,000 reconciles that wait 50 ms, in 16 shards on a real API server",
    rounds: 3,
    rows: [
      { id: "baseline", label: "1 replica", replicas: 1 },
      { id: "two", label: "2 replicas", replicas: 2 },
      { id: "four", label: "4 replicas", replicas: 4, atLeast: { throughput: 3.2 } },
    ],
  },
  {
    ...common,
    id: "handover",
    title: "Until all keys of one replica in four have run again, on a real API server",
    rounds: 5,
    rows: [
      {
        id: "stop",
        label: "It stops cleanly",
        replicas: 4,
        ending: "stop",
        within: { slowestHandover: (3 * sharding.retryPeriod) / 1000 },
      },
      {
        id: "kill",
        label: "It is killed",
        replicas: 4,
        ending: "kill",
        within: { slowestHandover: (sharding.leaseDuration + 3 * sharding.retryPeriod) / 1000 },
      },
    ],
  },
]
