import { request } from "node:https"
import { text } from "node:stream/consumers"
import { Effect } from "effect"
import { Client, Kinds } from "effect-kube"
import { admissionReview } from "../../webhook/stage.js"

/** The first validating hook of a configuration. */
export const registered = (name) =>
  Effect.flatMap(Client, (client) => client.get(Kinds.ValidatingWebhookConfiguration, { name })).pipe(
    Effect.map(({ webhooks }) => webhooks[0]),
  )

/** Calls a hook as the API server would, on a new connection. Gives the status, and the certificate's serial number. */
export const call = ({ url, caBundle }, body = JSON.stringify(admissionReview())) =>
  new Promise((resolve, reject) => {
    const options = { method: "POST", ca: atob(caBundle), agent: false }
    request(url, options, async (response) => {
      const serial = response.socket.getPeerCertificate()?.serialNumber
      resolve({ status: response.statusCode, serial, text: await text(response).catch(() => "") })
    })
      .on("error", reject)
      .end(body)
  })
