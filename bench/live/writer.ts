// Creates the Pods and updates them, in a process of its own.
import { type PodState, podOf } from "../../src/cli/bench/workload.js"
import { makeApi } from "./api.js"
import { readJob, serve } from "./commands.js"
import { concurrently } from "./concurrently.js"
import type { Access } from "./job.js"

export type WriterCommands = {
  readonly create: (objects: number) => Promise<void>
  /**
   * Makes so many updates, and gives how many of them changed a generation. The last one does, and is sent after all
   * the others, so that a filtered watcher that has been told of it has read every event.
   */
  readonly update: (events: number) => Promise<number>
}

const WRITERS = 4
const GENERATION_EVERY = 20

// The managers of the fixture, which give the Pods the same `managedFields`.
const AS_CONTROLLER = "?fieldManager=kube-controller-manager"
const AS_KUBELET = "/status?fieldManager=kubelet"

const api = makeApi(readJob<Access>())
const podAt = (index: number): ReturnType<typeof podOf> => {
  const state: PodState = { index, version: 0, generation: 1, restarts: 0, release: 0, config: 0 }
  return podOf(state)
}

const paths: Array<string> = []
let writes = 0
let random = 1

const create: WriterCommands["create"] = async (objects) => {
  const pods = Array.from({ length: objects }, (_, index) => podAt(index))
  // Without their Node, the Pod garbage collector would delete the Pods.
  await api.send("POST", "/api/v1/nodes", { metadata: { name: podAt(0).spec?.nodeName } })
  for (const name of new Set(pods.map((pod) => pod.metadata.namespace)))
    await api.send("POST", "/api/v1/namespaces", { metadata: { name } })
  await concurrently(WRITERS, pods, async ({ metadata, spec, status }) => {
    const { name, namespace, labels, annotations, ownerReferences } = metadata
    const collection = `/api/v1/namespaces/${namespace}/pods`
    // Admission adds these, and they have no manager then.
    const { tolerations: _tolerations, priority: _priority, preemptionPolicy: _policy, ...given } = spec ?? {}
    await api.send("POST", collection + AS_CONTROLLER, {
      metadata: { name, labels, annotations, ownerReferences },
      spec: given,
    })
    await api.send("PATCH", `${collection}/${name}${AS_KUBELET}`, { status }, "application/merge-patch+json")
  })
  paths.push(...pods.map(({ metadata }) => `/api/v1/namespaces/${metadata.namespace}/pods/${metadata.name}`))
}

/** Every value is new, so every write makes exactly one event. */
const write = (changesGeneration: boolean): Promise<string> => {
  random = (random * 48271) % 2147483647
  writes++
  const [suffix, path, value] = changesGeneration
    ? [AS_CONTROLLER, "/spec/containers/0/image", `registry.example/shop/web:3.${writes}`]
    : [AS_KUBELET, "/status/containerStatuses/0/restartCount", writes]
  const patch = [{ op: "replace", path, value }]
  return api.send("PATCH", paths[random % paths.length] + suffix, patch, "application/json-patch+json")
}

const update: WriterCommands["update"] = async (events) => {
  const earlier = Array.from({ length: events - 1 }, (_, n) => (n + 1) % GENERATION_EVERY === 0)
  await concurrently(WRITERS, earlier, write)
  await write(true)
  return earlier.filter(Boolean).length + 1
}

await serve(async (): Promise<WriterCommands> => ({ create, update }))
