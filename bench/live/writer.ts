// Creates the Pods and updates them, in a process of its own.
import { makeFleet } from "../../src/cli/bench/fleet.js"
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
const CREATORS = 16
const GENERATION_EVERY = 20

// The managers of the fleet, which give the Pods the same `managedFields`.
const AS_CONTROLLER = "?fieldManager=kube-controller-manager"
const AS_KUBELET = "/status?fieldManager=kubelet"

const api = makeApi(readJob<Access>())

const paths: Array<string> = []
const unready = new Set<string | undefined>()
let writes = 0
let random = 1

const create: WriterCommands["create"] = async (objects) => {
  const pods = makeFleet({ size: objects }).pods()
  const createAll = (path: string, names: Iterable<string | undefined>): Promise<unknown> =>
    concurrently(CREATORS, [...new Set(names)], (name) => api.send("POST", path, { metadata: { name } }))
  // Without their Node, the Pod garbage collector would delete the Pods.
  await createAll(
    "/api/v1/nodes",
    pods.map(({ spec }) => spec?.nodeName),
  )
  await createAll(
    "/api/v1/namespaces",
    pods.map(({ metadata }) => metadata.namespace),
  )
  await concurrently(CREATORS, pods, async ({ metadata, spec, status }) => {
    const { name, generateName, namespace, labels, annotations, ownerReferences } = metadata
    const collection = `/api/v1/namespaces/${namespace}/pods`
    // Admission adds these, and they have no manager then.
    const { tolerations: _tolerations, priority: _priority, preemptionPolicy: _policy, ...given } = spec ?? {}
    await api.send("POST", collection + AS_CONTROLLER, {
      metadata: { name, generateName, labels, annotations, ownerReferences },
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
  const path = paths[random % paths.length]
  const patch = (suffix: string, values: Record<string, unknown>): Promise<string> => {
    const operations = Object.entries(values).map(([path, value]) => ({ op: "replace", path, value }))
    return api.send("PATCH", path + suffix, operations, "application/json-patch+json")
  }
  if (changesGeneration) return patch(AS_CONTROLLER, { "/spec/containers/0/image": `registry.example/app:${writes}` })
  const ready = unready.delete(path)
  if (!ready) unready.add(path)
  const time = new Date(Date.UTC(2026, 2, 1, 0, 0, writes)).toISOString()
  return patch(AS_KUBELET, {
    "/status/conditions/1/status": ready ? "True" : "False",
    "/status/conditions/1/lastTransitionTime": time,
    "/status/conditions/2/status": ready ? "True" : "False",
    "/status/conditions/2/lastTransitionTime": time,
    "/status/containerStatuses/0/ready": ready,
  })
}

const update: WriterCommands["update"] = async (events) => {
  const earlier = Array.from({ length: events - 1 }, (_, n) => (n + 1) % GENERATION_EVERY === 0)
  await concurrently(WRITERS, earlier, write)
  await write(true)
  return earlier.filter(Boolean).length + 1
}

await serve(async (): Promise<WriterCommands> => ({ create, update }))
