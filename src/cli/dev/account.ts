import { mkdtempSync, renameSync, rmSync, writeFileSync } from "node:fs"
import { tmpdir } from "node:os"
import { join } from "node:path"
import * as Effect from "effect/Effect"
import * as Redacted from "effect/Redacted"
import type * as Scope from "effect/Scope"
import type { ClusterSettings } from "../../host/kubeconfig/settings.js"
import { toBase64 } from "../../host/pem.js"
import { sleep } from "../../internal/time.js"
import type { ClientError } from "../../model/KubeError.js"
import * as ServiceAccounts from "../../operations/ServiceAccounts.js"
import type { Client } from "../../writes/Client.js"

/** No token lasts less than 10 minutes. */
const RENEWAL = "4 minutes"

export interface Account {
  readonly name: string
  readonly namespace: string
}

/** The path of a kubeconfig with only what the account's Pod would have. Its token is renewed until the scope closes. */
export const kubeconfigFor = (
  account: Account,
  { server, ca, insecure, serverName, proxy }: ClusterSettings,
): Effect.Effect<string, ClientError, Client | Scope.Scope> =>
  Effect.gen(function* () {
    const folder = yield* Effect.acquireRelease(
      Effect.sync(() => mkdtempSync(join(tmpdir(), "effect-kube-dev-"))),
      (made) => Effect.sync(() => rmSync(made, { recursive: true, force: true })),
    )
    const save = (name: string, content: string): string => {
      writeFileSync(join(folder, "next"), content, { mode: 0o600 })
      renameSync(join(folder, "next"), join(folder, name))
      return join(folder, name)
    }
    const renew = Effect.map(ServiceAccounts.token(account), ({ token }) => save("token", Redacted.value(token)))
    const tokenFile = yield* renew
    const renewLater = Effect.catchAll(Effect.zipRight(sleep(RENEWAL), renew), ({ message }) =>
      Effect.logWarning(`Cannot renew the operator's token: ${message}`),
    )
    yield* Effect.forkScoped(Effect.forever(renewLater))
    const cluster = {
      server,
      ...(ca &&
        ("path" in ca ? { "certificate-authority": ca.path } : { "certificate-authority-data": toBase64(ca.text) })),
      "insecure-skip-tls-verify": insecure,
      "tls-server-name": serverName,
      "proxy-url": proxy,
    }
    const config = {
      apiVersion: "v1",
      kind: "Config",
      clusters: [{ name: "dev", cluster }],
      users: [{ name: "dev", user: { tokenFile } }],
      contexts: [{ name: "dev", context: { cluster: "dev", user: "dev", namespace: account.namespace } }],
      "current-context": "dev",
    }
    return save("kubeconfig", JSON.stringify(config))
  })
