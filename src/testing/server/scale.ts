import * as Either from "effect/Either"
import { at, type JsonRecord } from "../../internal/json.js"
import { formatLabels, parseLabels } from "../../model/selectors.js"
import type { Call } from "./call.js"
import type { ScalePaths, Served } from "./catalog.js"
import { type Document, labelsOf, recordOf, stringsOf, toDocument } from "./document.js"
import { jsonPatch, mergePatch } from "./patches.js"
import { cause, conflict, invalid, Refusal } from "./refusals.js"

const APPLY = "application/apply-patch+yaml"

/** A custom resource keeps its selector as text, and a ReplicationController as a map of labels. */
const selectorText = (served: Served, selector: unknown): unknown => {
  if (served.custom) return selector
  const labels = served.group === "" ? stringsOf(selector) : labelsOf(selector)
  return Either.getOrUndefined(Either.map(parseLabels(labels), formatLabels))
}

/** An object as its scale subresource shows it. */
export const scaleOf = (served: Served, paths: ScalePaths, object: Document): Document => {
  const { name, namespace, uid, resourceVersion, creationTimestamp } = object.metadata
  // A real server would have defaulted a built-in kind's replicas to 1.
  const replicas = at(object, ...paths.spec) ?? (served.custom ? 0 : 1)
  return {
    kind: "Scale",
    apiVersion: "autoscaling/v1",
    metadata: { name, namespace, uid, resourceVersion, creationTimestamp },
    spec: replicas === 0 ? {} : { replicas },
    status: {
      replicas: at(object, ...paths.status) ?? 0,
      selector: (paths.selector && selectorText(served, at(object, ...paths.selector))) || undefined,
    },
  }
}

export const readScale = (served: Served, paths: ScalePaths, object: Document): Document => {
  if (!served.custom || at(object, ...paths.spec) !== undefined) return scaleOf(served, paths, object)
  throw new Refusal(500, `the spec replicas field ".${paths.spec.join(".")}" does not exist`)
}

const requestedScale = (served: Served, current: Document, { verb, contentType, body }: Call): unknown => {
  if (verb === "update" || contentType === APPLY) return body
  if (contentType === "application/json-patch+json") return jsonPatch(current, body)
  const strategic = contentType === "application/strategic-merge-patch+json" && !served.custom
  if (strategic || contentType === "application/merge-patch+json") return mergePatch(current, body)
  throw new Refusal(415, `${served.name}/scale cannot be patched with ${JSON.stringify(contentType)}`)
}

/** Turns a write of the scale subresource into a patch of the object's replicas. */
export const asReplicasPatch = (served: Served, paths: ScalePaths, object: Document, call: Call): Call => {
  const scale = toDocument(requestedScale(served, scaleOf(served, paths, object), call))
  const { name = "", uid, resourceVersion } = scale.metadata
  const replicas = at(scale, "spec", "replicas") ?? 0
  if (name !== call.name) throw new Refusal(400, "the Scale's name is not the one in the path")
  if (typeof replicas !== "number" || !Number.isInteger(replicas)) {
    throw new Refusal(400, "spec.replicas is not a whole number")
  }
  if (replicas < 0) throw invalid("Scale", name, [cause("spec.replicas", "Invalid", "it may not be negative")])
  // A patch of a custom resource's scale has its uid ignored.
  if (uid && uid !== object.metadata.uid && !(served.custom && call.verb === "patch"))
    throw conflict(served, name, "the UID in the precondition is not the object's")
  const change: JsonRecord = recordOf(paths.spec.reduceRight<unknown>((value, key) => ({ [key]: value }), replicas))
  return {
    ...call,
    contentType: call.contentType === APPLY ? APPLY : "application/merge-patch+json",
    body: { apiVersion: served.apiVersion, kind: served.kind, metadata: { name, resourceVersion }, ...change },
  }
}
