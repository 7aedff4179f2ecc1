import type { LiveControllerSuite } from "../plan.js"
import { profileOf, type Site } from "../site.js"
import type { Api } from "./api.js"
import { startChild } from "./child.js"
import { withCluster } from "./cluster.js"
import { concurrently } from "./concurrently.js"
import type { ControllerCommands } from "./controller.js"
import { CONCURRENCY, type ControllerJob, pathsOf, WIDGET, type WidgetSpec } from "./job.js"
import { verifyCache, verifyWidgets, versionsOf } from "./verify.js"
import { Widget } from "./widget.js"

export const SPEC: WidgetSpec = { image: "registry.example/shop/web:2.14.1", replicas: 3 }

/** The server's own count of requests for the three resources, apart from watches. */
const countRequests = async (api: Api): Promise<number> =>
  (await api.send("GET", "/metrics"))
    .split("\n")
    .filter((line) => /^apiserver_request_total\{.*\bresource="(widgets|configmaps|secrets)"/.test(line))
    .filter((line) => !line.includes('verb="WATCH"'))
    .reduce((sum, line) => sum + Number(line.slice(line.lastIndexOf(" "))), 0)

export const createWidgets = async (api: Api, namespace: string, objects: number): Promise<void> => {
  await api.send("POST", "/api/v1/namespaces", { metadata: { name: namespace } })
  const widgets = Array.from({ length: objects }, (_, index) => ({
    apiVersion: `${WIDGET.group}/${WIDGET.version}`,
    kind: WIDGET.kind,
    metadata: { name: `widget-${index}` },
    spec: SPEC,
  }))
  await concurrently(CONCURRENCY, widgets, (widget) => api.send("POST", pathsOf(namespace).widgets, widget))
}

/** The rows take turns. Each run has a fresh process, and fresh objects in a fresh namespace. */
export const runControllerSuite = (site: Site, suite: LiveControllerSuite): Promise<void> =>
  withCluster(async (cluster) => {
    const { api } = cluster
    const { objects } = suite.size
    await cluster.install(Widget)
    for (let round = 0; round < suite.rounds; round++) {
      for (const { id, library } of suite.rows) {
        const namespace = `${id}-${round}`
        await createWidgets(api, namespace, objects)
        const job: ControllerJob = { ...cluster.access, library, namespace, profile: profileOf(site, suite.id, id) }
        const options = { name: id, runtime: "node", script: "controller", job } as const
        const child = await startChild<ControllerCommands>(site, cluster, options)

        const before = await countRequests(api)
        const cpu = await child.call("run", objects)
        const requests = (await countRequests(api)) - before
        const cached = await child.call("versions")
        await child.stop()

        const paths = pathsOf(namespace)
        const listed = {
          widgets: await api.list(paths.widgets),
          configMaps: await api.list(paths.configMaps),
          secrets: await api.list(paths.secrets),
        }
        verifyWidgets(id, listed, SPEC)
        for (const resource of ["widgets", "configMaps", "secrets"] as const)
          verifyCache(id, cached[resource], versionsOf(listed[resource]))
        // Rounded, since the server now and then reads a ConfigMap of its own.
        site.onSample(id, { cpu: cpu / objects, requests: Number((requests / objects).toFixed(2)) })
      }
    }
  })
