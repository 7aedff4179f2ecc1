import { at, type JsonRecord, own } from "../../../internal/json.js"
import type { Served } from "../catalog.js"
import { type Document, isEmpty, listOf, mapFields, recordOf } from "../document.js"
import { CIDR, checkAddress, checkLabels, checkPort, checkProtocol, IP, LABEL, type Part, SUBDOMAIN } from "./fields.js"
import { except } from "./pods.js"

const isBalanced = (spec: unknown): boolean => at(spec, "type") === "LoadBalancer"
const hasNodePorts = (spec: unknown): boolean => isBalanced(spec) || at(spec, "type") === "NodePort"
const isExposed = (spec: unknown): boolean =>
  hasNodePorts(spec) || (at(spec, "type") === "ClusterIP" && !isEmpty(at(spec, "externalIPs")))

/** The fields that only some Services may have: which ones, and the test of that. */
const BY_TYPE: Readonly<Record<string, readonly [string, (spec: unknown) => boolean]>> = {
  allocateLoadBalancerNodePorts: ["a LoadBalancer", isBalanced],
  loadBalancerClass: ["a LoadBalancer", isBalanced],
  externalTrafficPolicy: ["a NodePort, a LoadBalancer or a Service with externalIPs", isExposed],
}

export const withServiceType = (object: Document): Document => {
  const spec = { ...recordOf(object.spec) }
  spec.type ||= "ClusterIP"
  if (isExposed(spec)) spec.externalTrafficPolicy ||= "Cluster"
  if (isBalanced(spec)) spec.allocateLoadBalancerNodePorts ??= true
  return { ...object, spec }
}

/** A change of type drops what only the old type may have, unless the same write changes that too. */
const withoutLeftovers = (spec: Readonly<JsonRecord>, old: unknown): Readonly<JsonRecord> => {
  if (!isExposed(old)) return spec
  const kept = mapFields(spec, (value, field) => {
    const allows = own(BY_TYPE, field)?.[1]
    return allows?.(old) && !allows(spec) && value === at(old, field) ? undefined : value
  })
  if (hasNodePorts(spec) || spec.ports === undefined) return kept
  const held = listOf(at(old, "ports")).map((port) => at(port, "nodePort"))
  const ports = listOf(spec.ports).map((port) =>
    held.includes(at(port, "nodePort")) ? except(port, "nodePort") : port,
  )
  return { ...kept, ports }
}

/**
 * What the server does to a Service after ownership is settled. It gives it its cluster IP, which it keeps through
 * writes that leave it out. `serial` chooses a new one.
 */
export const allocateService = (
  served: Served,
  object: Document,
  old: Document | undefined,
  serial: number,
): Document => {
  if (served.name !== "services") return object
  const { clusterIP: given, clusterIPs, ...spec } = withoutLeftovers(recordOf(object.spec), old?.spec)
  const held = at(old?.spec, "clusterIP")
  if (spec.type === "ExternalName") return given === held ? { ...object, spec } : object
  const clusterIP = given || listOf(clusterIPs)[0] || held || `10.96.${1 + ((serial >> 8) % 255)}.${serial % 256}`
  return { ...object, spec: { ...spec, clusterIP, clusterIPs: [clusterIP, ...listOf(clusterIPs).slice(1)] } }
}

const checkServicePorts = (ports: Part, type: string): void => {
  const [names, numbers] = [new Set<unknown>(), new Set<unknown>()]
  const all = ports.items
  for (const port of all) {
    const [name, nodePort] = [port.at("name"), port.at("nodePort")]
    if (all.length > 1) name.required()
    name.optional(LABEL)
    if (!name.isEmpty) name.unique(names)
    port.at("port").between(1, 65535)
    checkProtocol(port)
    // The target defaults to the port itself.
    checkPort(port.at("targetPort").value ? port.at("targetPort") : port.at("port").as(`${port.path}.targetPort`))
    port.unique(numbers, `${port.at("port").value}/${port.at("protocol").text || "TCP"}`)
    if (!nodePort.value) continue
    if (type !== "ClusterIP") nodePort.between(30000, 32767)
    else nodePort.refuse("Forbidden", "may not be used when `type` is 'ClusterIP'")
  }
}

const checkTraffic = (spec: Part): void => {
  for (const [field, [which, allows]] of Object.entries(BY_TYPE))
    if (!spec.at(field).isEmpty && !allows(spec.value)) spec.at(field).refuse("Invalid", `may only be set for ${which}`)
  spec.at("externalTrafficPolicy").oneOf("Cluster", "Local")
  spec.at("internalTrafficPolicy").oneOf("Cluster", "Local")
  spec.at("sessionAffinity").oneOf("ClientIP", "None")
  for (const ip of spec.at("externalIPs").items) checkAddress(ip)
  const ranges = spec.at("loadBalancerSourceRanges").as("spec.LoadBalancerSourceRanges")
  if (!ranges.isEmpty && !isBalanced(spec.value)) ranges.refuse("Forbidden", "may only be set for a LoadBalancer")
  for (const range of ranges.items) range.check(range.text.trim(), CIDR)
}

export const checkService = (service: Part): void => {
  const spec = service.at("spec")
  const type = spec.at("type").text
  const ip = spec.at("clusterIP").as("spec.clusterIPs[0]")
  spec.at("type").oneOf("ClusterIP", "ExternalName", "LoadBalancer", "NodePort")
  if (type === "ExternalName") {
    const name = spec.at("externalName")
    if (name.required()) name.check(name.text.replace(/\.$/, ""), SUBDOMAIN)
  } else if (ip.text !== "None") {
    spec.at("ports").required()
    ip.check(ip.text, ["an IP address or None", IP[1]])
  } else if (type !== "ClusterIP") ip.refuse("Invalid", `may not be set to 'None' for ${type} services`)
  if (ip.isSet && ip.old !== undefined && ip.hasChanged()) ip.refuse("Invalid", "may not change once set")
  checkTraffic(spec)
  checkServicePorts(spec.at("ports"), type)
  checkLabels(spec.at("selector"))
}
