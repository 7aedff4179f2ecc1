import process from "node:process"
import { type Given, namesFiles } from "./settings.js"

/** `effect-kube dev` sets it to the URL at which the API server reaches the machine that the operator runs on. */
export const DEV_URL_VARIABLE = "EFFECT_KUBE_DEV_WEBHOOK_URL"

/** Under `effect-kube dev`, no Service leads to the server and nobody mounts a certificate for it. */
export const forDevelopment = (options: Given): Given => {
  const url = process.env[DEV_URL_VARIABLE]
  if (!url) return options
  const { service, namespace = service?.namespace, certificates = {} } = options
  return {
    ...options,
    url,
    port: Number(new URL(url).port || 443),
    namespace,
    certificates: namesFiles(certificates) ? undefined : certificates,
    service: undefined,
    host: undefined,
    shutdownDelay: undefined,
  }
}
