import { at } from "../../../internal/json.js"
import type { Served } from "../catalog.js"
import { type Document, listOf, recordOf } from "../document.js"
import {
  checkLabels,
  checkPort,
  checkProtocol,
  checkSelector,
  type Form,
  LABEL,
  type Part,
  type Rules,
  SUBDOMAIN,
} from "./fields.js"

const isIPv4 = (text: string): boolean => {
  const octets = text.split(".")
  return octets.length === 4 && octets.every((octet) => /^\d{1,3}$/.test(octet) && Number(octet) < 256)
}

const isIP = (text: string): boolean => isIPv4(text) || URL.canParse(`http://[${text}]`)

const HOST: Form = ["a DNS name, and no IP address", (host) => SUBDOMAIN[1](host.replace(/^\*\./, "")) && !isIPv4(host)]

const checkAddress = (ip: Part): void => {
  if (!isIP(ip.text)) ip.refuse("Invalid", "must be a valid IP address")
  else if (/^(127\.|169\.254\.|fe80:|(0\.0\.0\.0|::1?)$)/i.test(ip.text))
    ip.refuse("Invalid", "may not be a loopback, link-local or unspecified address")
}

/** Gives a Service its cluster IP, which it keeps through writes that leave it out. `serial` chooses a new one. */
export const withClusterIP = (
  served: Served,
  object: Document,
  old: Document | undefined,
  serial: number,
): Document => {
  if (served.name !== "services") return object
  const { clusterIP: given, clusterIPs, ...spec } = recordOf(object.spec)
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
    else if (nodePort.hasChanged() || !port.isUpdate)
      nodePort.refuse("Forbidden", "may not be used when `type` is 'ClusterIP'")
  }
}

const checkService = (service: Part): void => {
  const spec = service.at("spec")
  const type = spec.at("type").text || "ClusterIP"
  const ip = spec.at("clusterIP").as("spec.clusterIPs[0]")
  spec.at("type").oneOf("ClusterIP", "ExternalName", "LoadBalancer", "NodePort")
  if (type === "ExternalName") spec.at("externalName").required()
  else if (ip.text !== "None") {
    spec.at("ports").required()
    ip.check(ip.text, ["an IP address or None", isIP])
  } else if (type !== "ClusterIP") ip.refuse("Invalid", `may not be set to 'None' for ${type} services`)
  if (ip.isSet && ip.old !== undefined && ip.hasChanged()) ip.refuse("Invalid", "may not change once set")
  checkServicePorts(spec.at("ports"), type)
  checkLabels(spec.at("selector"))
}

const checkBackend = (backend: Part): void => {
  const service = backend.at("service")
  if (service.isSet === backend.at("resource").isSet) backend.refuse("Invalid", "needs either a service or a resource")
  else if (service.isSet) {
    service.at("name").matches(LABEL)
    if (service.at("port").isEmpty) backend.refuse("Required", "port name or number is required")
    if (service.at("port.name").value && service.at("port.number").value)
      backend.refuse("Invalid", "cannot set both port name & port number")
  }
}

export const NETWORK_RULES: Rules = {
  services: checkService,
  endpoints: (object) => {
    for (const subset of object.at("subsets").items) {
      const addresses = [...subset.at("addresses").items, ...subset.at("notReadyAddresses").items]
      if (addresses.length === 0) subset.refuse("Required", "a subset needs addresses or notReadyAddresses")
      for (const address of addresses) checkAddress(address.at("ip"))
    }
  },
  "endpointslices.discovery.k8s.io": (slice) => {
    const type = slice.at("addressType")
    type.required()
    type.immutable()
    for (const endpoint of type.text === "FQDN" ? [] : slice.at("endpoints").items) {
      for (const ip of endpoint.at("addresses").items) {
        if (ip.text.includes(":") === (type.text === "IPv6")) checkAddress(ip)
        else ip.refuse("Invalid", `must be an ${type.text} address`)
      }
    }
  },
  "ingresses.networking.k8s.io": (ingress) => {
    const spec = ingress.at("spec")
    if (spec.at("defaultBackend").isSet) checkBackend(spec.at("defaultBackend"))
    else if (spec.at("rules").isEmpty) spec.refuse("Invalid", "either `defaultBackend` or `rules` must be specified")
    for (const rule of spec.at("rules").items) {
      rule.at("host").optional(HOST)
      if (rule.at("http").isSet) rule.at("http.paths").required()
      for (const entry of rule.at("http.paths").items) {
        const [type, path] = [entry.at("pathType"), entry.at("path")]
        if (!type.required()) continue
        type.oneOf("Exact", "ImplementationSpecific", "Prefix")
        if (!path.text.startsWith("/") && !(path.isEmpty && type.text === "ImplementationSpecific"))
          path.refuse("Invalid", "must be an absolute path")
        checkBackend(entry.at("backend"))
      }
    }
  },
  "networkpolicies.networking.k8s.io": (policy) => {
    checkSelector(policy.at("spec.podSelector"))
    for (const [direction, peers] of [
      ["ingress", "from"],
      ["egress", "to"],
    ] as const) {
      for (const rule of policy.at("spec").at(direction).items) {
        for (const port of rule.at("ports").items) if (port.at("port").isSet) checkPort(port.at("port"))
        for (const peer of rule.at(peers).items) if (peer.isEmpty) peer.refuse("Required", "must specify a peer")
      }
    }
  },
}
