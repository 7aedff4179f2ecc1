// The kinds that are watched, and what each table shows besides the name, namespace and age.
import * as Effect from "effect/Effect"
import * as Stream from "effect/Stream"
import { Informer, Kinds, type KubeObject, type Live, Resource } from "effect-kube"

export type Tone = "good" | "busy" | "bad" | "idle"

/** With a `tone`, the first cell is a status. */
export interface Row {
  readonly cells: ReadonlyArray<string | number | undefined>
  readonly tone?: Tone
}

export interface Kind {
  readonly title: string
  readonly resource: Resource.Id
  readonly columns: ReadonlyArray<string>
  row(object: Live): Row
  snapshots(namespace: string | undefined): Stream.Stream<Informer.Snapshot, Error, Informer.Requirements>
}

const kind = <A extends KubeObject>(
  title: string,
  resource: Resource.Resource<A>,
  columns: ReadonlyArray<string>,
  row: (object: Live<A>) => Row,
): Kind => ({
  title,
  resource,
  columns,
  row,
  snapshots: (namespace) =>
    Informer.make(resource, {
      namespace: resource.namespaced ? namespace : undefined,
      managedFields: "drop",
      wait: false,
    }).pipe(
      Effect.map((informer) => Informer.snapshots(informer)),
      Stream.unwrapScoped,
    ),
})

const replicas = (ready = 0, wanted = 0, template?: Kinds.Deployment["spec"] | Kinds.DaemonSet["spec"]): Row => ({
  tone: wanted === 0 ? "idle" : ready >= wanted ? "good" : "busy",
  cells: [`${ready}/${wanted}`, template?.template.spec?.containers.map(({ image }) => image).join(", ")],
})

const isTrue = (type: string, conditions: ReadonlyArray<{ type: string; status: string }> = []): boolean =>
  conditions.some((condition) => condition.type === type && condition.status === "True")

export const pods = kind("Pods", Kinds.Pod, ["Status", "Ready", "Restarts"], ({ metadata, spec, status }) => {
  const containers = status?.containerStatuses ?? []
  const phase = metadata.deletionTimestamp ? "Terminating" : (status?.phase ?? "Unknown")
  const waiting = containers.find(({ state }) => state?.waiting)?.state?.waiting?.reason
  const tones: Record<string, Tone> = { Running: waiting ? "bad" : "good", Pending: "busy", Succeeded: "idle" }
  return {
    tone: metadata.deletionTimestamp ? "idle" : (tones[phase] ?? "bad"),
    cells: [
      metadata.deletionTimestamp ? phase : (waiting ?? status?.reason ?? phase),
      `${containers.filter(({ ready }) => ready).length}/${spec?.containers.length ?? 0}`,
      containers.reduce((sum, { restartCount }) => sum + restartCount, 0),
    ],
  }
})

export const kinds: ReadonlyArray<Kind> = [
  pods,
  kind("Deployments", Kinds.Deployment, ["Ready", "Images"], ({ spec, status }) =>
    replicas(status?.readyReplicas, spec?.replicas, spec),
  ),
  kind("StatefulSets", Kinds.StatefulSet, ["Ready", "Images"], ({ spec, status }) =>
    replicas(status?.readyReplicas, spec?.replicas, spec),
  ),
  kind("DaemonSets", Kinds.DaemonSet, ["Ready", "Images"], ({ spec, status }) =>
    replicas(status?.numberReady, status?.desiredNumberScheduled, spec),
  ),
  kind("Jobs", Kinds.Job, ["Status", "Completions"], ({ spec, status }) => {
    const end = ["Complete", "Failed", "Suspended"].find((type) => isTrue(type, status?.conditions))
    return {
      tone: end === "Failed" ? "bad" : end ? "idle" : "busy",
      cells: [end ?? "Running", `${status?.succeeded ?? 0}/${spec?.completions ?? 1}`],
    }
  }),
  kind("Services", Kinds.Service, ["Type", "Cluster IP", "Ports"], ({ spec }) => ({
    cells: [spec?.type, spec?.clusterIP, spec?.ports?.map(({ port, protocol }) => `${port}/${protocol}`).join(", ")],
  })),
  kind("Ingresses", Kinds.Ingress, ["Class", "Hosts"], ({ spec }) => ({
    cells: [spec?.ingressClassName, spec?.rules?.map(({ host }) => host ?? "*").join(", ")],
  })),
  kind("ConfigMaps", Resource.metadataOnly(Kinds.ConfigMap), ["Labels"], ({ metadata }) => ({
    cells: [
      Object.entries(metadata.labels ?? {})
        .map(([key, value]) => `${key}=${value}`)
        .join(", "),
    ],
  })),
  kind("Nodes", Kinds.Node, ["Status", "Version"], ({ spec, status }) => {
    const isReady = isTrue("Ready", status?.conditions)
    return {
      tone: !isReady ? "bad" : spec?.unschedulable ? "busy" : "good",
      cells: [!isReady ? "NotReady" : spec?.unschedulable ? "Cordoned" : "Ready", status?.nodeInfo?.kubeletVersion],
    }
  }),
  kind("Events", Kinds.Event, ["Reason", "Message"], ({ type, reason, note }) => ({
    tone: type === "Warning" ? "bad" : "idle",
    cells: [reason, note],
  })),
]
