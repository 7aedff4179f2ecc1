import type { Reader } from "../job.js"

/** How a process reaches the API server as an administrator. */
export interface Access {
  readonly server: string
  readonly kubeconfig: string
  readonly caFile: string
  readonly token: string
}

/** Who watches the Pods. The options are effect-kube's. */
export interface Watcher extends Pick<Reader, "transport" | "generationChanged"> {
  readonly library: "baseline" | "effect-kube" | "client-node" | "client-go"
  /** Uses `Informer.listen` in place of `subscribe`. */
  readonly listen?: boolean
  readonly batchWindow?: `${number} millis`
}

/** One watcher, in a process of its own. */
export interface WatcherJob extends Access {
  readonly watcher: Watcher
  /** The file for a CPU profile of the measured rounds. */
  readonly profile: string | undefined
}

/** Starts a synced cache of all Pods that calls `onUpdate` for each update. Gives the way to list it. */
export type StartWatcher = (
  job: WatcherJob,
  onUpdate: () => void,
) => Promise<{ readonly list: () => Promise<ReadonlyArray<unknown>> }>

/** One run of one controller, in a process of its own. */
export interface ControllerJob extends Access {
  readonly library: "baseline" | "effect-kube" | "children"
  readonly namespace: string
  readonly profile: string | undefined
}

/** A controller whose caches have synced. */
export interface SyncedController {
  /** Begins to reconcile, and calls the hooks around each reconcile. */
  readonly run: (hooks: { readonly onStart: () => void; readonly onEnd: () => void }) => void
  readonly caches: () => Promise<Record<"widgets" | "configMaps" | "secrets", ReadonlyArray<unknown>>>
}

export const WIDGET = { group: "bench.example", version: "v1", kind: "Widget", plural: "widgets" } as const
export const CONCURRENCY = 8
export const FIELD_MANAGER = "widget"
export const READY = { type: "Ready", status: "True", reason: "Applied" } as const

/** The three collections that a controller watches and writes. */
export const pathsOf = (namespace: string): Record<"widgets" | "configMaps" | "secrets", string> => ({
  widgets: `/apis/${WIDGET.group}/${WIDGET.version}/namespaces/${namespace}/${WIDGET.plural}`,
  configMaps: `/api/v1/namespaces/${namespace}/configmaps`,
  secrets: `/api/v1/namespaces/${namespace}/secrets`,
})

export interface WidgetSpec {
  readonly image: string
  readonly replicas: number
}

/** The `data` of a Widget's two children. */
export const childDataOf = (spec: WidgetSpec): Record<"configMap" | "secret", Record<string, string>> => ({
  configMap: { image: spec.image, replicas: String(spec.replicas) },
  secret: { token: btoa(spec.image) },
})

/** One admission webhook for Pods, in a process of its own. */
export interface WebhookJob extends Access {
  readonly library: "baseline" | "effect-kube"
  readonly type: "validating" | "mutating"
  /** The name of its configuration, and of the label that a mutating one adds. */
  readonly name: string
  /** The paths of its certificate and key. */
  readonly files: { readonly cert: string; readonly key: string }
  readonly profile: string | undefined
}

/** Serves and registers a webhook that calls `onReview` for each review. The suite sets its `caBundle`. */
export type StartWebhook = (job: WebhookJob, onReview: () => void) => Promise<void>
