import { readFileSync } from "node:fs"
import type { Pod } from "../../kinds/types/CoreV1.js"
import type { Live } from "../../model/object.js"

/** All that differs between the generated Pods, and between the versions of one. */
export interface PodState {
  readonly index: number
  readonly version: number
  readonly generation: number
  readonly restarts: number
  readonly release: number
  readonly config: number
}

/** A list, the updates that follow it, and where they leave each Pod. */
export interface History {
  readonly initial: ReadonlyArray<PodState>
  readonly updates: ReadonlyArray<PodState>
  readonly final: ReadonlyArray<PodState>
}

const FIRST_VERSION = 100_000_000
const NAMESPACES = 50

/** A made-up Pod of 6 KB as kube-apiserver 1.34 returned it. 46% of it is `managedFields`. */
const template: Live<Pod> = JSON.parse(readFileSync(new URL("./fixtures/pod.json", import.meta.url), "utf8"))

/**
 * Updates Pods picked at random, with a fixed seed. Every 20th update changes the spec, one in 100 a label and one
 * in 100 an annotation. The rest are status churn.
 */
export const historyOf = (objects: number, events: number): History => {
  const initial = Array.from({ length: objects }, (_, index): PodState => {
    return { index, version: FIRST_VERSION + index, generation: 1, restarts: 0, release: 0, config: 0 }
  })
  const final = [...initial]
  const updates: Array<PodState> = []
  for (let n = 1, random = 1; n <= events; n++) {
    random = (random * 48271) % 2147483647
    const old = final[random % objects]
    if (old === undefined) break
    const next = { ...old, version: FIRST_VERSION + objects + n }
    if (n % 20 === 0) next.generation++
    else if (n % 100 === 33) next.release++
    else if (n % 100 === 67) next.config++
    else next.restarts++
    final[old.index] = next
    updates.push(next)
  }
  return { initial, updates, final }
}

/** The version of a list of the initial Pods. */
export const listVersionOf = (history: History): string => String(FIRST_VERSION + history.initial.length)

/** The Pod in that state, with its keys in the server's order. */
export const podOf = ({ index, version, generation, restarts, release, config }: PodState): Live<Pod> => {
  const { metadata, spec, status } = template
  const id = index.toString(16).padStart(8, "0")
  return {
    ...template,
    metadata: {
      ...metadata,
      name: `web-6d8f7c9b5d-${id.slice(-5)}`,
      namespace: `team-${index % NAMESPACES}`,
      uid: id + metadata.uid.slice(id.length),
      resourceVersion: String(version),
      generation,
      labels: { ...metadata.labels, "app.kubernetes.io/version": `2.14.${release}` },
      annotations: { ...metadata.annotations, "prometheus.io/port": String(9090 + config) },
    },
    spec: {
      ...spec,
      containers: (spec?.containers ?? []).map((one) => ({
        ...one,
        image: `registry.example/shop/web:2.${generation}`,
      })),
    },
    status: {
      ...status,
      containerStatuses: (status?.containerStatuses ?? []).map((one) => ({ ...one, restartCount: restarts })),
    },
  }
}
