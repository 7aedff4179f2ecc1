import * as Either from "effect/Either"
import * as Encoding from "effect/Encoding"
import { at } from "../../../internal/json.js"
import { bytesIn, DATA_KEY, type Part, quantityOf, type Rules, SUBDOMAIN } from "./fields.js"
import { differs, except } from "./pods.js"

const MOST_BYTES = 2 ** 20

const decodedBytesIn = (base64: string): number => Math.floor((base64.replace(/[\r\n=]/g, "").length * 3) / 4)

/** Checks the keys of a ConfigMap's or a Secret's data, and gives the size of its values. */
const checkData = (data: Part, sizeOf: (value: string) => number): number => {
  let bytes = 0
  for (const [key, value] of data.entries) {
    value.check(key, DATA_KEY)
    bytes += sizeOf(value.text)
  }
  return bytes
}

const checkSize = (part: Part, bytes: number): void => {
  if (bytes > MOST_BYTES) part.refuse("TooLong", `may not be more than ${MOST_BYTES} bytes`)
}

const checkFrozen = (object: Part, ...fields: ReadonlyArray<string>): void => {
  if (object.at("immutable").old !== true) return
  for (const field of ["immutable", ...fields])
    if (object.at(field).hasChanged())
      object.at(field).refuse("Forbidden", "field is immutable when `immutable` is set")
}

const SECRET_KEYS: ReadonlyMap<unknown, ReadonlyArray<string>> = new Map([
  ["kubernetes.io/tls", ["tls.crt", "tls.key"]],
  ["kubernetes.io/dockerconfigjson", [".dockerconfigjson"]],
  ["kubernetes.io/dockercfg", [".dockercfg"]],
  ["kubernetes.io/ssh-auth", ["ssh-privatekey"]],
])

/** Go reads null as an empty map. */
const isJsonObject = (base64: string): boolean =>
  Encoding.decodeBase64String(base64).pipe(
    Either.flatMap((text) => Either.try((): unknown => JSON.parse(text))),
    Either.match({ onLeft: () => false, onRight: (json) => typeof json === "object" && !Array.isArray(json) }),
  )

const checkSecretType = (secret: Part): void => {
  const [type, data] = [secret.at("type").value, secret.at("data")]
  const lacks = (key: string): boolean => at(data.value, key) === undefined
  const isBasic = type === "kubernetes.io/basic-auth" && lacks("username") && lacks("password")
  for (const key of isBasic ? ["username", "password"] : (SECRET_KEYS.get(type) ?? []))
    if (lacks(key)) data.as(`data[${key}]`).refuse("Required", "Required value")
    else if (key.startsWith(".docker") && !isJsonObject(String(at(data.value, key))))
      data.as(`data[${key}]`).refuse("Invalid", "must be a JSON object")
  const account = "kubernetes.io/service-account.name"
  if (type === "kubernetes.io/service-account-token" && !at(secret.value, "metadata", "annotations", account))
    secret.as(`metadata.annotations[${account}]`).refuse("Required", "Required value")
}

export const checkClaimSpec = (spec: Part): void => {
  const modes = spec.at("accessModes")
  modes.required()
  for (const mode of modes.items)
    mode.as(modes.path).oneOf("ReadOnlyMany", "ReadWriteMany", "ReadWriteOnce", "ReadWriteOncePod")
  const size = spec.at("resources.requests.storage").as(`${spec.path}.resources[storage]`)
  if (size.required() && (quantityOf(size.value)?.nanos ?? 0n) <= 0n)
    size.refuse("Invalid", "must be greater than zero")
  spec.at("storageClassName").optional(SUBDOMAIN)
  spec.at("volumeMode").oneOf("Block", "Filesystem")
}

const checkClaimUpdate = (claim: Part): void => {
  const spec = claim.at("spec")
  const isBound = claim.at("status.phase").value === "Bound"
  const unset = ["volumeName", "storageClassName"].filter((field) => spec.at(field).old === undefined)
  const mutable = [...unset, ...(isBound ? ["resources", "volumeAttributesClassName"] : [])]
  if (differs(spec, (value) => except(value, ...mutable)))
    spec.refuse("Forbidden", "spec is immutable after creation except resources.requests for bound claims")
  const size = spec.at("resources.requests.storage")
  const [wanted = 0n, before = 0n, held = 0n] = [size.value, size.old, claim.at("status.capacity.storage").old].map(
    (amount) => quantityOf(amount)?.nanos,
  )
  // A request may be taken back as long as it stays above what the volume already has.
  if (wanted < before && wanted <= held) size.refuse("Forbidden", "field can not be less than status.capacity")
}

export const STORAGE_RULES: Rules = {
  configmaps: (object) => {
    const [data, binary] = [object.at("data"), object.at("binaryData")]
    checkSize(object.as("[]"), checkData(data, bytesIn) + checkData(binary, decodedBytesIn))
    for (const [key, value] of data.entries)
      if (at(binary.value, key) !== undefined) value.refuse("Invalid", "duplicate of key present in binaryData")
    checkFrozen(object, "data", "binaryData")
  },
  secrets: (secret) => {
    secret.at("type").immutable()
    checkSize(secret.at("data"), checkData(secret.at("data"), decodedBytesIn))
    checkSecretType(secret)
    checkFrozen(secret, "data")
  },
  persistentvolumeclaims: (claim) => {
    checkClaimSpec(claim.at("spec"))
    if (claim.isUpdate) checkClaimUpdate(claim)
  },
  persistentvolumes: (volume) => {
    const spec = volume.at("spec")
    spec.at("accessModes").required()
    spec.at("capacity").required()
    spec.at("volumeMode").as("volumeMode").immutable("Filesystem")
    if (["csi", "hostPath", "local", "nfs"].some((source) => differs(spec.at(source))))
      spec.at("persistentvolumesource").refuse("Forbidden", "the source is immutable after creation")
  },
  "storageclasses.storage.k8s.io": (object) => {
    object.at("provisioner").required()
    for (const [field, fallback] of [["parameters"], ["provisioner"], ["reclaimPolicy", "Delete"]] as const)
      if (object.at(field).hasChanged(fallback))
        object.at(field).refuse("Forbidden", `updates to ${field} are forbidden`)
    object.at("volumeBindingMode").immutable("Immediate")
  },
}
