// Valid objects of built-in kinds. Each takes fields to lay over its spec.
import { Kinds } from "effect-kube"

export const container = (fields = {}) => ({ name: "main", image: "web:1", ...fields })
export const template = (spec = {}) => ({
  metadata: { labels: { app: "a" } },
  spec: { containers: [container()], ...spec },
})
const replicated = () => ({ selector: { matchLabels: { app: "a" } }, template: template() })
export const claimSpec = (storage = "2Gi") => ({ accessModes: ["ReadWriteOnce"], resources: { requests: { storage } } })
const jobSpec = () => ({ template: template({ restartPolicy: "Never" }) })

const SPECS = {
  Deployment: replicated,
  ReplicaSet: replicated,
  DaemonSet: replicated,
  StatefulSet: () => ({ ...replicated(), serviceName: "a" }),
  ReplicationController: () => ({ selector: { app: "a" }, template: template() }),
  Job: jobSpec,
  CronJob: () => ({ schedule: "0 * * * *", jobTemplate: { spec: jobSpec() } }),
  Pod: () => template().spec,
  PersistentVolumeClaim: claimSpec,
  Service: () => ({ ports: [{ port: 80 }] }),
  Ingress: () => ({ defaultBackend: { service: { name: "a", port: { number: 80 } } } }),
  PodDisruptionBudget: () => ({ selector: { matchLabels: { app: "a" } } }),
  HorizontalPodAutoscaler: () => ({
    scaleTargetRef: { apiVersion: "apps/v1", kind: "Deployment", name: "a" },
    maxReplicas: 2,
  }),
  NetworkPolicy: () => ({ podSelector: {} }),
}

/** A resource and a manifest, as `client.create` takes them. */
export const sample = (kind, spec = {}, name = "a") => [
  Kinds[kind],
  { metadata: { name }, spec: { ...SPECS[kind](), ...spec } },
]
