import type { ChildProcess } from "node:child_process"
import * as Effect from "effect/Effect"
import * as ManagedRuntime from "effect/ManagedRuntime"
import * as Redacted from "effect/Redacted"
import { Crd, Kube } from "effect-kube"
import { ControlPlane } from "effect-kube/control-plane"
import { type Api, makeApi } from "./api.js"
import type { Access } from "./job.js"

/** A real control plane, for one suite. */
export interface Cluster {
  readonly access: Access
  readonly api: Api
  readonly install: (resource: Crd.Declared) => Promise<void>
  /** Makes a process end with the cluster, at the latest. Gives the way to end it sooner. */
  readonly adopt: (child: ChildProcess) => () => Promise<void>
}

/** Starts a control plane. It and the adopted processes end when `use` does, or failing that when this process exits. */
export const withCluster = async (use: (cluster: Cluster) => Promise<void>): Promise<void> => {
  const runtime = ManagedRuntime.make(ControlPlane.layer())
  const stops: Array<() => Promise<void>> = []
  const stopAll = (): Promise<unknown> => Promise.all(stops.map((stop) => stop()))
  const adopt: Cluster["adopt"] = (child) => {
    const ended = new Promise<void>((resolve) => child.once("exit", () => resolve()).once("error", () => resolve()))
    const stop = (): Promise<void> => {
      child.stdin?.destroy()
      child.kill("SIGKILL")
      return ended
    }
    stops.push(stop)
    return stop
  }
  let api: Api | undefined
  process.on("exit", stopAll)
  try {
    const { server, kubeconfig, caFile, token } = await runtime.runPromise(ControlPlane)
    const access: Access = { server, kubeconfig, caFile, token: Redacted.value(token) }
    const install: Cluster["install"] = (resource) =>
      runtime.runPromise(Effect.provide(Crd.install(resource), Kube.layer()))
    api = makeApi(access)
    await use({ access, api, install, adopt })
  } finally {
    await stopAll()
    process.off("exit", stopAll)
    api?.close()
    await runtime.dispose()
  }
}
