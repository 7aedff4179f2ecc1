import { readFile } from "node:fs/promises"
import { isIPv6 } from "node:net"
import { homedir } from "node:os"
import { delimiter, join, resolve } from "node:path"
import process from "node:process"
import * as Effect from "effect/Effect"
import { stringAt } from "../../internal/json.js"
import { describeThrown } from "../../internal/thrown.js"
import { mergeConfigs, parseConfig } from "./document.js"
import { errorAt, isContent, type KubeconfigError, reading } from "./error.js"
import type { Env } from "./proxy.js"
import { type Settings, settingsOf } from "./settings.js"

/** What this machine offers. */
export interface Machine {
  readonly env: Env
  /** Asked only when needed, since Deno wants a permission for it. */
  readonly home: () => string
  /** The folder in which a Pod finds its service account. */
  readonly serviceAccount: string
}

export const thisMachine = (): Machine => ({
  env: process.env,
  home: () => process.env.HOME || homedir(),
  serviceAccount: "/var/run/secrets/kubernetes.io/serviceaccount",
})

const readIfPresent = (file: string): Effect.Effect<Buffer | undefined, KubeconfigError> =>
  Effect.catchAll(Effect.tryPromise({ try: () => readFile(file), catch: (thrown) => thrown }), (thrown) =>
    stringAt(thrown, "code") === "ENOENT" ? Effect.succeed(undefined) : errorAt({ file }, describeThrown(thrown)),
  )

const inCluster = ({ env, serviceAccount }: Machine): Effect.Effect<Settings | undefined, KubeconfigError> =>
  Effect.gen(function* () {
    const { KUBERNETES_SERVICE_HOST: host, KUBERNETES_SERVICE_PORT: port } = env
    if (!host || !port) return undefined
    const file = "the Pod's service account"
    const mounted = yield* readIfPresent(join(serviceAccount, "namespace"))
    return {
      cluster: {
        place: { file: "the environment", field: "KUBERNETES_SERVICE_HOST" },
        server: `https://${isIPv6(host) ? `[${host}]` : host}:${port}`,
        ca: { file, field: "ca.crt", path: join(serviceAccount, "ca.crt") },
      },
      user: { tokenFile: { file, field: "token", path: join(serviceAccount, "token") } },
      namespace: env.POD_NAMESPACE || mounted?.toString().trim() || "default",
      impersonation: {},
      warnings: [],
    }
  })

const candidates = (path: string | undefined, { env, home }: Machine): ReadonlyArray<string> => {
  if (path) return [path]
  return env.KUBECONFIG ? env.KUBECONFIG.split(delimiter).filter(Boolean) : [join(home(), ".kube", "config")]
}

/** Reads the files that kubectl would, and turns to the Pod's service account if they choose no context. */
export const discover = (
  options: { readonly path?: string | undefined; readonly context?: string | undefined },
  machine: Machine,
): Effect.Effect<Settings, KubeconfigError> =>
  Effect.gen(function* () {
    // Some CI systems put the file's content in KUBECONFIG.
    if (isContent(options.path || machine.env.KUBECONFIG || "")) {
      return yield* errorAt({ field: options.path ? "path" : "KUBECONFIG" }, "expected a file's path, not its content")
    }
    const files = yield* Effect.try({
      try: () => [...new Set(candidates(options.path, machine).map((file) => resolve(file)))],
      catch: (thrown) => errorAt({}, `cannot tell where it is: ${describeThrown(thrown)}`),
    })
    const found = yield* Effect.forEach(files, (file) =>
      Effect.flatMap(readIfPresent(file), (bytes) => reading(() => bytes && parseConfig(bytes, file))),
    )
    const present = files.filter((_, index) => found[index] !== undefined)
    const config = mergeConfigs(found.filter((file) => file !== undefined))
    const context = options.context || config.currentContext
    const origin = { file: present.join(", "), field: options.context ? "context" : "current-context" }
    if (context !== "" && present.length > 0) return yield* reading(() => settingsOf(config, context, origin))

    const mayBePod = !options.path && context === ""
    const pod = mayBePod ? yield* inCluster(machine) : undefined
    if (pod !== undefined) return pod
    const places = [
      ...files.map((file) => `${file} (${present.includes(file) ? "sets no current-context" : "does not exist"})`),
      ...(mayBePod ? ["a Pod's service account (KUBERNETES_SERVICE_HOST and _PORT are not set)"] : []),
    ]
    return yield* errorAt({}, `no cluster is configured. Looked at ${places.join(", ")}`)
  })
