// A program that sends an operator's manifests to its parent. Modules cannot be unloaded, so each change needs a new process.
import process from "node:process"
import * as Either from "effect/Either"
import { manifests } from "../../deploy/Deploy.js"
import { namesFiles } from "../../host/webhook-server/settings.js"
import { runAndExit } from "../command.js"
import { UsageError } from "../error.js"
import { loadOptions } from "../manifests/command.js"

await runAndExit(async ([path = ""]) => {
  const options = await loadOptions(path)
  const { webhooks } = options
  // Nobody mounts a certificate here, so the webhook server makes its own, and needs the right to keep it.
  const local = webhooks &&
    namesFiles(webhooks.certificates ?? {}) && { webhooks: { ...webhooks, certificates: undefined } }
  const objects = Either.getOrThrowWith(
    manifests({ ...options, ...local }),
    (error) => new UsageError({ message: `${path}: ${error.message}` }),
  )
  await new Promise((sent) => process.send?.(objects, sent))
})
