import { bareCache, type Stored } from "./bareCache.js"
import { concurrently } from "./concurrently.js"
import {
  CONCURRENCY,
  type ControllerJob,
  childDataOf,
  FIELD_MANAGER,
  pathsOf,
  READY,
  type SyncedController,
  WIDGET,
  type WidgetSpec,
} from "./job.js"

interface Widget extends Stored {
  readonly metadata: Stored["metadata"] & { readonly generation: number }
  readonly spec: WidgetSpec
}

/** The least that a controller can do: three caches, and three writes for each Widget. */
export const bareController = async (job: ControllerJob): Promise<SyncedController> => {
  const paths = pathsOf(job.namespace)
  const widgets = await bareCache<Widget>(job, paths.widgets)
  const configMaps = await bareCache(job, paths.configMaps)
  const secrets = await bareCache(job, paths.secrets)

  const patch = async (path: string, query: string, contentType: string, body: unknown): Promise<unknown> => {
    const response = await fetch(`${job.server}${path}?fieldManager=${FIELD_MANAGER}${query}`, {
      method: "PATCH",
      headers: { authorization: `Bearer ${job.token}`, "content-type": contentType },
      body: JSON.stringify(body),
    })
    if (!response.ok) throw new Error(`PATCH ${path} got ${response.status}: ${await response.text()}`)
    return response.json()
  }

  const reconcile = async ({ metadata: { name, namespace, uid, ...versions }, spec }: Widget): Promise<void> => {
    const owner = { apiVersion: `${WIDGET.group}/${WIDGET.version}`, kind: WIDGET.kind, name, uid }
    const metadata = { name, namespace, ownerReferences: [{ ...owner, controller: true, blockOwnerDeletion: true }] }
    const apply = (path: string, kind: string, data: unknown): Promise<unknown> =>
      patch(`${path}/${name}`, "&force=true", "application/apply-patch+yaml", {
        apiVersion: "v1",
        kind,
        metadata,
        data,
      })
    const data = childDataOf(spec)
    await apply(paths.configMaps, "ConfigMap", data.configMap)
    await apply(paths.secrets, "Secret", data.secret)
    const lastTransitionTime = `${new Date().toISOString().slice(0, 19)}Z`
    await patch(`${paths.widgets}/${name}/status`, "", "application/merge-patch+json", {
      metadata: { resourceVersion: versions.resourceVersion },
      status: { conditions: [{ ...READY, message: "", observedGeneration: versions.generation, lastTransitionTime }] },
    })
  }

  return {
    run: ({ onStart, onEnd }) =>
      void concurrently(CONCURRENCY, [...widgets.values()], async (widget) => {
        onStart()
        await reconcile(widget)
        onEnd()
      }),
    caches: async () => ({
      widgets: [...widgets.values()],
      configMaps: [...configMaps.values()],
      secrets: [...secrets.values()],
    }),
  }
}
