import { globalValue } from "effect/GlobalValue"
import type { ConnectionService } from "../client/Connection.js"
import type { Core } from "../informer/reflector.js"
import type { KubeObject } from "../model/object.js"
import type { Dispatcher } from "./dispatcher.js"

export interface Registered {
  readonly name: string
  readonly dispatcher: Dispatcher
  /** Those that wake it, the one that it is for first. */
  readonly informers: ReadonlyArray<Core<KubeObject>>
  /** Its informers have synced and its workers run. */
  readonly started: boolean
}

const running = globalValue("effect-kube/runningControllers", () => new WeakMap<ConnectionService, Set<Registered>>())

/** The controllers that are running on a cluster, for health reports. */
export const controllersOn = (connection: ConnectionService): Set<Registered> => {
  const controllers = running.get(connection) ?? new Set()
  running.set(connection, controllers)
  return controllers
}
