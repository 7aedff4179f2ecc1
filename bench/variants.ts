// Fleets that differ from the usual one, to show where sharing gains less.
import type { FleetOptions } from "../src/cli/bench/fleet.js"
import { fields, identityOf, managed, podOf } from "../src/cli/bench/pods.js"
import type { Replica } from "../src/cli/bench/replicas.js"
import { isRecord, type JsonRecord } from "../src/internal/json.js"
import type { Pod } from "../src/kinds/types/CoreV1.js"
import { isObject, type Live } from "../src/model/object.js"
import { Dice } from "../src/testing/simulation/dice.js"

const SECRET_BYTES = 4500

/** Shaped as a Secret is, under the kind of the other variants so that one program can watch them all. */
const secretOf = (replica: Replica): Live<Pod> & { readonly data: object } => {
  const dice = new Dice(replica.version, 0)
  const words = new Uint32Array(SECRET_BYTES / 4).map(() => dice.between(0, 2 ** 32 - 1))
  return {
    kind: "Pod",
    apiVersion: "v1",
    metadata: {
      ...identityOf(replica),
      managedFields: [managed("helm", replica.changed, { "f:data": fields([".", "release"]) })],
    },
    data: { release: Buffer.from(words.buffer).toString("base64") },
  }
}

const sortedDeeply = (value: unknown): unknown => {
  if (Array.isArray(value)) return value.map(sortedDeeply)
  if (!isRecord(value)) return value
  const sorted: JsonRecord = {}
  for (const key of Object.keys(value).sort()) sorted[key] = sortedDeeply(value[key])
  return sorted
}

const sortedPodOf = (replica: Replica): Live<Pod> => {
  const pod = podOf(replica)
  const sorted = sortedDeeply(pod)
  return isObject<Pod>(sorted) ? sorted : pod
}

export const VARIANTS = {
  /** Keys are sorted, as the server sorts those of a custom resource. */
  sorted: { render: sortedPodOf },
  /** No two Pods are of one workload. */
  unrelated: { maxReplicas: 1 },
  /** Little but one long string, which is unique and which each update replaces. */
  secrets: { render: secretOf },
} satisfies Record<string, Partial<FleetOptions>>

export type Variant = keyof typeof VARIANTS
