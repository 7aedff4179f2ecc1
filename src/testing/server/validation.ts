import { at, sameJson, stringAt } from "../../internal/json.js"
import type { FieldCause } from "../../model/KubeError.js"
import { isLabelValue, isQualifiedName, isSubdomain } from "../../model/selectors.js"
import type { Served } from "./catalog.js"
import { type Document, isEmpty, listOf, recordOf } from "./document.js"
import { stringifyExactly } from "./integers.js"
import { cause, invalid, Refusal } from "./refusals.js"

type Check = (object: Document, old: Document | undefined) => Iterable<FieldCause>

const isName = ({ group, kind, custom }: Served, name: string): boolean => {
  if (group === "rbac.authorization.k8s.io" || group === "certificates.k8s.io") return !/[/%]|^\.\.?$/.test(name)
  const label = !custom && (kind === "Namespace" || kind === "Service")
  return isSubdomain(name) && !(label && (name.length > 63 || name.includes(".")))
}

const bytesIn = (text: string | undefined): number => new TextEncoder().encode(text).length

const malformed = (
  field: string,
  texts: ReadonlyArray<string>,
  isWellFormed: (text: string) => boolean,
): ReadonlyArray<FieldCause> =>
  texts
    .filter((text) => !isWellFormed(text))
    .map((text) => cause(`metadata.${field}`, "Invalid", `${JSON.stringify(text)} is not well formed`))

function* checkMetadata(served: Served, { metadata }: Document, old: Document | undefined): Iterable<FieldCause> {
  const { name, labels = {}, annotations = {}, finalizers = [], ownerReferences = [] } = metadata
  if (name === undefined) yield cause("metadata.name", "Required", "a name or generateName is required")
  else if (!old && !isName(served, name)) yield cause("metadata.name", "Invalid", "not a valid name for this kind")
  yield* malformed("labels", Object.keys(labels), isQualifiedName)
  yield* malformed("labels", Object.values(labels), isLabelValue)
  yield* malformed("annotations", Object.keys(annotations), (key) => isQualifiedName(key.toLowerCase()))
  yield* malformed("finalizers", finalizers, isQualifiedName)
  if (ownerReferences.filter((reference) => reference.controller).length > 1) {
    yield cause("metadata.ownerReferences", "Invalid", "only one reference can be the controller")
  }
  if (old === undefined) return
  for (const field of ["uid", "deletionTimestamp"]) {
    if (metadata[field] !== old.metadata[field]) yield cause(`metadata.${field}`, "Invalid", "field is immutable")
  }
  if (old.metadata.deletionTimestamp && finalizers.some((added) => !old.metadata.finalizers?.includes(added))) {
    yield cause("metadata.finalizers", "Forbidden", "no finalizer can be added to an object that is being deleted")
  }
}

function* immutable(object: Document, old: Document | undefined, ...paths: Array<string>): Iterable<FieldCause> {
  for (const path of old ? paths : []) {
    const steps = path.split(".")
    if (!sameJson(at(object, ...steps), at(old, ...steps))) yield cause(path, "Invalid", "field is immutable")
  }
}

function* checkAddress(field: string, ip: unknown): Iterable<FieldCause> {
  const text = String(ip)
  const octets = text.split(".")
  const v4 = octets.length === 4 && octets.every((octet) => /^\d{1,3}$/.test(octet) && Number(octet) < 256)
  if (!v4 && !URL.canParse(`http://[${text}]`)) yield cause(field, "Invalid", "must be a valid IP address")
  else if (/^(127\.|169\.254\.|fe80:|(0\.0\.0\.0|::1?)$)/i.test(text)) {
    yield cause(field, "Invalid", "may not be a loopback, link-local or unspecified address")
  }
}

/** These fail while the body is being decoded, so they are a 400 and name no cause. */
const requireMicroTimes = (object: Document, ...paths: Array<string>): void => {
  for (const path of paths) {
    const time = stringAt(object, ...path.split("."))
    if (time !== undefined && !/^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{6}(Z|[+-]\d\d:\d\d)$/.test(time)) {
      throw new Refusal(400, `${path} needs exactly six fractional digits, unlike ${JSON.stringify(time)}`)
    }
  }
}

const BY_KIND: Readonly<Record<string, Check>> = {
  *Endpoints(object) {
    for (const [i, subset] of listOf(object.subsets).entries()) {
      if (isEmpty(at(subset, "addresses")) && isEmpty(at(subset, "notReadyAddresses"))) {
        yield cause(`subsets[${i}]`, "Required", "a subset needs addresses or notReadyAddresses")
      }
      for (const list of ["addresses", "notReadyAddresses"]) {
        for (const [j, address] of listOf(at(subset, list)).entries()) {
          yield* checkAddress(`subsets[${i}].${list}[${j}].ip`, at(address, "ip"))
        }
      }
    }
  },
  *EndpointSlice(object, old) {
    if (!object.addressType) yield cause("addressType", "Required", "an address type is required")
    yield* immutable(object, old, "addressType")
    for (const [i, endpoint] of object.addressType === "FQDN" ? [] : listOf(object.endpoints).entries()) {
      for (const [j, ip] of listOf(at(endpoint, "addresses")).entries()) {
        const field = `endpoints[${i}].addresses[${j}]`
        if (String(ip).includes(":") === (object.addressType === "IPv6")) yield* checkAddress(field, ip)
        else yield cause(field, "Invalid", `must be an ${object.addressType} address`)
      }
    }
  },
  *Lease(object) {
    requireMicroTimes(object, "spec.acquireTime", "spec.renewTime")
    if (Number(at(object.spec, "leaseDurationSeconds")) <= 0) {
      yield cause("spec.leaseDurationSeconds", "Invalid", "must be greater than 0")
    }
  },
  *Event(object, old) {
    requireMicroTimes(object, "eventTime", "series.lastObservedTime")
    if (Number(at(object.series, "count")) < 2) yield cause("series.count", "Invalid", "must be at least 2")
    const required = ["eventTime", "type", "reason", "action", "reportingController", "reportingInstance"]
    // The server checks events under their older field names, in which the note is the message.
    if (old)
      return yield* immutable(
        { ...object, message: object.note },
        { ...old, message: old.note },
        ...required,
        "message",
      )
    for (const field of required) if (!object[field]) yield cause(field, "Required", "a value is required")
    for (const [field, limit] of Object.entries({ note: 1024, reason: 128, action: 128, reportingInstance: 128 })) {
      if (bytesIn(stringAt(object, field)) <= limit) continue
      yield cause(field === "note" ? "message" : field, "Invalid", `can have at most ${limit} bytes`)
    }
  },
  Deployment: (object, old) => immutable(object, old, "spec.selector"),
  *CustomResourceDefinition({ metadata, spec }) {
    if (metadata.name !== `${at(spec, "names", "plural")}.${at(spec, "group")}`) {
      yield cause("metadata.name", "Invalid", "must be the plural and the group, joined by a dot")
    }
  },
}

export const validate = (served: Served, object: Document, old: Document | undefined): void => {
  const check = served.custom ? undefined : BY_KIND[served.kind]
  const causes = [...checkMetadata(served, object, old), ...(check?.(object, old) ?? [])]
  if (causes.length > 0) throw invalid(served.kind, object.metadata.name ?? "", causes)
}

const BASE64 = /^[A-Za-z0-9+/\r\n]*={0,2}[\r\n]*$/

/** A real server refuses this as it decodes the patched object, and quotes all of that object or else the patch. */
export const checkPatchedSecret = (served: Served, object: Document, quoted: unknown): void => {
  if (served.name !== "secrets" || Object.values(recordOf(object.data)).every((value) => BASE64.test(String(value))))
    return
  const message = `Invalid value: ${JSON.stringify(stringifyExactly(quoted))}: illegal base64 data`
  throw invalid("", "", [cause("patch", "Invalid", message)])
}
