import type { Container, Pod, PodCondition, Volume } from "../../kinds/types/CoreV1.js"
import type { ManagedFieldsEntry } from "../../model/MetaV1.js"
import type { Live } from "../../model/object.js"
import type { Replica, Workload } from "./replicas.js"

const time = (seconds: number): string => new Date(seconds * 1000).toISOString().replace(".000", "")

type Fields = Record<string, unknown>

const sortKeys = (record: object): Fields =>
  Object.fromEntries(Object.entries(record).sort(([a], [b]) => (a < b ? -1 : 1)))

/** A set of `managedFields`: plain fields by name, and then those that have fields of their own. */
export const fields = (names: ReadonlyArray<string>, nested: Fields = {}): Fields =>
  sortKeys({ ...Object.fromEntries(names.map((name) => [name === "." ? name : `f:${name}`, {}])), ...nested })

const item = (key: object, names: ReadonlyArray<string>, nested?: Fields): Fields => ({
  [`k:${JSON.stringify(key)}`]: fields([".", ...names], nested),
})

export const managed = (manager: string, seconds: number, fieldsV1: Fields): ManagedFieldsEntry => ({
  manager,
  operation: "Update",
  apiVersion: "v1",
  time: time(seconds),
  fieldsType: "FieldsV1",
  fieldsV1,
})

const PROBE_FIELDS = fields([".", "failureThreshold", "periodSeconds", "successThreshold", "timeoutSeconds"], {
  "f:httpGet": fields([".", "path", "port", "scheme"]),
})

const creatorFields = ({ uid, app, port, env }: Workload, labels: object, annotations: object): Fields => ({
  "f:metadata": fields(["generateName"], {
    "f:annotations": fields([".", ...Object.keys(annotations)]),
    "f:labels": fields([".", ...Object.keys(labels)]),
    "f:ownerReferences": { ".": {}, [`k:{"uid":"${uid}"}`]: {} },
  }),
  "f:spec": fields(
    [
      "dnsPolicy",
      "enableServiceLinks",
      "restartPolicy",
      "schedulerName",
      "securityContext",
      "terminationGracePeriodSeconds",
    ],
    {
      "f:containers": item(
        { name: app },
        ["args", "image", "imagePullPolicy", "name", "terminationMessagePath", "terminationMessagePolicy"],
        {
          "f:env": fields(["."], Object.assign({}, ...env.map(({ name }) => item({ name }, ["name", "value"])))),
          "f:livenessProbe": PROBE_FIELDS,
          "f:readinessProbe": PROBE_FIELDS,
          "f:ports": fields(
            ["."],
            item({ containerPort: port, protocol: "TCP" }, ["containerPort", "name", "protocol"]),
          ),
          "f:resources": fields(["."], {
            "f:limits": fields([".", "memory"]),
            "f:requests": fields([".", "cpu", "memory"]),
          }),
          "f:volumeMounts": fields(["."], item({ mountPath: "/etc/app" }, ["mountPath", "name"])),
        },
      ),
      "f:volumes": fields(
        ["."],
        item({ name: "config" }, ["name"], { "f:configMap": fields([".", "defaultMode", "name"]) }),
      ),
    },
  ),
})

const CONDITIONS = ["Initialized", "Ready", "ContainersReady", "PodScheduled"]
const CONDITION_FIELDS = fields(
  ["."],
  Object.assign(
    {},
    ...CONDITIONS.map((type) => item({ type }, ["lastProbeTime", "lastTransitionTime", "status", "type"])),
  ),
)

const kubeletFields = (ip: string): Fields => ({
  "f:status": fields(["containerStatuses", "hostIP", "phase", "podIP", "startTime"], {
    "f:conditions": CONDITION_FIELDS,
    "f:podIPs": fields(["."], item({ ip }, ["ip"])),
  }),
})

const probe = (path: string): NonNullable<Container["livenessProbe"]> => ({
  httpGet: { path, port: "http", scheme: "HTTP" },
  timeoutSeconds: 1,
  periodSeconds: 10,
  successThreshold: 1,
  failureThreshold: 3,
})

const tokenVolume = (name: string): Volume => ({
  name,
  projected: {
    sources: [
      { serviceAccountToken: { expirationSeconds: 3607, path: "token" } },
      { configMap: { name: "kube-root-ca.crt", items: [{ key: "ca.crt", path: "ca.crt" }] } },
      {
        downwardAPI: {
          items: [{ path: "namespace", fieldRef: { apiVersion: "v1", fieldPath: "metadata.namespace" } }],
        },
      },
    ],
    defaultMode: 420,
  },
})

export const identityOf = ({ name, workload, uid, version, generation, created }: Replica): Live["metadata"] => ({
  name,
  generateName: `${workload.app}-${workload.hash}-`,
  namespace: workload.namespace,
  uid,
  resourceVersion: String(version),
  generation,
  creationTimestamp: time(created),
})

/** The Pod, with its keys in the server's order. */
export const podOf = (replica: Replica): Live<Pod> => {
  const { workload, created, changed, ready, ip, node, token } = replica
  const { app, hash, port, memory, tag } = workload
  const repository = `registry.example/${workload.namespace}/${app}`
  const image = `${repository}:${tag}.${replica.generation}`
  const labels = {
    "app.kubernetes.io/instance": `${app}-prod`,
    "app.kubernetes.io/name": app,
    "app.kubernetes.io/version": `${tag}.${replica.release}`,
    "pod-template-hash": hash,
  }
  const annotations = {
    "checksum/config": workload.checksum,
    "prometheus.io/port": String(9090 + replica.config),
    "prometheus.io/scrape": "true",
  }
  workload.fields ??= creatorFields(workload, labels, annotations)
  const conditionOf = (type: string): PodCondition => {
    const flips = type.endsWith("Ready")
    const status = ready || !flips ? "True" : "False"
    return { type, status, lastProbeTime: null, lastTransitionTime: time(flips ? changed : created) }
  }
  return {
    kind: "Pod",
    apiVersion: "v1",
    metadata: {
      ...identityOf(replica),
      labels,
      annotations,
      ownerReferences: [
        {
          apiVersion: "apps/v1",
          kind: "ReplicaSet",
          name: `${app}-${hash}`,
          uid: workload.uid,
          controller: true,
          blockOwnerDeletion: true,
        },
      ],
      managedFields: [
        managed("kube-controller-manager", created, workload.fields),
        { ...managed("kubelet", changed, kubeletFields(ip)), subresource: "status" },
      ],
    },
    spec: {
      volumes: [{ name: "config", configMap: { name: `${app}-config`, defaultMode: 420 } }, tokenVolume(token)],
      containers: [
        {
          name: app,
          image,
          args: [`--port=${port}`, "--metrics-port=9090"],
          ports: [{ name: "http", containerPort: port, protocol: "TCP" }],
          env: [...workload.env],
          resources: { limits: { memory: `${2 * memory}Mi` }, requests: { cpu: "250m", memory: `${memory}Mi` } },
          volumeMounts: [
            { name: "config", mountPath: "/etc/app" },
            { name: token, readOnly: true, mountPath: "/var/run/secrets/kubernetes.io/serviceaccount" },
          ],
          livenessProbe: probe("/live"),
          readinessProbe: probe("/ready"),
          terminationMessagePath: "/dev/termination-log",
          terminationMessagePolicy: "File",
          imagePullPolicy: "IfNotPresent",
        },
      ],
      restartPolicy: "Always",
      terminationGracePeriodSeconds: 30,
      dnsPolicy: "ClusterFirst",
      serviceAccountName: "default",
      serviceAccount: "default",
      nodeName: `node-${node}`,
      securityContext: {},
      schedulerName: "default-scheduler",
      tolerations: ["not-ready", "unreachable"].map((taint) => ({
        key: `node.kubernetes.io/${taint}`,
        operator: "Exists",
        effect: "NoExecute",
        tolerationSeconds: 300,
      })),
      priority: 0,
      enableServiceLinks: true,
      preemptionPolicy: "PreemptLowerPriority",
    },
    status: {
      phase: "Running",
      conditions: CONDITIONS.map(conditionOf),
      hostIP: `10.0.${node >> 8}.${node & 255}`,
      podIP: ip,
      podIPs: [{ ip }],
      startTime: time(created),
      containerStatuses: [
        {
          name: app,
          state: { running: { startedAt: time(created + 3) } },
          lastState: {},
          ready,
          restartCount: 0,
          image,
          imageID: `${repository}@sha256:${workload.digest}`,
          containerID: `containerd://${replica.containerId}`,
          started: true,
        },
      ],
      qosClass: "Burstable",
    },
  }
}
