import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import { InvalidInput } from "../model/KubeError.js"
import { keyOf, nameOf, type ObjectRef } from "../model/object.js"
import type { Network } from "./network.js"
import { Refusal } from "./server/refusals.js"
import type { Stored } from "./server/storage.js"

/**
 * Plays the containers of the in-memory server's Pods. `container` is needed if the Pod has more than one.
 * Naming a Pod or a container that does not exist is a defect.
 */
export interface TestLogsService {
  /** Adds one line or several to a container's log. After an `exit` it restarts the container first. */
  readonly write: (
    pod: ObjectRef,
    text: string,
    options?: { readonly container?: string | undefined },
  ) => Effect.Effect<void>
  /** Ends a container's run, and with it the requests that follow its log. */
  readonly exit: (pod: ObjectRef, options?: { readonly container?: string | undefined }) => Effect.Effect<void>
}

/** Supplies what `Pods.logs` reads in memory. `TestCluster.layer` provides it. */
export class TestLogs extends Context.Tag("effect-kube/TestLogs")<TestLogs, TestLogsService>() {}

export const makeTestLogs = (network: Network, defaultNamespace: string): TestLogsService => {
  const { storage, logs } = network.server
  const change = (ref: ObjectRef, act: (pod: Stored) => void): Effect.Effect<void> =>
    Effect.sync(() => {
      const { name, namespace = defaultNamespace } = nameOf(ref)
      const key = keyOf({ name, namespace })
      const pod = storage.get("pods", key)
      if (pod === undefined) throw new InvalidInput({ field: "pod", detail: `there is no Pod ${JSON.stringify(key)}` })
      try {
        act(pod)
      } catch (thrown) {
        throw thrown instanceof Refusal ? new InvalidInput({ field: "container", detail: thrown.message }) : thrown
      }
      network.sendLogs()
    })
  return {
    write: (ref, text, options) =>
      change(ref, (pod) => logs.write(pod, options?.container, text, network.clock.unsafeCurrentTimeMillis())),
    exit: (ref, options) => change(ref, (pod) => logs.exit(pod, options?.container)),
  }
}
