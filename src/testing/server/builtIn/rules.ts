// The rules of built-in kinds that operators break most often, with the field paths of a real server.
import type { FieldCause } from "../../../model/KubeError.js"
import type { Served } from "../catalog.js"
import type { Document } from "../document.js"
import { bytesIn, Part, type Rules } from "./fields.js"
import { checkMetadata } from "./metadata.js"
import { NETWORK_RULES } from "./network.js"
import { POD_RULES } from "./pods.js"
import { ROLE_RULES } from "./roles.js"
import { STORAGE_RULES } from "./storage.js"
import { WORKLOAD_RULES } from "./workloads.js"

const checkEvent = (event: Part): void => {
  event.at("series.count").atLeast(2)
  const required = ["eventTime", "type", "reason", "action", "reportingController", "reportingInstance"]
  // The server checks events under their older field names, in which the note is the message.
  const fieldOf = (name: string): Part => event.at(name).as(name === "note" ? "message" : name)
  if (event.isUpdate) {
    for (const name of [...required, "note"]) fieldOf(name).immutable()
    return
  }
  for (const name of required) fieldOf(name).required()
  for (const [name, limit] of Object.entries({ note: 1024, reason: 128, action: 128, reportingInstance: 128 }))
    if (bytesIn(fieldOf(name).text) > limit) fieldOf(name).refuse("Invalid", `can have at most ${limit} bytes`)
}

/** By the name of the resource. */
const RULES: Rules = {
  ...NETWORK_RULES,
  ...POD_RULES,
  ...ROLE_RULES,
  ...STORAGE_RULES,
  ...WORKLOAD_RULES,
  "events.events.k8s.io": checkEvent,
  "leases.coordination.k8s.io": (lease) => lease.at("spec.leaseDurationSeconds").atLeast(1),
  "priorityclasses.scheduling.k8s.io": (object) => {
    if (object.at("value").hasChanged(0)) object.at("value").refuse("Forbidden", "may not be changed in an update")
  },
  "customresourcedefinitions.apiextensions.k8s.io": (definition) => {
    const name = definition.at("metadata.name")
    if (name.text !== `${definition.at("spec.names.plural").text}.${definition.at("spec.group").text}`)
      name.refuse("Invalid", "must be the plural and the group, joined by a dot")
  },
}

/** What is wrong with an object's metadata and, for a built-in kind, with its content. */
export const builtInCauses = (served: Served, object: Document, old: Document | undefined): Array<FieldCause> => {
  const root = new Part(object, old, "", [], old !== undefined)
  checkMetadata(served, root.at("metadata"))
  if (!served.custom) RULES[served.name]?.(root)
  return root.causes
}
