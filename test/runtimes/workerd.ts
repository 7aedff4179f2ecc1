import { Miniflare } from "miniflare"
import { onTestFinished } from "vitest"
import { bundle } from "./app.js"

/**
 * Starts a worker on workerd until the test ends. It reaches 127.0.0.1 only, and trusts only the given CAs.
 * Later compatibility dates would bring `process` and `Buffer` along, even without `nodejs_compat`.
 */
export const startWorker = async (file, { bindings = {}, trustedCertificates = [], ...options } = {}) => {
  const worker = new Miniflare({
    modules: [{ type: "ESModule", path: "worker.js", contents: await bundle(file) }],
    compatibilityDate: "2025-07-18",
    host: "127.0.0.1",
    port: 0,
    cf: false,
    bindings,
    outboundService: { network: { allow: ["127.0.0.1/32"], tlsOptions: { trustedCertificates } } },
    ...options,
  })
  let stopped = null
  /** Kills workerd. */
  const stop = () => {
    stopped ??= worker.dispose()
    return stopped
  }
  onTestFinished(stop)
  return { url: await worker.ready, stop, scheduled: async () => (await worker.getWorker()).scheduled() }
}

/** What a worker answers: its JSON, or else the text of its failure. */
export const ask = async (url) => {
  const response = await fetch(url)
  return response.ok ? response.json() : response.text()
}
