import { expect } from "@effect/vitest"
import { Effect } from "effect"
import { Kinds } from "effect-kube"
import { claimSpec, container, expectVerdicts, plain, roleRef, sample, template } from "./builtIns.js"
import { merge } from "./stage.js"

const spec = (fields) => ({ spec: fields })
const image = (fields = { image: "web:2" }) => spec({ template: { spec: { containers: [container(fields)] } } })
const reselect = spec({ selector: { matchLabels: { b: "c" } }, template: { metadata: { labels: { b: "c" } } } })
const claims = (storage) => ({ volumeClaimTemplates: [{ metadata: { name: "data" }, spec: claimSpec(storage) }] })
const size = (storage) => spec({ resources: { requests: { storage } } })
const frozen = (kind) => plain(kind, { immutable: true, data: { a: "YQ==" } })
const claim = sample("PersistentVolumeClaim", { storageClassName: "growing" })
const BOUND = { phase: "Bound", capacity: { storage: "2Gi" } }

/** Each case is an object, a merge patch of it, and the status that it has by then. */
const changing = (cases) =>
  function* ({ client, namespace, minor }) {
    const growing = { metadata: { name: "growing" }, provisioner: "example.com/disks", allowVolumeExpansion: true }
    yield* client.apply(Kinds.StorageClass, growing)
    yield* expectVerdicts(minor, cases, ([[resource, manifest], change, status], index) =>
      Effect.gen(function* () {
        const metadata = { name: `${namespace}-${index}` }
        yield* Effect.orDie(client.create(resource, { ...manifest, metadata }))
        if (status) yield* Effect.orDie(client.patch(resource, metadata, merge({ status }), { subresource: "status" }))
        yield* client.patch(resource, metadata, merge(change))
      }),
    )
  }

export const immutability = {
  "what is immutable in a workload": changing([
    ["a Deployment's image", [sample("Deployment"), image()], "ok"],
    ["a Deployment's selector", [sample("Deployment"), reselect], "422 spec.selector"],
    ["a ReplicaSet's selector", [sample("ReplicaSet"), reselect], "422 spec.selector"],
    ["a DaemonSet's selector", [sample("DaemonSet"), reselect], "422 spec.selector"],
    ["a StatefulSet's selector", [sample("StatefulSet"), reselect], "422 spec"],
    ["a StatefulSet's image and replicas", [sample("StatefulSet"), spec({ ...image().spec, replicas: 3 })], "ok"],
    ["a StatefulSet's Service", [sample("StatefulSet"), spec({ serviceName: "b" })], "422 spec"],
    ["a StatefulSet's policy", [sample("StatefulSet"), spec({ podManagementPolicy: "Parallel" })], "422 spec"],
    ["a StatefulSet's default policy", [sample("StatefulSet"), spec({ podManagementPolicy: "OrderedReady" })], "ok"],
    ["a StatefulSet's claims", [sample("StatefulSet", claims("1Gi")), spec(claims("2Gi"))], "422 spec"],
    ["a StatefulSet's claims respelled", [sample("StatefulSet", claims("1Gi")), spec(claims("1024Mi"))], "ok"],
    ["a Job's image", [sample("Job"), image()], "422 spec.template"],
    ["a Job's default pull policy", [sample("Job"), image({ imagePullPolicy: "IfNotPresent" })], "ok"],
    [
      "a Job's Pod labels",
      [sample("Job"), spec({ template: { metadata: { labels: { b: "c" } } } })],
      "422 spec.template",
    ],
    ["a Job's completions", [sample("Job"), spec({ completions: 2 })], "422 spec.completions"],
    ["a Job's parallelism", [sample("Job"), spec({ parallelism: 2, suspend: true })], "ok"],
    [
      "a suspended Job's nodes",
      [sample("Job", { suspend: true }), spec({ template: spec({ nodeSelector: { a: "b" } }) })],
      "ok",
    ],
    ["a suspended Job's image", [sample("Job", { suspend: true }), image()], "422 spec.template"],
    ["a CronJob's image", [sample("CronJob"), spec({ jobTemplate: image() })], "ok"],
    ["a Pod's image", [sample("Pod"), spec({ containers: [container({ image: "web:2" })] })], "ok"],
    ["a Pod's variables", [sample("Pod"), spec({ containers: [container({ env: [{ name: "A" }] })] })], "422 spec"],
    [
      "a Pod's containers",
      [sample("Pod"), spec(template({ containers: [container(), container({ name: "b" })] }).spec)],
      "422 spec.containers",
    ],
  ]),

  "what is immutable in other kinds": changing([
    ["a Service made headless", [sample("Service"), spec({ clusterIP: "None" })], "422 spec.clusterIPs[0]"],
    [
      "a headless Service given an IP",
      [sample("Service", { clusterIP: "None", selector: { a: "b" } }), spec({ clusterIP: "10.96.0.9" })],
      "422 spec.clusterIPs[0]",
    ],
    ["a Service made external", [sample("Service"), spec({ type: "ExternalName", externalName: "a.example" })], "ok"],
    [
      "a RoleBinding's role",
      [plain("RoleBinding", { roleRef: roleRef("a") }), { roleRef: { name: "b" } }],
      "422 roleRef",
    ],
    [
      "a ClusterRoleBinding's role",
      [plain("ClusterRoleBinding", { roleRef: roleRef("a") }), { roleRef: { name: "b" } }],
      "422 roleRef",
    ],
    ["an immutable ConfigMap's data", [frozen("ConfigMap"), { data: { a: "b" } }], "422 data"],
    ["an immutable ConfigMap thawed", [frozen("ConfigMap"), { immutable: false }], "422 immutable"],
    ["an immutable ConfigMap's labels", [frozen("ConfigMap"), { metadata: { labels: { a: "b" } } }], "ok"],
    ["an immutable Secret's data", [frozen("Secret"), { stringData: { a: "b" } }], "422 data"],
    ["an immutable Secret's data again", [frozen("Secret"), { stringData: { a: "a" } }], "ok"],
    ["a Secret's type", [plain("Secret"), { type: "example.com/other" }], "422 type"],
    ["a bound claim grows", [claim, size("3Gi"), BOUND], "ok"],
    ["a bound claim shrinks", [claim, size("1Gi"), BOUND], "422 spec.resources.requests.storage"],
    ["a bound claim's modes", [claim, spec({ accessModes: ["ReadWriteMany"] }), BOUND], "422 spec"],
    ["a pending claim's class", [claim, spec({ storageClassName: "other" })], "422 spec"],
    ["a pending claim shrinks", [claim, size("1Gi")], "422 spec", "422 spec spec.resources.requests.storage"],
    ["a pending claim's volume", [claim, spec({ volumeName: "a" })], "ok"],
    [
      "a StorageClass's parameters",
      [plain("StorageClass", { provisioner: "a" }), { parameters: { a: "b" } }],
      "422 parameters",
    ],
    [
      "a volume's source",
      [
        plain(
          "PersistentVolume",
          spec({ accessModes: ["ReadWriteOnce"], capacity: { storage: "1Gi" }, hostPath: { path: "/a" } }),
        ),
        spec({ hostPath: { path: "/b" } }),
      ],
      "422 spec.persistentvolumesource",
    ],
    ["a PriorityClass's value", [plain("PriorityClass", { value: 1 }), { value: 2 }], "422 value"],
  ]),

  *"a Service gets a cluster IP, which nobody owns, and keeps it through writes that leave it out"({ client }) {
    const applied = yield* client.apply(...sample("Service"))
    const { clusterIP } = applied.spec
    expect([clusterIP, applied.spec.clusterIPs]).toEqual([expect.stringMatching(/^10\.96\./), [clusterIP]])
    expect(JSON.stringify(applied.metadata.managedFields)).not.toContain("clusterIP")
    expect((yield* client.apply(...sample("Service"))).metadata.resourceVersion).toBe(applied.metadata.resourceVersion)
    expect((yield* client.update(...sample("Service", { ports: [{ port: 81 }] }))).spec.clusterIP).toBe(clusterIP)
  },
}
