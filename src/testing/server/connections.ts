import type { Call } from "./call.js"
import { containerName } from "./logs.js"
import { Refusal } from "./refusals.js"
import type { Stored } from "./storage.js"

/** The subresources of a Pod that are WebSockets. */
export const CONNECTIONS: ReadonlyArray<string | undefined> = ["attach", "exec", "portforward"]

/** Checks a handshake, and says where the socket leads. */
export const admitConnection = (pod: Stored, { namespace, name, subresource, query, upgrade }: Call): object => {
  if (query.dryRun !== undefined) throw new Refusal(400, "dryRun is not supported")
  const container = subresource === "portforward" ? undefined : containerName(pod, query.container)
  if (!upgrade) throw new Refusal(400, "Upgrade request required")
  return { namespace, name, subresource, container }
}
