import { Effect } from "effect"
import { EndpointReconciler, Kinds } from "effect-kube"
import { expect, it } from "vitest"
import { startPlane } from "../runtimes/plane.js"
import { problemsOf } from "../support/compile.js"

const { run, client } = await startPlane()

const metadata = { name: "sparse" }
const container = { name: "main", image: "nginx" }
const template = (spec) => ({ metadata: { labels: metadata }, spec: { containers: [container], ...spec } })
const workload = { selector: { matchLabels: metadata }, template: template() }
const conditions = [{ type: "Custom", status: "True" }]
const claim = { accessModes: ["ReadWriteOnce"], resources: { requests: { storage: "1Gi" } } }
const volume = { accessModes: ["ReadWriteOnce"], capacity: { storage: "1Gi" } }
const scaleIO = { gateway: "gateway", system: "system", volumeName: "volume" }
const anyRequest = { verbs: ["*"], apiGroups: ["*"], resources: ["*"], clusterScope: true }

/** A kind, a manifest that leaves out all that the server lets it, a status likewise, and fields that come back null. */
const SPARSE = [
  ["ClusterRole", {}, undefined, ["rules"]],
  ["Role", {}, undefined, ["rules"]],
  ["EndpointSlice", { addressType: "IPv4" }, undefined, ["endpoints", "ports"]],
  ["LimitRange", {}, undefined, ["limits"]],
  ["CSINode", {}, undefined, ["drivers"]],
  [
    "CSINode",
    { metadata: { name: "one" }, spec: { drivers: [{ name: "a", nodeID: "a" }] } },
    undefined,
    ["topologyKeys"],
  ],
  [
    "CoreEvent",
    { involvedObject: { namespace: "default" }, series: { count: 2 } },
    undefined,
    ["eventTime", "firstTimestamp", "lastTimestamp", "lastObservedTime"],
  ],
  [
    "Pod",
    {
      spec: {
        containers: [container],
        volumes: [
          { name: "a", projected: {} },
          { name: "b", scaleIO },
        ],
      },
    },
    {
      conditions,
      containerStatuses: [{ ...container, state: { running: {} }, lastState: { terminated: { exitCode: 0 } } }],
    },
    ["sources", "secretRef", "lastProbeTime", "lastTransitionTime", "startedAt", "finishedAt"],
  ],
  ["Node", {}, { conditions, images: [{ sizeBytes: 1 }] }, ["lastHeartbeatTime", "names"]],
  ["Namespace", {}, { conditions }, ["lastTransitionTime"]],
  ["Deployment", { spec: workload }, { conditions }, ["lastUpdateTime"]],
  ["DaemonSet", { spec: workload }, { conditions }, ["lastTransitionTime"]],
  ["ReplicaSet", { spec: workload }, { conditions }, ["lastTransitionTime"]],
  [
    "StatefulSet",
    { spec: { ...workload, volumeClaimTemplates: [{ metadata, spec: claim }] } },
    { conditions },
    ["lastTransitionTime"],
  ],
  [
    "Job",
    { spec: { template: template({ restartPolicy: "Never" }), podFailurePolicy: {} } },
    { conditions },
    ["rules", "lastProbeTime"],
  ],
  [
    "PersistentVolumeClaim",
    { spec: { ...claim, dataSource: { kind: "PersistentVolumeClaim", name: "other" } } },
    { conditions },
    ["apiGroup", "lastProbeTime"],
  ],
  [
    "PersistentVolume",
    { spec: { ...volume, azureFile: { secretName: "a", shareName: "a" } } },
    undefined,
    ["secretNamespace"],
  ],
  [
    "HorizontalPodAutoscaler",
    { spec: { maxReplicas: 2, scaleTargetRef: { apiVersion: "apps/v1", kind: "Deployment", name: "sparse" } } },
    undefined,
    ["currentMetrics"],
  ],
  [
    "FlowSchema",
    {
      spec: {
        priorityLevelConfiguration: { name: "exempt" },
        rules: [{ subjects: [{ kind: "User", user: { name: "nobody" } }], resourceRules: [anyRequest] }],
      },
    },
    undefined,
    ["namespaces"],
  ],
  ["ResourceClaim", { spec: {} }, undefined, ["requests"]],
  [
    "ResourceSlice",
    { spec: { driver: "example.com", allNodes: true, pool: { name: "a", resourceSliceCount: 1 } } },
    undefined,
    ["devices"],
  ],
  [
    "VolumeAttachment",
    { spec: { attacher: "a", nodeName: "a", source: { persistentVolumeName: "a" } } },
    { attachError: { message: "no" } },
    ["time"],
  ],
  [
    "CustomResourceDefinition",
    {
      metadata: { name: "things.example.com" },
      spec: {
        group: "example.com",
        scope: "Cluster",
        names: { kind: "Thing", plural: "things" },
        versions: [{ name: "v1", served: true, storage: true, schema: { openAPIV3Schema: { type: "object" } } }],
      },
    },
    undefined,
    ["conditions"],
  ],
  ["Secret", { data: { empty: null } }, undefined, []],
  ["ConfigMap", { data: { text: null }, binaryData: { bytes: null } }, undefined, []],
  ["SelfSubjectRulesReview", { metadata: {}, spec: { namespace: "default" } }, undefined, []],
  ["SelfSubjectReview", { metadata: {} }, undefined, []],
]

/** The compiler's complaints if each object, given with its kind's name, is written down as a value of that type. */
const problemsWith = (objects) => {
  const json = (object) => JSON.stringify(object, (key, value) => (key === "managedFields" ? undefined : value))
  const values = objects.map(([kind, object], index) => `export const object${index}: Kinds.${kind} = ${json(object)}`)
  return problemsOf({ "objects.ts": ['import type { Kinds } from "effect-kube"', ...values].join("\n") })
}

it("the types allow every null that the server sends for what a manifest leaves out", async () => {
  const objects = []
  for (const [kind, manifest, status, nulls] of SPARSE) {
    let object = await run(client.create(Kinds[kind], { metadata, ...manifest }))
    if (status) {
      object = await run(
        client.patch(Kinds[kind], object, { type: "merge", body: { status } }, { subresource: "status" }),
      )
    }
    for (const field of nulls) expect(JSON.stringify(object), kind).toContain(`"${field}":null`)
    objects.push([kind, object])
  }
  const event = await run(client.get(Kinds.Event, metadata))
  expect(event).toMatchObject({ eventTime: null, deprecatedFirstTimestamp: null, deprecatedLastTimestamp: null })
  expect(problemsWith([...objects, ["Event", event]])).toEqual([])
})

it("the slice that the last member has left has its type, which makes a reader check for null", async () => {
  const member = { name: "emptied", ip: "192.0.2.1", ports: [{ port: 443 }], count: 1 }
  const joinAndLeave = Effect.flatMap(EndpointReconciler, (endpoints) =>
    Effect.zipRight(endpoints.reconcile(member), endpoints.leave(member)),
  )
  await run(Effect.provide(joinAndLeave, EndpointReconciler.layer))
  const slice = await run(client.get(Kinds.EndpointSlice, member))
  expect(slice.endpoints).toBeNull()
  expect(problemsWith([["EndpointSlice", slice]])).toEqual([])

  const reader = `import type { Kinds } from "effect-kube"
    export const count = (slice: Kinds.EndpointSlice) => slice.endpoints.length`
  expect(problemsOf({ "reader.ts": reader })).toEqual(["reader.ts:2: 'slice.endpoints' is possibly 'null'."])
})
