import { expect } from "@effect/vitest"
import { Kinds } from "effect-kube"
import { claimSpec, container, creating, expectVerdicts, plain, pod, roleRef, sample, template } from "./builtIns.js"

const long = (length) => "a".repeat(length)
const withMeta = ([resource, manifest], metadata) => [resource, { ...manifest, metadata: { name: "a", ...metadata } }]
const configMap = (metadata) => plain("ConfigMap", {}, metadata)
const owner = (fields) =>
  configMap({ ownerReferences: [{ apiVersion: "v1", kind: "ConfigMap", name: "b", uid: "c", ...fields }] })
const bare = { finalizers: ["cleanup"] }
const volume = (source, mount = {}) =>
  pod({ volumeMounts: [{ name: "v", mountPath: "/v", ...mount }] }, { volumes: [{ name: "v", ...source }] })
const ports = (...ports) => sample("Service", { ports })
const path = (fields) =>
  sample("Ingress", {
    rules: [
      {
        http: {
          paths: [
            { path: "/", pathType: "Prefix", backend: { service: { name: "a", port: { number: 80 } } }, ...fields },
          ],
        },
      },
    ],
  })
const subject = (kind, fields) =>
  plain(kind, { roleRef: roleRef("view"), subjects: [{ kind: "ServiceAccount", name: "a", ...fields }] })

export const builtInRules = {
  "each kind has its own rule for names": creating([
    ["a Job of 63", sample("Job", {}, long(63)), "ok"],
    ["a Job of 64", sample("Job", {}, long(64)), "422 metadata.labels spec.template.labels"],
    ["a CronJob of 52", sample("CronJob", {}, long(52)), "ok"],
    ["a CronJob of 53", sample("CronJob", {}, long(53)), "422 metadata.name"],
    ["a Service named 1st", sample("Service", {}, "1st"), "422 metadata.name"],
    ["a Service with a dot", sample("Service", {}, "a.b"), "422 metadata.name"],
    ["a Service of 64", sample("Service", {}, long(64)), "422 metadata.name"],
    ["a StatefulSet with a dot", sample("StatefulSet", {}, "a.b"), "422 metadata.name", "ok"],
    ["a Deployment with a dot", sample("Deployment", {}, "1.b"), "ok"],
    ["a ConfigMap of 254", configMap({ name: long(254) }), "422 metadata.name"],
    ["a Namespace with a dot", plain("Namespace", {}, { name: "a.b" }), "422 metadata.name"],
    ["a Role with a colon", plain("Role", {}, { name: "A:b" }), "ok"],
    ["a budget in capitals", sample("PodDisruptionBudget", {}, "A"), "ok"],
    ["a prefix", configMap({ name: undefined, generateName: "a-" }), "ok"],
    [
      "a prefix in capitals",
      configMap({ name: undefined, generateName: "Aa-" }),
      "422 metadata.generateName metadata.name",
    ],
  ]),

  "metadata is validated": creating([
    ["a bare finalizer", configMap(bare), "422 metadata.finalizers[0]"],
    ["a bare finalizer on a Deployment", withMeta(sample("Deployment"), bare), "422 metadata.finalizers[0]"],
    ["a bare finalizer on a Role", plain("Role", {}, bare), "422 metadata.finalizers[0]"],
    ["a bare finalizer on a Lease", plain("Lease", {}, bare), "ok"],
    ["a bare finalizer on a budget", withMeta(sample("PodDisruptionBudget"), bare), "ok"],
    ["a bare finalizer on a webhook configuration", plain("MutatingWebhookConfiguration", {}, bare), "ok"],
    ["both policies", configMap({ finalizers: ["orphan", "foregroundDeletion"] }), "422 metadata.finalizers"],
    ["annotations of 256 KiB", configMap({ annotations: { a: long(256 * 1024 - 1) } }), "ok"],
    ["annotations over 256 KiB", configMap({ annotations: { a: "é".repeat(128 * 1024) } }), "422 metadata.annotations"],
    ["a label of 64", configMap({ labels: { a: long(64) } }), "422 metadata.labels"],
    ["an owner with no uid", owner({ uid: undefined }), "422 metadata.ownerReferences.uid"],
    [
      "an owner with only a uid",
      owner({ apiVersion: "", kind: "", name: "" }),
      "422 metadata.ownerReferences.apiVersion metadata.ownerReferences.kind metadata.ownerReferences.name",
    ],
    ["an Event as owner", owner({ kind: "Event" }), "422 metadata.ownerReferences"],
  ]),

  "data is validated": creating([
    ["not base64", plain("Secret", { data: { a: "hunter 2" } }), "400"],
    ["base64 without padding", plain("Secret", { data: { a: "hunter2" } }), "400"],
    ["a number as data", plain("ConfigMap", { data: { a: 1 } }), "400"],
    ["a key with a slash", plain("ConfigMap", { data: { "a/b": "" } }), "422 data[a/b]"],
    ["a Secret's key with a space", plain("Secret", { stringData: { "a b": "" } }), "422 data[a b]"],
    ["a key in both maps", plain("ConfigMap", { data: { a: "" }, binaryData: { a: "" } }), "422 data[a]"],
    ["a ConfigMap of 1 MiB", plain("ConfigMap", { data: { a: long(2 ** 20) } }), "ok"],
    ["a ConfigMap over 1 MiB", plain("ConfigMap", { data: { a: long(2 ** 20) }, binaryData: { b: "YQ==" } }), "422 []"],
    ["a Secret of 1 MiB", plain("Secret", { stringData: { a: long(2 ** 20) } }), "ok"],
    ["a Secret over 1 MiB", plain("Secret", { stringData: { a: long(2 ** 20 + 1) } }), "422 data"],
    [
      "a TLS Secret with no key",
      plain("Secret", { type: "kubernetes.io/tls", data: { "tls.crt": "" } }),
      "422 data[tls.key]",
    ],
    [
      "an empty basic-auth Secret",
      plain("Secret", { type: "kubernetes.io/basic-auth" }),
      "422 data[password] data[username]",
    ],
    [
      "a token of no account",
      plain("Secret", { type: "kubernetes.io/service-account-token" }),
      "422 metadata.annotations[kubernetes.io/service-account.name]",
    ],
  ]),

  "workloads are validated": creating([
    ...["Deployment", "ReplicaSet", "DaemonSet", "StatefulSet"].map((kind) => [
      `a ${kind} misses its template`,
      sample(kind, { selector: { matchLabels: { app: "b" } } }),
      "422 spec.template.metadata.labels",
    ]),
    [
      "a ReplicationController misses its template",
      sample("ReplicationController", { selector: { app: "b" } }),
      "422 spec.template.metadata.labels",
    ],
    ["no selector", sample("Deployment", { selector: undefined }), "422 spec.selector spec.template.metadata.labels"],
    ["an empty selector", sample("Deployment", { selector: {} }), "422 spec.selector"],
    [
      "In without values",
      sample("Deployment", { selector: { matchExpressions: [{ key: "a", operator: "In" }] } }),
      "422 spec.selector spec.selector.matchExpressions[0].values",
    ],
    [
      "a bad label in a template",
      sample("Deployment", { template: { ...template(), metadata: { labels: { app: "a", v: "1+2" } } } }),
      "422 spec.template.labels",
    ],
    ["negative replicas", sample("Deployment", { replicas: -1 }), "422 spec.replicas"],
    ["replicas as text", sample("Deployment", { replicas: "1" }), "400"],
    ["a fraction of a replica", sample("Deployment", { replicas: 1.5 }), "400"],
    [
      "a Deployment that never restarts",
      sample("Deployment", { template: template({ restartPolicy: "Never" }) }),
      "422 spec.template.spec.restartPolicy",
    ],
    [
      "a Deployment with a deadline",
      sample("Deployment", { template: template({ activeDeadlineSeconds: 1 }) }),
      "422 spec.template.spec.activeDeadlineSeconds",
    ],
    [
      "Recreate with limits",
      sample("Deployment", { strategy: { type: "Recreate", rollingUpdate: { maxSurge: 1 } } }),
      "422 spec.strategy.rollingUpdate",
    ],
    ["an unknown strategy", sample("Deployment", { strategy: { type: "Slowly" } }), "422 spec.strategy"],
    [
      "a rollout with no room",
      sample("Deployment", { strategy: { rollingUpdate: { maxSurge: 0, maxUnavailable: "0%" } } }),
      "422 spec.strategy.rollingUpdate.maxUnavailable",
    ],
    [
      "a StatefulSet mounts its claim",
      sample("StatefulSet", {
        template: template({ containers: [container({ volumeMounts: [{ name: "d", mountPath: "/d" }] })] }),
        volumeClaimTemplates: [{ metadata: { name: "d" }, spec: claimSpec() }],
      }),
      "ok",
    ],
    [
      "a StatefulSet mounts nothing",
      sample("StatefulSet", {
        template: template({ containers: [container({ volumeMounts: [{ name: "d", mountPath: "/d" }] })] }),
      }),
      "422 spec.template.spec.containers[0].volumeMounts[0].name",
      "ok",
    ],
    [
      "a StatefulSet's empty claim",
      sample("StatefulSet", { volumeClaimTemplates: [{ metadata: { name: "d" } }] }),
      "422 spec.volumeClaimTemplates[0].spec.accessModes spec.volumeClaimTemplates[0].spec.resources[storage]",
      "ok",
    ],
    ["a StatefulSet's bad Service", sample("StatefulSet", { serviceName: "a.b" }), "422 spec.serviceName", "ok"],
    ["a Job with no restartPolicy", sample("Job", { template: template() }), "422 spec.template.spec.restartPolicy"],
    ["a Job with a selector", sample("Job", { selector: { matchLabels: { app: "a" } } }), "422 spec.selector"],
    [
      "a Job with a manual selector",
      sample("Job", { manualSelector: true, selector: { matchLabels: { app: "a" } } }),
      "ok",
    ],
    ["a negative backoffLimit", sample("Job", { backoffLimit: -1 }), "422 spec.backoffLimit"],
    [
      "a CronJob with no restartPolicy",
      sample("CronJob", { jobTemplate: { spec: { template: template() } } }),
      "422 spec.jobTemplate.spec.template.spec.restartPolicy",
    ],
    ["a rich schedule", sample("CronJob", { schedule: "*/5 1-3,7 ? JAN mon-fri" }), "ok"],
    ["a daily schedule", sample("CronJob", { schedule: "@daily" }), "ok"],
    ["a schedule with seconds", sample("CronJob", { schedule: "0 0 * * * *" }), "422 spec.schedule"],
    ["a schedule at hour 24", sample("CronJob", { schedule: "0 24 * * *" }), "422 spec.schedule"],
    ["a budget with both limits", sample("PodDisruptionBudget", { minAvailable: 1, maxUnavailable: 1 }), "422 spec"],
    ["a budget's number as text", sample("PodDisruptionBudget", { minAvailable: "1" }), "422 spec.minAvailable"],
    ["an autoscaler's crossed limits", sample("HorizontalPodAutoscaler", { minReplicas: 3 }), "422 spec.maxReplicas"],
  ]),

  "Pods and their containers are validated": creating([
    [
      "an init container with a probe",
      pod({}, { initContainers: [container({ name: "b", readinessProbe: { tcpSocket: { port: 1 } } })] }),
      "422 spec.initContainers[0].readinessProbe",
    ],
    [
      "a spread with no skew",
      pod({}, { topologySpreadConstraints: [{ topologyKey: "a", whenUnsatisfiable: "DoNotSchedule" }] }),
      "422 spec.topologySpreadConstraints[0].maxSkew",
    ],
    [
      "an affinity with no topology",
      pod({}, { affinity: { podAntiAffinity: { requiredDuringSchedulingIgnoredDuringExecution: [{}] } } }),
      "422 spec.affinity.podAntiAffinity.requiredDuringSchedulingIgnoredDuringExecution[0].topologyKey",
    ],
    ["no containers", sample("Pod", { containers: [] }), "422 spec.containers"],
    ["no image", pod({ image: undefined }), "422 spec.containers[0].image"],
    [
      "no image in a template",
      sample("Deployment", { template: template({ containers: [{ name: "a" }] }) }),
      "422 spec.template.spec.containers[0].image",
    ],
    ["no container name", pod({ name: undefined }), "422 spec.containers[0].name"],
    ["a container name with a dot", pod({ name: "a.b" }), "422 spec.containers[0].name"],
    ["one name twice", pod({}, { initContainers: [container()] }), "422 spec.initContainers[0].name"],
    ["an unknown pull policy", pod({ imagePullPolicy: "always" }), "422 spec.containers[0].imagePullPolicy"],
    [
      "port 0 and port 65536",
      pod({ ports: [{ containerPort: 0 }, { containerPort: 65536 }] }),
      "422 spec.containers[0].ports[0].containerPort spec.containers[0].ports[1].containerPort",
    ],
    [
      "a port name of 16",
      pod({ ports: [{ containerPort: 1, name: long(16) }] }),
      "422 spec.containers[0].ports[0].name",
    ],
    [
      "a port name twice",
      pod({
        ports: [
          { containerPort: 1, name: "a" },
          { containerPort: 2, name: "a" },
        ],
      }),
      "422 spec.containers[0].ports[1].name",
    ],
    [
      "a protocol in lower case",
      pod({ ports: [{ containerPort: 1, protocol: "tcp" }] }),
      "422 spec.containers[0].ports[0].protocol",
    ],
    ["a number as a variable", pod({ env: [{ name: "A", value: 1 }] }), "400"],
    ["a variable with no name", pod({ env: [{ value: "1" }] }), "422 spec.containers[0].env[0].name"],
    [
      "a variable with two values",
      pod({ env: [{ name: "A", value: "1", valueFrom: { fieldRef: { fieldPath: "status.podIP" } } }] }),
      "422 spec.containers[0].env[0].valueFrom",
    ],
    [
      "a variable from an unknown field",
      pod({ env: [{ name: "A", valueFrom: { fieldRef: { fieldPath: "spec.x" } } }] }),
      "422 spec.containers[0].env[0].valueFrom.fieldRef.fieldPath",
    ],
    [
      "a variable from no key",
      pod({ env: [{ name: "A", valueFrom: { secretKeyRef: {} } }] }),
      "422 spec.containers[0].env[0].valueFrom.secretKeyRef.key spec.containers[0].env[0].valueFrom.secretKeyRef.name",
    ],
    [
      "variables from no name",
      pod({ envFrom: [{ secretRef: {} }] }),
      "422 spec.containers[0].envFrom[0].secretRef.name",
    ],
    ["a mount", volume({ emptyDir: {} }), "ok"],
    ["a mount of no volume", volume({ emptyDir: {} }, { name: "w" }), "422 spec.containers[0].volumeMounts[0].name"],
    [
      "a mount with no path",
      volume({ emptyDir: {} }, { mountPath: "" }),
      "422 spec.containers[0].volumeMounts[0].mountPath",
    ],
    ["an absolute subPath", volume({ emptyDir: {} }, { subPath: "/a" }), "422 spec.containers[0].volumeMounts.subPath"],
    [
      "a Secret volume with no name",
      volume({ secret: {} }),
      "422 spec.containers[0].volumeMounts[0].name spec.volumes[0].secret.secretName",
    ],
    [
      "a mode in decimal",
      volume({ configMap: { name: "a", defaultMode: 644 } }),
      "422 spec.containers[0].volumeMounts[0].name spec.volumes[0].configMap.defaultMode",
    ],
    [
      "a volume with two sources",
      volume({ emptyDir: {}, configMap: { name: "a" } }),
      "422 spec.containers[0].volumeMounts[0].name spec.volumes[0].configMap",
    ],
    ["a volume twice", pod({}, { volumes: [{ name: "v" }, { name: "v" }] }), "422 spec.volumes[1].name"],
    ["a volume name with a dot", pod({}, { volumes: [{ name: "a.b" }] }), "422 spec.volumes[0].name"],
    ["not a quantity", pod({ resources: { limits: { memory: "1GB" } } }), "400"],
    [
      "a request over its limit",
      pod({ resources: { limits: { cpu: 1 }, requests: { cpu: "1001m" } } }),
      "422 spec.containers[0].resources.requests",
    ],
    [
      "an unknown resource",
      pod({ resources: { requests: { mem: "1Gi" } } }),
      "422 spec.containers[0].resources.requests[mem]",
    ],
    ["a probe with no handler", pod({ readinessProbe: { periodSeconds: 1 } }), "422 spec.containers[0].readinessProbe"],
    [
      "a probe's port as text",
      pod({ livenessProbe: { httpGet: { port: "8080" } } }),
      "422 spec.containers[0].livenessProbe.httpGet.port",
    ],
    [
      "a toleration of a value that exists",
      pod({}, { tolerations: [{ key: "a", operator: "Exists", value: "b" }] }),
      "422 spec.tolerations[0].operator",
    ],
  ]),

  "Services, Ingresses, claims and roles are validated": creating([
    ["no ports", ports(), "422 spec.ports"],
    ["headless with no ports", sample("Service", { clusterIP: "None", ports: [] }), "ok"],
    [
      "a headless load balancer",
      sample("Service", { clusterIP: "None", type: "LoadBalancer" }),
      "422 spec.clusterIPs[0]",
    ],
    ["two unnamed ports", ports({ port: 1 }, { port: 2 }), "422 spec.ports[0].name spec.ports[1].name"],
    ["a port twice", ports({ name: "a", port: 1 }, { name: "b", port: 1 }), "422 spec.ports[1]"],
    ["a port in two protocols", ports({ name: "a", port: 1 }, { name: "b", port: 1, protocol: "UDP" }), "ok"],
    ["port 65536", ports({ port: 65536 }), "422 spec.ports[0].port spec.ports[0].targetPort"],
    ["a target as text", ports({ port: 1, targetPort: "8080" }), "422 spec.ports[0].targetPort"],
    ["a node port on a cluster IP", ports({ port: 1, nodePort: 30001 }), "422 spec.ports[0].nodePort"],
    ["an unknown type", sample("Service", { type: "Headless" }), "422 spec.type"],
    ["no external name", sample("Service", { type: "ExternalName" }), "422 spec.externalName"],
    ["an empty Ingress", sample("Ingress", { defaultBackend: undefined }), "422 spec"],
    ["a path", path({}), "ok"],
    ["a path with no type", path({ pathType: undefined }), "422 spec.rules[0].http.paths[0].pathType"],
    ["a relative path", path({ path: "a" }), "422 spec.rules[0].http.paths[0].path"],
    [
      "a backend with no port",
      path({ backend: { service: { name: "a" } } }),
      "422 spec.rules[0].http.paths[0].backend",
    ],
    ["a URL as a host", sample("Ingress", { rules: [{ host: "https://a.example" }] }), "422 spec.rules[0].host"],
    ["an empty peer", sample("NetworkPolicy", { ingress: [{ from: [{}] }] }), "422 spec.ingress[0].from[0]"],
    ["an empty claim", plain("PersistentVolumeClaim"), "422 spec.accessModes spec.resources[storage]"],
    ["a claim of nothing", sample("PersistentVolumeClaim", claimSpec("0")), "422 spec.resources[storage]"],
    ["an unknown access mode", sample("PersistentVolumeClaim", { accessModes: ["RWO"] }), "422 spec.accessModes"],
    ["an empty rule", plain("Role", { rules: [{}] }), "422 rules[0].apiGroups rules[0].resources rules[0].verbs"],
    [
      "a URL in a Role",
      plain("Role", { rules: [{ verbs: ["get"], nonResourceURLs: ["/a"] }] }),
      "422 rules[0].nonResourceURLs",
    ],
    ["a Role bound in the cluster", plain("ClusterRoleBinding", { roleRef: roleRef("a", "Role") }), "422 roleRef.kind"],
    ["an account in its binding's namespace", subject("RoleBinding"), "ok"],
    ["an account in no namespace", subject("ClusterRoleBinding"), "422 subjects[0].namespace"],
    [
      "an account in RBAC's group",
      subject("RoleBinding", { apiGroup: "rbac.authorization.k8s.io" }),
      "422 subjects[0].apiGroup",
    ],
  ]),

  *"a value of the wrong type, or an unknown field, is refused in each verb's own way"({ client, raw, minor }) {
    yield* client.create(Kinds.Secret, { metadata: { name: "a" } })
    const [apply, merge] = ["application/apply-patch+yaml", "application/merge-patch+json"]
    const send = ([verb, contentType, fields, query]) =>
      raw({
        verb,
        resource: Kinds.Secret,
        name: "a",
        headers: { "content-type": contentType ?? "application/json" },
        query: { fieldManager: "test", ...query },
        body: { apiVersion: "v1", kind: "Secret", metadata: { name: "a" }, ...fields },
      })
    yield* expectVerdicts(
      minor,
      [
        ["text as a boolean, applied", ["patch", apply, { immutable: "yes" }], "500"],
        ["text as a boolean, patched", ["patch", merge, { immutable: "yes" }], "422 patch"],
        ["text as a boolean, updated", ["update", undefined, { immutable: "yes" }], "400"],
        ["not base64, applied", ["patch", apply, { data: { a: "?" } }], "500"],
        ["not base64, patched", ["patch", merge, { data: { a: "?" } }], "422 patch"],
        ["an unknown field, applied", ["patch", apply, { spec: {} }], "500"],
        [
          "an unknown field, patched strictly",
          ["patch", merge, { spec: {} }, { fieldValidation: "Strict" }],
          "422 patch",
        ],
        [
          "an unknown field, updated strictly",
          ["update", undefined, { spec: {} }, { fieldValidation: "Strict" }],
          "400",
        ],
      ],
      send,
    )
    expect(yield* send(["patch", merge, { spec: { a: 1 } }])).not.toHaveProperty("spec")
  },
}
