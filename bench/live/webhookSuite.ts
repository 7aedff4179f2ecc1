import { writeFileSync } from "node:fs"
import { join } from "node:path"
import { setTimeout } from "node:timers/promises"
import { makeFleet } from "../../src/cli/bench/fleet.js"
import { issueServing, makeCa } from "../../src/host/x509.js"
import type { LiveWebhookSuite } from "../plan.js"
import { profileOf, type Site } from "../site.js"
import { startChild } from "./child.js"
import { withCluster } from "./cluster.js"
import { concurrently } from "./concurrently.js"
import type { WebhookJob } from "./job.js"
import type { WebhookCommands } from "./webhook.js"

const WRITERS = 4
const HOUR_MILLIS = 3_600_000
/** The API server learns of a configuration through a watch. */
const REGISTRATION_MILLIS = 1000

/** Every row reviews the same requests, which are dry runs that create a Pod. Each has a process of its own. */
export const runWebhookSuite = (site: Site, suite: LiveWebhookSuite): Promise<void> =>
  withCluster(async (cluster) => {
    const { api } = cluster
    const validity = { notBefore: Date.now() - HOUR_MILLIS, notAfter: Date.now() + HOUR_MILLIS }
    const ca = makeCa(validity)
    const serving = issueServing(ca, ["127.0.0.1"], validity)
    const files = { cert: join(site.folder, "webhook.crt"), key: join(site.folder, "webhook.key") }
    writeFileSync(files.cert, serving.cert)
    writeFileSync(files.key, serving.key)

    const webhooks = await Promise.all(
      suite.rows.map(async ({ id: name, library, type }) => {
        const profile = profileOf(site, suite.id, name)
        const job: WebhookJob = { ...cluster.access, library, type, name, files, profile }
        const options = { name, runtime: "node", script: "webhook", job } as const
        const child = await startChild<WebhookCommands>(site, cluster, options)
        const trust = [{ op: "add", path: "/webhooks/0/clientConfig/caBundle", value: btoa(ca.cert) }]
        const path = `/apis/admissionregistration.k8s.io/v1/${type}webhookconfigurations/${name}`
        await api.send("PATCH", path, trust, "application/json-patch+json")
        return { name, type, child }
      }),
    )
    await setTimeout(REGISTRATION_MILLIS)

    const { metadata, spec } = makeFleet({ size: 1 }).update()
    const { name, namespace, labels, annotations, ownerReferences } = metadata
    const pod = { metadata: { name, labels, annotations, ownerReferences }, spec }
    await api.send("POST", "/api/v1/namespaces", { metadata: { name: namespace } })
    const create = async (): Promise<void> => {
      const created = JSON.parse(await api.send("POST", `/api/v1/namespaces/${namespace}/pods?dryRun=All`, pod))
      const missing = webhooks.find((one) => one.type === "mutating" && !(one.name in created.metadata.labels))
      if (missing) throw new Error(`${missing.name} has not labelled the Pod`)
    }
    const review = (count: number): Promise<unknown> => concurrently(WRITERS, Array.from({ length: count }), create)

    await review(suite.size.warmUp)
    for (let round = 0; round < suite.rounds; round++) {
      for (const { child } of webhooks) await child.call("begin")
      await review(suite.size.events)
      for (const { name, child } of webhooks) {
        const { reviews, cpu } = await child.call("end")
        if (reviews !== suite.size.events) throw new Error(`${name} saw ${reviews} reviews of ${suite.size.events}`)
        site.onSample(name, { cpu: cpu / reviews })
      }
    }
  })
