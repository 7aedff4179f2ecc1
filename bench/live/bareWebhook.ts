import { once } from "node:events"
import { readFileSync } from "node:fs"
import { createServer } from "node:https"
import { makeApi } from "./api.js"
import type { StartWebhook } from "./job.js"

/** A callback on `node:https` that parses a review and allows it. If it mutates, its patch is made in advance. */
export const bareWebhook: StartWebhook = async (job, onReview) => {
  const { name, type, files } = job
  const label = { op: "add", path: `/metadata/labels/${name}`, value: "seen" }
  const patch = type === "mutating" ? { patchType: "JSONPatch", patch: btoa(JSON.stringify([label])) } : {}
  const identity = { cert: readFileSync(files.cert), key: readFileSync(files.key) }
  const server = createServer({ ...identity, keepAliveTimeout: 120_000 }, (incoming, outgoing) => {
    const chunks: Array<Buffer> = []
    incoming.on("data", (chunk: Buffer) => chunks.push(chunk))
    incoming.on("end", () => {
      const { apiVersion, kind, request } = JSON.parse(Buffer.concat(chunks).toString())
      onReview()
      outgoing.setHeader("content-type", "application/json")
      outgoing.end(JSON.stringify({ apiVersion, kind, response: { uid: request.uid, allowed: true, ...patch } }))
    })
  })
  await once(server.listen(0, "127.0.0.1"), "listening")
  const address = server.address()
  const webhook = {
    name: `${name}.bench.example`,
    clientConfig: { url: `https://127.0.0.1:${typeof address === "object" && address?.port}/` },
    rules: [{ apiGroups: [""], apiVersions: ["v1"], resources: ["pods"], operations: ["CREATE"] }],
    admissionReviewVersions: ["v1"],
    sideEffects: "None",
  }
  const path = `/apis/admissionregistration.k8s.io/v1/${type}webhookconfigurations`
  await makeApi(job).send("POST", path, { metadata: { name }, webhooks: [webhook] })
}
