import { readFileSync, writeFileSync } from "node:fs"
import { Effect, Redacted } from "effect"
import { ServiceAccounts } from "effect-kube"
import { ControlPlane } from "effect-kube/control-plane"
import { parse, stringify } from "yaml"

/** The path of a kubeconfig with only a ServiceAccount's token and namespace, as its Pod would have. */
export const kubeconfigOf = ({ namespace, name }) =>
  Effect.gen(function* () {
    const { kubeconfig } = yield* ControlPlane
    const { token } = yield* ServiceAccounts.token({ namespace, name })
    const config = parse(readFileSync(kubeconfig, "utf8"))
    config.users[0].user = { token: Redacted.value(token) }
    config.contexts[0].context.namespace = namespace
    const path = `${kubeconfig}.${namespace}.${name}`
    writeFileSync(path, stringify(config))
    return path
  })
