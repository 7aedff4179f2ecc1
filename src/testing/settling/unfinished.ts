import type { RunningController } from "../../model/cluster.js"
import { isObject, type KubeObject } from "../../model/object.js"
import type { Source } from "../../model/source.js"
import type { Network } from "../network.js"
import type { ApiServer } from "../server/apiServer.js"
import { present } from "../server/wire.js"
import { NotSettled } from "./NotSettled.js"

/** An informer whose list or watch gets an answer that waiting does not change. */
export const refusedInformer = (server: ApiServer, source: Source): NotSettled | undefined => {
  const health = source.health()
  const error = [health, ...(health.namespaces ?? [])]
    .map((it) => it.error)
    .find(
      (it) =>
        it?._tag === "Forbidden" ||
        (it?._tag === "NotFound" && !server.serves(source.resource)) ||
        it?._tag === "Rejected",
    )
  const detail = `The informer for ${source.resourceName} is refused: ${error?.message}`
  return error && new NotSettled({ reason: "Refused", detail, cause: error })
}

/** Says what a controller is busy with, if it is. */
export const busyController = (controller: RunningController): string | undefined => {
  const { name, state, running, waiting, sharding } = controller.health()
  if (state === "starting") return `the controller ${name} has not started`
  if (running + waiting > 0) return `the controller ${name} is still reconciling`
  if (sharding?.catchingUp.length) return `the controller ${name} is catching up with its shards`
  return controller.hasChangesInFlight() ? `the controller ${name} is still mapping a change` : undefined
}

export const unansweredRequest = ({ open }: Network): string | undefined => {
  for (const { request } of open)
    if (request.status === undefined) return `a ${request.verb} of ${request.resource} has no answer`
  return undefined
}

/** Says which write an informer has not seen, if there is one. */
export const laggingInformer = (server: ApiServer, source: Source): string | undefined => {
  const subject = `the informer for ${source.resourceName}`
  const error = source.health().error
  const why = error ? ` (${error.message})` : ""
  if (!source.synced) return `${subject} has not synced${why}`
  const unseen = new Set(source.keys())
  for (const stored of server.storage.list(source.resourceName)) {
    const { key, object } = stored
    const seen = source.undecodable.get(key)?.json.metadata.resourceVersion ?? source.versionOf(key)
    if (seen !== object.metadata.resourceVersion) {
      const served = { ...server.servedNow(stored), apiVersion: source.resource.apiVersion }
      const json = present({ served, metadataOnly: false }, object)
      if (!isObject<KubeObject>(json) || !source.selects(json)) continue
      return `${subject} has not seen the latest write to ${key}${why}`
    }
    unseen.delete(key)
  }
  const [gone] = unseen
  return gone && `${subject} has not seen ${gone} go${why}`
}
