import { isRecord } from "../../internal/json.js"
import type { Container, Pod, PodCondition, Volume } from "../../kinds/types/CoreV1.js"
import type { ManagedFieldsEntry } from "../../model/MetaV1.js"
import { isObject, type Live } from "../../model/object.js"
import { Dice } from "../../testing/simulation/dice.js"

/**
 * - `workloads`: Deployments of 1 to 70 replicas, about 10 on average.
 * - `sorted`: the same, with keys sorted as the server sorts those of a custom resource.
 * - `unrelated`: no two Pods of one workload.
 * - `secrets`: little but one long string, which is unique and which each update replaces.
 */
export const VARIANTS = ["workloads", "sorted", "unrelated", "secrets"] as const
export type Variant = (typeof VARIANTS)[number]

export interface FleetOptions {
  readonly size: number
  /** Defaults to 1. */
  readonly seed?: number | undefined
  /** Defaults to `"workloads"`. */
  readonly variant?: Variant | undefined
}

/** Made-up Pods of about 7 KB that differ as a cluster's do. The same options give the same Pods and updates. */
export interface Fleet {
  /** Every Pod as it is now, in the order of a list. */
  pods(): Array<Live<Pod>>
  /** The `resourceVersion` of a list of `pods()`. */
  version(): string
  /**
   * Changes a Pod picked at random, and gives its new state. Every 20th update changes the spec and the generation, one
   * in 100 a label and one in 100 an annotation. The rest flip two conditions and move a time in `managedFields`.
   */
  update(): Live<Pod>
}

/** What the replicas of one Deployment have in common. */
interface Workload {
  readonly app: string
  readonly namespace: string
  readonly hash: string
  readonly uid: string
  readonly digest: string
  readonly checksum: string
  readonly tag: string
  readonly port: number
  readonly memory: number
  readonly env: ReadonlyArray<{ readonly name: string; readonly value: string }>
  /** What its controller owns of each Pod. It is slow to make, and so is kept. */
  fields?: Record<string, unknown>
}

/** What is a Pod's own. The fields that are not `readonly` are those that updates change. */
interface Replica {
  readonly workload: Workload
  readonly name: string
  readonly uid: string
  readonly node: number
  readonly ip: string
  readonly token: string
  readonly containerId: string
  readonly created: number
  version: number
  generation: number
  release: number
  config: number
  ready: boolean
  changed: number
}

const FIRST_VERSION = 100_000_000
const NAMESPACES = 50
const NODES = 600
const START = Date.UTC(2026, 0, 1) / 1000
const MONTH = 30 * 86_400
const SECRET_BYTES = 4500
const WORDS = ["api", "auth", "cart", "feed", "index", "ledger", "mail", "media", "orders", "search", "sync", "web"]
const SETTINGS = ["CACHE_URL", "DB_HOST", "FEATURES", "LOG_LEVEL", "QUEUE", "REGION", "TIMEOUT", "UPSTREAM", "WORKERS"]

const draw = (dice: Dice, alphabet: string, length: number): string =>
  Array.from({ length }, () => alphabet[dice.between(0, alphabet.length - 1)]).join("")
const hex = (dice: Dice, length: number): string => draw(dice, "0123456789abcdef", length)
const suffix = (dice: Dice, length: number): string => draw(dice, "bcdfghjklmnpqrstvwxz2456789", length)
const uuid = (dice: Dice): string => [8, 4, 4, 4, 12].map((length) => hex(dice, length)).join("-")
const time = (seconds: number): string => new Date(seconds * 1000).toISOString().replace(".000", "")

const makeWorkload = (dice: Dice, index: number): Workload => ({
  app: `${dice.pick(WORDS)}-${index}`,
  namespace: `team-${dice.between(1, NAMESPACES)}`,
  hash: suffix(dice, 10),
  uid: uuid(dice),
  digest: hex(dice, 64),
  checksum: hex(dice, 64),
  tag: `${dice.between(1, 9)}.${dice.between(0, 40)}`,
  port: 8000 + dice.between(0, 99),
  memory: 64 * dice.between(1, 16),
  env: dice
    .shuffle(SETTINGS)
    .slice(0, dice.between(1, 5))
    .map((name) => ({ name, value: suffix(dice, dice.between(4, 24)) })),
})

const makeReplica = (dice: Dice, workload: Workload, index: number): Replica => {
  const created = START + dice.between(0, MONTH)
  return {
    workload,
    name: `${workload.app}-${workload.hash}-${suffix(dice, 5)}`,
    uid: uuid(dice),
    node: dice.between(1, NODES),
    ip: `10.${64 + (index >> 16)}.${(index >> 8) & 255}.${index & 255}`,
    token: `kube-api-access-${suffix(dice, 5)}`,
    containerId: hex(dice, 64),
    created,
    version: FIRST_VERSION + index,
    generation: 1,
    release: 0,
    config: 0,
    ready: true,
    changed: created + dice.between(4, 30),
  }
}

type Fields = Record<string, unknown>

const sortKeys = (record: object): Fields =>
  Object.fromEntries(Object.entries(record).sort(([a], [b]) => (a < b ? -1 : 1)))

/** A set of `managedFields`: plain fields by name, and then those that have fields of their own. */
const fields = (names: ReadonlyArray<string>, nested: Fields = {}): Fields =>
  sortKeys({ ...Object.fromEntries(names.map((name) => [name === "." ? name : `f:${name}`, {}])), ...nested })

const item = (key: object, names: ReadonlyArray<string>, nested?: Fields): Fields => ({
  [`k:${JSON.stringify(key)}`]: fields([".", ...names], nested),
})

const managed = (manager: string, seconds: number, fieldsV1: Fields): ManagedFieldsEntry => ({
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

const identityOf = ({ name, workload, uid, version, generation, created }: Replica): Live["metadata"] => ({
  name,
  generateName: `${workload.app}-${workload.hash}-`,
  namespace: workload.namespace,
  uid,
  resourceVersion: String(version),
  generation,
  creationTimestamp: time(created),
})

/** The Pod, with its keys in the server's order. */
const podOf = (replica: Replica): Live<Pod> => {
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
  const sorted: Fields = {}
  for (const key of Object.keys(value).sort()) sorted[key] = sortedDeeply(value[key])
  return sorted
}

const sortedPodOf = (replica: Replica): Live<Pod> => {
  const pod = podOf(replica)
  const sorted = sortedDeeply(pod)
  return isObject<Pod>(sorted) ? sorted : pod
}

export const makeFleet = ({ size, seed = 1, variant = "workloads" }: FleetOptions): Fleet => {
  const dice = new Dice(seed, 0)
  const replicas: Array<Replica> = []
  for (let index = 0; replicas.length < size; index++) {
    const workload = makeWorkload(dice, index)
    // Most workloads are small: this gives 1 to 70 replicas, and 10 on average.
    const count = variant === "unrelated" ? 1 : Math.floor(71 ** ((dice.between(0, 9999) / 10_000) ** 1.9))
    for (let n = 0; n < count && replicas.length < size; n++)
      replicas.push(makeReplica(dice, workload, replicas.length))
  }
  const keyOf = ({ workload, name }: Replica): string => `${workload.namespace}/${name}`
  replicas.sort((a, b) => (keyOf(a) < keyOf(b) ? -1 : 1))
  const render = variant === "secrets" ? secretOf : variant === "sorted" ? sortedPodOf : podOf
  let updates = 0
  return {
    pods: () => replicas.map(render),
    version: () => String(FIRST_VERSION + size + updates),
    update: () => {
      const replica = dice.pick(replicas)
      if (replica === undefined) throw new RangeError("an empty fleet has no Pod to update")
      replica.version = FIRST_VERSION + size + ++updates
      if (updates % 20 === 0) replica.generation++
      else if (updates % 100 === 33) replica.release++
      else if (updates % 100 === 67) replica.config++
      else {
        replica.ready = !replica.ready
        replica.changed = START + MONTH + 60 + updates
      }
      return render(replica)
    },
  }
}
