import type { Kinds } from "effect-kube"
import type { Website } from "./Website.js"

const labelsFor = (site: Website): Record<string, string> => ({ "example.com/website": site.metadata.name })

export const deploymentFor = (site: Website): Kinds.Deployment => {
  const { image, replicas, greeting } = site.spec
  const labels = labelsFor(site)
  const env = greeting === undefined ? {} : { env: [{ name: "GREETING", value: greeting }] }
  return {
    metadata: { name: site.metadata.name, labels },
    spec: {
      replicas,
      selector: { matchLabels: labels },
      template: {
        metadata: { labels },
        spec: { containers: [{ name: "web", image, ports: [{ containerPort: 80 }], ...env }] },
      },
    },
  }
}

export const serviceFor = (site: Website): Kinds.Service => ({
  metadata: { name: site.metadata.name, labels: labelsFor(site) },
  spec: { selector: labelsFor(site), ports: [{ port: 80 }] },
})
