// Valid objects of built-in kinds. Each takes fields to lay over its spec.
import { expect } from "@effect/vitest"
import { Effect } from "effect"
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

/** The same for a kind that has no spec. */
export const plain = (kind, fields = {}, metadata = {}) => [
  Kinds[kind],
  { metadata: { name: "a", ...metadata }, ...fields },
]

export const roleRef = (name, kind = "ClusterRole") => ({ apiGroup: "rbac.authorization.k8s.io", kind, name })

/** `ok`, or else the code and the fields that the server names, in order. */
const verdictOf = (effect) =>
  Effect.match(effect, {
    onSuccess: () => "ok",
    onFailure: ({ code, causes = [], message }) =>
      [code ?? message, ...new Set(causes.map(({ field }) => field).sort())].join(" "),
  })

/** `cases` are a name, what to send, the verdict, and that of Kubernetes 1.25 if it differs. */
export const expectVerdicts = (minor, cases, send) =>
  Effect.gen(function* () {
    const [given, expected] = [{}, {}]
    for (const [index, [name, input, verdict, older = verdict]] of cases.entries()) {
      given[name] = yield* verdictOf(send(input, index))
      expected[name] = minor < 34 ? older : verdict
    }
    expect(given).toEqual(expected)
  })

/** Sends each manifest as it is, past the client's own checks. */
export const creating = (cases) =>
  function* ({ raw, minor }) {
    yield* expectVerdicts(minor, cases, ([resource, manifest]) =>
      raw({ verb: "create", resource, query: { dryRun: "All" }, body: manifest }),
    )
  }

export const pod = (fields, spec) => sample("Pod", { containers: [container(fields)], ...spec })
