import { creating, plain, pod, sample, template } from "./builtIns.js"

const MAIN = "422 spec.containers[0]"
const REQUIRED = "requiredDuringSchedulingIgnoredDuringExecution"
const PREFERRED = "preferredDuringSchedulingIgnoredDuringExecution"
const NODES = `422 spec.affinity.nodeAffinity.${REQUIRED}.nodeSelectorTerms`
const SPREAD = "422 spec.topologySpreadConstraints[0]"
const PEER = "422 spec.ingress[0].from[0]"

const zones = { maxSkew: 1, topologyKey: "zone", whenUnsatisfiable: "DoNotSchedule" }
const spread = (...topologySpreadConstraints) => pod({}, { topologySpreadConstraints })
const nodes = (...nodeSelectorTerms) => pod({}, { affinity: { nodeAffinity: { [REQUIRED]: { nodeSelectorTerms } } } })
const node = (operator, ...values) => nodes({ matchExpressions: [{ key: "a", operator, values }] })
const apart = (term) => pod({}, { affinity: { podAntiAffinity: { [REQUIRED]: [{ topologyKey: "a", ...term }] } } })
const tolerating = (fields) => pod({}, { tolerations: [{ key: "a", ...fields }] })
const secured = (securityContext) => pod({ securityContext })
const gpus = (requests, limits) =>
  pod({ resources: { requests: { "example.com/gpu": requests }, limits: { "example.com/gpu": limits } } })
const volume = (source) => pod({}, { volumes: [{ name: "v", ...source }] })
const cron = (fields) => sample("CronJob", fields)
const scaler = (fields) => sample("HorizontalPodAutoscaler", fields)
const cpu = (target) => scaler({ metrics: [{ type: "Resource", resource: { name: "cpu", target } }] })
const service = (fields) => sample("Service", fields)
const backend = (port) => sample("Ingress", { defaultBackend: { service: { name: "a", port } } })
const peer = (fields) => sample("NetworkPolicy", { ingress: [{ from: [fields] }] })
const allowed = (port) => sample("NetworkPolicy", { ingress: [{ ports: [port] }] })
const pullSecret = (text) =>
  plain("Secret", { type: "kubernetes.io/dockerconfigjson", stringData: { ".dockerconfigjson": text } })

export const specRules = {
  "where a Pod may run is validated": creating([
    ["a spread", spread(zones, { ...zones, topologyKey: "host" }), "ok"],
    ["a spread with no action", spread({ ...zones, whenUnsatisfiable: undefined }), `${SPREAD}.whenUnsatisfiable`],
    ["a spread twice", spread(zones, zones), `${SPREAD}.{topologyKey, whenUnsatisfiable}`],
    ["a node's number", node("Gt", "1"), "ok"],
    ["no node terms", nodes(), NODES],
    ["a node in nothing", node("In"), `${NODES}[0].matchExpressions[0].values`],
    ["a node that exists with a value", node("Exists", "a"), `${NODES}[0].matchExpressions[0].values`],
    ["a node above two numbers", node("Gt", "1", "2"), `${NODES}[0].matchExpressions[0].values`],
    ["a node that equals", node("Equals", "a"), `${NODES}[0].matchExpressions[0].operator`],
    [
      "a preference with no weight",
      pod({}, { affinity: { nodeAffinity: { [PREFERRED]: [{ preference: {} }] } } }),
      `422 spec.affinity.nodeAffinity.${PREFERRED}[0].weight`,
    ],
    [
      "a bad label in an affinity",
      apart({ labelSelector: { matchLabels: { a: "b c" } } }),
      `422 spec.affinity.podAntiAffinity.${REQUIRED}[0].labelSelector.matchLabels`,
    ],
    ["a toleration for a while", tolerating({ effect: "NoExecute", tolerationSeconds: 1 }), "ok"],
    [
      "a while with no eviction",
      tolerating({ effect: "NoSchedule", tolerationSeconds: 1 }),
      "422 spec.tolerations[0].effect",
    ],
    ["a whole taint as a key", tolerating({ key: "a=b:NoSchedule" }), "422 spec.tolerations[0].key"],
    ["a bad tolerated value", tolerating({ value: "b:NoSchedule" }), "422 spec.tolerations[0].operator"],
  ]),

  "hooks, devices, volumes and security contexts are validated": creating([
    ["a hook", pod({ lifecycle: { preStop: { exec: { command: ["a"] } } } }), "ok"],
    ["an empty hook", pod({ lifecycle: { preStop: {} } }), `${MAIN}.lifecycle.preStop`],
    [
      "a scheme in lower case",
      pod({ livenessProbe: { httpGet: { port: 1, scheme: "https" } } }),
      `${MAIN}.livenessProbe.httpGet.scheme`,
    ],
    [
      "a readiness probe's grace",
      pod({ readinessProbe: { tcpSocket: { port: 1 }, terminationGracePeriodSeconds: 1 } }),
      `${MAIN}.readinessProbe.terminationGracePeriodSeconds`,
    ],
    [
      "a variable from a bare resource",
      pod({ env: [{ name: "A", valueFrom: { resourceFieldRef: { resource: "cpu" } } }] }),
      `${MAIN}.env[0].valueFrom.resourceFieldRef.resource`,
    ],
    ["a device", gpus(1, 1), "ok"],
    ["a device with no limit", gpus(1), `${MAIN}.resources.limits`],
    ["a device under its limit", gpus(1, 2), `${MAIN}.resources.requests`],
    ["an unknown message policy", pod({ terminationMessagePolicy: "Logs" }), `${MAIN}.terminationMessagePolicy`],
    [
      "a restricted container",
      secured({ runAsUser: 0, allowPrivilegeEscalation: false, seccompProfile: { type: "RuntimeDefault" } }),
      "ok",
    ],
    ["a negative user", secured({ runAsUser: -1 }), `${MAIN}.securityContext.runAsUser`],
    [
      "an unknown profile",
      secured({ seccompProfile: { type: "runtime/default" } }),
      `${MAIN}.securityContext.seccompProfile.type`,
    ],
    [
      "a profile with no file",
      secured({ seccompProfile: { type: "Localhost" } }),
      `${MAIN}.securityContext.seccompProfile.localhostProfile`,
    ],
    [
      "an administrator who may not escalate",
      secured({ allowPrivilegeEscalation: false, capabilities: { add: ["CAP_SYS_ADMIN"] } }),
      `${MAIN}.securityContext`,
    ],
    [
      "an unknown group policy",
      pod({}, { securityContext: { fsGroupChangePolicy: "Never" } }),
      "422 spec.securityContext.fsGroupChangePolicy",
    ],
    ["no DNS at all", pod({}, { dnsPolicy: "None" }), "422 spec.dnsConfig"],
    [
      "a bad priority class",
      sample("Deployment", { template: template({ priorityClassName: "High" }) }),
      "422 spec.template.spec.priorityClassName",
    ],
    [
      "an unknown host path type",
      volume({ hostPath: { path: "/a", type: "Dir" } }),
      "422 spec.volumes[0].hostPath.type",
    ],
    ["a CSI volume with no driver", volume({ csi: {} }), "422 spec.volumes[0].csi.driver"],
    ["an NFS volume with no server", volume({ nfs: { path: "/a" } }), "422 spec.volumes[0].nfs.server"],
    [
      "an ephemeral volume with no claim",
      volume({ ephemeral: {} }),
      "422 spec.volumes[0].ephemeral.volumeClaimTemplate",
    ],
  ]),

  "rollouts, schedules and scaling are validated": creating([
    [
      "over 100% unavailable",
      sample("Deployment", { strategy: { rollingUpdate: { maxUnavailable: "101%" } } }),
      "422 spec.strategy.rollingUpdate.maxUnavailable",
    ],
    ["ready after the deadline", sample("Deployment", { minReadySeconds: 600 }), "422 spec.progressDeadlineSeconds"],
    [
      "a StatefulSet that recreates",
      sample("StatefulSet", { updateStrategy: { type: "Recreate" } }),
      "422 spec.updateStrategy",
    ],
    [
      "a DaemonSet that recreates",
      sample("DaemonSet", { updateStrategy: { type: "Recreate" } }),
      "422 spec.updateStrategy",
    ],
    [
      "a DaemonSet with no room",
      sample("DaemonSet", { updateStrategy: { rollingUpdate: { maxUnavailable: 0 } } }),
      "422 spec.updateStrategy.rollingUpdate.maxUnavailable",
    ],
    [
      "an unknown Pod policy",
      sample("StatefulSet", { podManagementPolicy: "Ordered" }),
      "422 spec.podManagementPolicy",
    ],
    [
      "an unknown retention",
      sample("StatefulSet", { persistentVolumeClaimRetentionPolicy: { whenDeleted: "Keep" } }),
      "422 spec.persistentVolumeClaimRetentionPolicy.whenDeleted",
      "ok",
    ],
    ["indexes with no end", sample("Job", { completionMode: "Indexed", parallelism: 2 }), "422 spec.completions"],
    [
      "a failure policy with restarts",
      sample("Job", { podFailurePolicy: { rules: [] }, template: template({ restartPolicy: "OnFailure" }) }),
      "422 spec.template.spec.restartPolicy",
      "ok",
    ],
    ...["Europe/Berlin", "Etc/UTC", "UTC", "Asia/Kolkata", "Etc/GMT+1"].map((timeZone) => [
      timeZone,
      cron({ timeZone }),
      "ok",
    ]),
    ...["Europe/Berlinn", "europe/berlin", "+01:00", "Local", ""].map((timeZone) => [
      `the zone "${timeZone}"`,
      cron({ timeZone }),
      "422 spec.timeZone",
    ]),
    ["@every 1h30m", cron({ schedule: "@every 1h30m" }), "ok"],
    ...["0 22-2 * * *", "0 0 * * 7", "0 0 * mon *", "0 0 * * fri-sun", "@every 1d"].map((schedule) => [
      schedule,
      cron({ schedule }),
      "422 spec.schedule",
    ]),
    ["a negative history", cron({ failedJobsHistoryLimit: -1 }), "422 spec.failedJobsHistoryLimit"],
    ["a budget over 100%", sample("PodDisruptionBudget", { minAvailable: "150%" }), "422 spec.minAvailable"],
    [
      "an unknown eviction policy",
      sample("PodDisruptionBudget", { unhealthyPodEvictionPolicy: "Always" }),
      "422 spec.unhealthyPodEvictionPolicy",
      "ok",
    ],
    ["a metric", cpu({ type: "Utilization", averageUtilization: 80 }), "ok"],
    ["a target with no type", cpu({ averageUtilization: 80 }), "422 spec.metrics[0].resource.target.type"],
    ["a target with no amount", cpu({ type: "Utilization" }), "422 spec.metrics[0].resource.target.averageUtilization"],
    ["a metric with no source", scaler({ metrics: [{ type: "Pods" }] }), "422 spec.metrics[0].pods"],
    [
      "a window of two hours",
      scaler({ behavior: { scaleDown: { stabilizationWindowSeconds: 7200 } } }),
      "422 spec.behavior.scaleDown.stabilizationWindowSeconds",
    ],
    [
      "a policy with no period",
      scaler({ behavior: { scaleUp: { policies: [{ type: "Pods", value: 1 }] } } }),
      "422 spec.behavior.scaleUp.policies[0].periodSeconds",
    ],
  ]),

  "traffic and pull Secrets are validated": creating([
    ["an external policy inside", service({ externalTrafficPolicy: "Local" }), "422 spec.externalTrafficPolicy"],
    [
      "an external policy with an IP",
      service({ externalTrafficPolicy: "Local", externalIPs: ["192.0.2.1"] }),
      "ok",
      "422 spec.externalTrafficPolicy",
    ],
    [
      "an unknown external policy",
      service({ type: "NodePort", externalTrafficPolicy: "local" }),
      "422 spec.externalTrafficPolicy",
    ],
    ["an unknown affinity", service({ sessionAffinity: "Cookie" }), "422 spec.sessionAffinity"],
    ["a class with no balancer", service({ loadBalancerClass: "example.com/a" }), "422 spec.loadBalancerClass"],
    [
      "node ports with no balancer",
      service({ allocateLoadBalancerNodePorts: false }),
      "422 spec.allocateLoadBalancerNodePorts",
    ],
    [
      "ranges with no balancer",
      service({ loadBalancerSourceRanges: ["192.0.2.0/24"] }),
      "422 spec.LoadBalancerSourceRanges",
    ],
    [
      "a range with no mask",
      service({ type: "LoadBalancer", loadBalancerSourceRanges: ["192.0.2.1"] }),
      "422 spec.LoadBalancerSourceRanges[0]",
      "422 spec.LoadBalancerSourceRanges",
    ],
    ["a name as an external IP", service({ externalIPs: ["a.example"] }), "422 spec.externalIPs[0]"],
    [
      "an external name with a port",
      service({ type: "ExternalName", externalName: "a.example:80" }),
      "422 spec.externalName",
    ],
    ["a backend's number as a name", backend({ name: "80" }), "422 spec.defaultBackend.service.port.name"],
    [
      "a URL as a TLS host",
      sample("Ingress", { tls: [{ hosts: ["*.a.example", "https://a.example"] }] }),
      "422 spec.tls[0].hosts[1]",
    ],
    [
      "a TLS Secret with its namespace",
      sample("Ingress", { tls: [{ secretName: "a/b" }] }),
      "422 spec.tls[0].secretName",
    ],
    ["a class in capitals", sample("Ingress", { ingressClassName: "NGINX" }), "422 spec.ingressClassName"],
    [
      "a path with two slashes",
      sample("Ingress", {
        rules: [
          {
            http: {
              paths: [{ path: "//a", pathType: "Prefix", backend: { service: { name: "a", port: { number: 80 } } } }],
            },
          },
        ],
      }),
      "422 spec.rules[0].http.paths[0].path",
    ],
    ["a block", peer({ ipBlock: { cidr: "10.0.0.0/8", except: ["10.1.0.0/16"] } }), "ok"],
    ["a block with no mask", peer({ ipBlock: { cidr: "10.0.0.1" } }), `${PEER}.ipBlock.cidr`],
    [
      "an exception outside",
      peer({ ipBlock: { cidr: "10.0.0.0/8", except: ["192.0.2.0/24"] } }),
      `${PEER}.ipBlock.except[0]`,
    ],
    ["a block and Pods", peer({ ipBlock: { cidr: "::/0" }, podSelector: {} }), PEER],
    ["a range backwards", allowed({ port: 2, endPort: 1 }), "422 spec.ingress[0].ports[0].endPort"],
    ["an unknown protocol", allowed({ protocol: "ICMP" }), "422 spec.ingress[0].ports[0].protocol"],
    ["a direction in lower case", sample("NetworkPolicy", { policyTypes: ["ingress"] }), "422 spec.policyTypes[0]"],
    ["a pull Secret", pullSecret('{"auths":{}}'), "ok"],
    ["a pull Secret that is not JSON", pullSecret("user:password"), "422 data[.dockerconfigjson]"],
    ["a pull Secret stringified twice", pullSecret('"{}"'), "422 data[.dockerconfigjson]"],
  ]),
}
