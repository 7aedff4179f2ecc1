// How workloads are rolled out. The defaults are stored, because one that stays behind can refuse a later change.
import type { JsonRecord } from "../../../internal/json.js"
import { type Document, recordOf } from "../document.js"
import { checkIntOrPercent, checkShare, type Part } from "./fields.js"

const ROLLING = "RollingUpdate"

/** `limits` are the defaults of `rollingUpdate`, which a StatefulSet does not get if it names only its type. */
export const withStrategy =
  (field: string, limits: JsonRecord) =>
  (object: Document): Document => {
    const spec = recordOf(object.spec)
    const { type, rollingUpdate } = recordOf(spec[field])
    if (type && (type !== ROLLING || (object.kind === "StatefulSet" && !rollingUpdate))) return object
    const strategy = { type: ROLLING, rollingUpdate: { ...limits, ...recordOf(rollingUpdate) } }
    return { ...object, spec: { ...spec, [field]: strategy } }
  }

const isZero = ({ value }: Part): boolean => value === 0 || value === "0%"

const onlyWhenRolling = (strategy: Part): string =>
  `may not be specified when the type is ${strategy.at("type").text}, and the server's default stays until a patch sets it to null`

export const checkDeploymentStrategy = (strategy: Part): void => {
  const [type, rolling] = [strategy.at("type"), strategy.at("rollingUpdate")]
  type.as(strategy.path).oneOf("Recreate", ROLLING)
  if (type.text === "Recreate" && rolling.isSet) rolling.refuse("Forbidden", onlyWhenRolling(strategy))
  if (type.text !== ROLLING) return
  const [unavailable, surge] = [rolling.at("maxUnavailable"), rolling.at("maxSurge")]
  checkShare(unavailable)
  checkIntOrPercent(surge)
  if (isZero(unavailable) && isZero(surge)) unavailable.refuse("Invalid", "may not be 0 when `maxSurge` is 0")
}

export const checkStatefulSetStrategy = (strategy: Part): void => {
  const [type, rolling] = [strategy.at("type"), strategy.at("rollingUpdate")]
  if (type.text === ROLLING) rolling.at("partition").atLeast(0)
  else if (type.text !== "OnDelete") strategy.refuse("Invalid", "must be 'RollingUpdate' or 'OnDelete'")
  else if (rolling.isSet) rolling.refuse("Invalid", onlyWhenRolling(strategy))
}

export const checkDaemonSetStrategy = (strategy: Part): void => {
  const type = strategy.at("type")
  type.as(strategy.path).oneOf("OnDelete", ROLLING)
  if (type.text !== ROLLING) return
  const [unavailable, surge] = [strategy.at("rollingUpdate.maxUnavailable"), strategy.at("rollingUpdate.maxSurge")]
  checkShare(unavailable)
  checkShare(surge)
  if (isZero(unavailable) && isZero(surge)) unavailable.refuse("Required", "may not be 0 when `maxSurge` is 0")
  if (!isZero(unavailable) && !isZero(surge))
    surge.refuse("Invalid", "may not be set unless `maxUnavailable` is 0, and that defaults to 1")
}
