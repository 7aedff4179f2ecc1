import { Effect, Exit, Redacted, Scope } from "effect"
import { Kinds, ServiceAccounts } from "effect-kube"
import { afterAll } from "vitest"
import { kubeconfigOf } from "../support/accounts.js"
import { mockKubelet } from "../support/kubelet.js"
import { startPlane } from "./plane.js"

/** A real control plane with the Pod `shell` on a stand-in kubelet, and an account that may do nothing. */
export const startShell = async (options) => {
  const { run, client, server, token, ca, kubeconfig } = await startPlane(options)
  const scope = await run(Scope.make())
  afterAll(() => Effect.runPromise(Scope.close(scope, Exit.void)))
  const { nodeName } = await run(Scope.extend(mockKubelet, scope))
  const spec = { nodeName, containers: [{ name: "main", image: "none" }] }
  await run(client.create(Kinds.Pod, { metadata: { name: "shell" }, spec }))
  const { metadata } = await run(client.create(Kinds.ServiceAccount, { metadata: { name: "weak" } }))
  const weakToken = Redacted.value((await run(ServiceAccounts.token(metadata))).token)
  return { server, token, weakToken, ca, kubeconfigs: [kubeconfig, await run(kubeconfigOf(metadata))] }
}

/** What programs/pods.js reports. */
export const expected = {
  exit: { exitCode: 3, stdout: "out", stderr: "err" },
  bytes: true,
  args: ["a b", `"'`, "c&d=e+f"],
  stdin: true,
  size: '{"Width":80,"Height":24}',
  attach: "hello",
  port: "GET /x HTTP/1.1",
  slow: 8,
  cut: "TransportError",
  flood: "LimitExceeded",
  absent: "NotFound",
  forbidden: "Forbidden",
  inMemory: { exitCode: 3, stdout: "hello" },
}
