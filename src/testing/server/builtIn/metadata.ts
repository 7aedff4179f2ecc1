import { own } from "../../../internal/json.js"
import type { Served } from "../catalog.js"
import { listOf } from "../document.js"
import { checkAnnotations, checkLabels, type Form, LABEL, type Part, QUALIFIED_NAME, SUBDOMAIN } from "./fields.js"

const PATH_SEGMENT: Form = ["free of / and %, and not . or ..", (name) => !/[/%]|^\.\.?$/.test(name)]

const NAMES: Readonly<Record<string, Form>> = {
  namespaces: LABEL,
  services: [`${LABEL[0]}, starting with a letter`, (name) => LABEL[1](name) && /^[a-z]/.test(name)],
  "statefulsets.apps": LABEL,
  "cronjobs.batch": [
    "a lower-case DNS name of at most 52 characters",
    (name) => name.length <= 52 && SUBDOMAIN[1](name),
  ],
  events: PATH_SEGMENT,
  "poddisruptionbudgets.policy": PATH_SEGMENT,
  "ipaddresses.networking.k8s.io": PATH_SEGMENT,
}

const nameFormOf = ({ group, name }: Served): Form =>
  ["rbac.authorization.k8s.io", "certificates.k8s.io", "apiregistration.k8s.io"].includes(group)
    ? PATH_SEGMENT
    : (own(NAMES, name) ?? SUBDOMAIN)

const STANDARD_FINALIZERS = ["kubernetes", "orphan", "foregroundDeletion"]

/** The other kinds take a finalizer without a domain, at most with a warning. */
const needsFinalizerDomain = ({ custom, group, name }: Served): boolean =>
  !custom &&
  name !== "events" &&
  !/^(admissionregistration|apiextensions|apiregistration|coordination)\.|^policy$/.test(group)

const checkFinalizers = (served: Served, finalizers: Part): void => {
  for (const finalizer of finalizers.items) {
    const { text } = finalizer
    finalizers.check(text, QUALIFIED_NAME)
    if (!text.includes("/") && !STANDARD_FINALIZERS.includes(text) && needsFinalizerDomain(served))
      finalizer.refuse("Invalid", "name is neither a standard finalizer name nor is it fully qualified")
  }
  const all = listOf(finalizers.value)
  if (all.includes("orphan") && all.includes("foregroundDeletion"))
    finalizers.refuse("Invalid", "orphan and foregroundDeletion cannot be both set")
}

const checkOwners = (references: Part): void => {
  for (const item of references.items) {
    const reference = item.as(references.path)
    for (const field of ["apiVersion", "kind", "name", "uid"])
      if (reference.at(field).isEmpty) reference.at(field).refuse("Invalid", "must not be empty")
    if (reference.at("apiVersion").text === "v1" && reference.at("kind").text === "Event")
      references.refuse("Invalid", "an Event cannot be an owner")
  }
  if (references.items.filter((reference) => reference.at("controller").value).length > 1)
    references.refuse("Invalid", "only one reference can be the controller")
}

/** The rules of metadata, which hold for custom resources too. */
export const checkMetadata = (served: Served, metadata: Part): void => {
  const [name, prefix, finalizers] = [metadata.at("name"), metadata.at("generateName"), metadata.at("finalizers")]
  if (!metadata.isUpdate) {
    const form = nameFormOf(served)
    if (prefix.isSet) prefix.check(prefix.text.replace(/.-$/, "a"), form)
    if (name.isSet) name.check(name.text, form)
    else name.refuse("Required", "a name or generateName is required")
  }
  checkLabels(metadata.at("labels"))
  checkAnnotations(metadata.at("annotations"))
  checkOwners(metadata.at("ownerReferences"))
  checkFinalizers(served, finalizers)
  metadata.at("uid").immutable()
  metadata.at("deletionTimestamp").immutable()
  if (
    metadata.at("deletionTimestamp").old &&
    finalizers.items.some(({ value }) => !listOf(finalizers.old).includes(value))
  )
    finalizers.refuse("Forbidden", "no finalizer can be added to an object that is being deleted")
}
