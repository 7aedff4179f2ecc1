import type { Deployment } from "../kinds/types/AppsV1.js"
import type { Container, EnvVar, Probe, Service } from "../kinds/types/CoreV1.js"
import { convertedBy } from "./grants.js"
import type { Options, Webhooks } from "./options.js"

export const HEALTH_PORT = 8081
export const WEBHOOK_PORT = 9443

/** Running reconciles get 30 seconds, and then the Lease is released and the webhook server drains. */
const GRACE_SECONDS = 45

/** By these two, `effect-kube explain` finds the Pods of operators. */
export const COMPONENT_LABEL = { "app.kubernetes.io/component": "operator" }
export const CONTAINER_NAME = "operator"

/** On every object. They are also the Deployment's selector, which cannot change once it is installed. */
export const labelsOf = (name: string): Record<string, string> => ({
  "app.kubernetes.io/name": name,
  ...COMPONENT_LABEL,
})

const probe = (path: string, periodSeconds: number, failureThreshold: number): Probe => ({
  httpGet: { path, port: "metrics" },
  periodSeconds,
  timeoutSeconds: 5,
  failureThreshold,
})

const fromField = (name: string, fieldPath: string): EnvVar => ({ name, valueFrom: { fieldRef: { fieldPath } } })

const containerOf = ({ image, webhooks, healthPort = HEALTH_PORT, container = {} }: Options): Container => {
  const { env = [], ports = [], ...overrides } = container
  const ourEnv = [fromField("POD_NAME", "metadata.name"), fromField("POD_NAMESPACE", "metadata.namespace")]
  return {
    name: CONTAINER_NAME,
    image,
    env: [...ourEnv.filter((ours) => !env.some(({ name }) => name === ours.name)), ...env],
    ports: [
      { name: "metrics", containerPort: healthPort },
      ...(webhooks === undefined ? [] : [{ name: "webhook", containerPort: webhooks.port ?? WEBHOOK_PORT }]),
      ...ports,
    ],
    startupProbe: probe("/livez", 2, 150),
    livenessProbe: probe("/livez", 20, 3),
    // `/readyz` waits for informers, whose lists would wait for a converter that is ready.
    readinessProbe: probe(convertedBy(webhooks).length > 0 ? "/readyz/webhook" : "/readyz", 5, 3),
    resources: { requests: { cpu: "50m", memory: "128Mi" }, limits: { memory: "512Mi" } },
    securityContext: { allowPrivilegeEscalation: false, readOnlyRootFilesystem: true, capabilities: { drop: ["ALL"] } },
    ...overrides,
  }
}

export const deploymentOf = (options: Options, namespace: string, holdsLeases: boolean): Deployment => {
  const { name, webhooks, replicas = holdsLeases ? 2 : 1, healthPort = HEALTH_PORT } = options
  const { containers = [], ...overrides } = options.pod ?? {}
  const labels = labelsOf(name)
  return {
    apiVersion: "apps/v1",
    kind: "Deployment",
    metadata: { name, namespace, labels },
    spec: {
      replicas,
      // With no election, two Pods must not overlap, unless webhooks have to be answered meanwhile.
      strategy:
        holdsLeases || webhooks !== undefined || replicas > 1
          ? { type: "RollingUpdate", rollingUpdate: { maxUnavailable: 0, maxSurge: 1 } }
          : { type: "Recreate" },
      selector: { matchLabels: labels },
      template: {
        metadata: { labels, annotations: { "prometheus.io/scrape": "true", "prometheus.io/port": String(healthPort) } },
        spec: {
          serviceAccountName: name,
          terminationGracePeriodSeconds: GRACE_SECONDS,
          securityContext: { runAsNonRoot: true, seccompProfile: { type: "RuntimeDefault" } },
          containers: [containerOf(options), ...containers],
          ...overrides,
        },
      },
    },
  }
}

export const serviceOf = (operator: string, namespace: string, { service }: Webhooks): Service => ({
  apiVersion: "v1",
  kind: "Service",
  metadata: { name: service.name, namespace, labels: labelsOf(operator) },
  spec: {
    selector: labelsOf(operator),
    ports: [{ name: "webhook", port: service.port ?? 443, targetPort: "webhook" }],
  },
})
