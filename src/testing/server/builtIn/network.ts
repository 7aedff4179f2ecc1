import { parseCidr } from "../custom/addresses.js"
import {
  CIDR,
  checkAddress,
  checkPort,
  checkPortName,
  checkProtocol,
  checkSelector,
  type Form,
  isIPv4,
  LABEL,
  type Part,
  type Rules,
  SUBDOMAIN,
} from "./fields.js"
import { checkService } from "./services.js"

const HOST: Form = ["a DNS name, and no IP address", (host) => SUBDOMAIN[1](host.replace(/^\*\./, "")) && !isIPv4(host)]

const checkBackend = (backend: Part): void => {
  const service = backend.at("service")
  if (service.isSet === backend.at("resource").isSet) backend.refuse("Invalid", "needs either a service or a resource")
  else if (service.isSet) {
    service.at("name").matches(LABEL)
    if (service.at("port").isEmpty) backend.refuse("Required", "port name or number is required")
    if (service.at("port.name").value && service.at("port.number").value)
      backend.refuse("Invalid", "cannot set both port name & port number")
    else {
      checkPortName(service.at("port.name"))
      service.at("port.number").between(0, 65535)
    }
  }
}

const checkPolicyPort = (entry: Part): void => {
  const [port, end] = [entry.at("port"), entry.at("endPort")]
  checkProtocol(entry)
  if (port.isSet) checkPort(port)
  if (!end.isSet) return
  if (typeof port.value === "number") end.between(port.value, 65535)
  else end.refuse("Invalid", "may only be specified when `port` is a number")
}

const checkPeer = (peer: Part): void => {
  if (peer.isEmpty) peer.refuse("Required", "must specify a peer")
  checkSelector(peer.at("podSelector"))
  checkSelector(peer.at("namespaceSelector"))
  if (!peer.at("ipBlock").isSet) return
  if (peer.entries.length > 1) peer.refuse("Forbidden", "may not specify both ipBlock and another peer")
  const cidr = peer.at("ipBlock.cidr")
  cidr.matches(CIDR)
  const block = parseCidr(cidr.text)
  if (block === undefined) return
  for (const exception of peer.at("ipBlock.except").items) {
    const part = parseCidr(exception.text)
    if (part === undefined) exception.check(exception.text, CIDR)
    else if (!block.contains(part.ip) || part.length <= block.length)
      exception.refuse("Invalid", "must be a strict subset of `cidr`")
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
    spec.at("ingressClassName").optional(SUBDOMAIN)
    for (const tls of spec.at("tls").items) {
      for (const host of tls.at("hosts").items) host.check(host.text.replace(/^\*\./, ""), SUBDOMAIN)
      tls.at("secretName").optional(SUBDOMAIN)
    }
    for (const rule of spec.at("rules").items) {
      rule.at("host").optional(HOST)
      if (rule.at("http").isSet) rule.at("http.paths").required()
      for (const entry of rule.at("http.paths").items) {
        const [type, path] = [entry.at("pathType"), entry.at("path")]
        if (!type.required()) continue
        type.oneOf("Exact", "ImplementationSpecific", "Prefix")
        if (!path.text.startsWith("/") && !(path.isEmpty && type.text === "ImplementationSpecific"))
          path.refuse("Invalid", "must be an absolute path")
        if (type.text !== "ImplementationSpecific" && /\/\/|\/\.\.?(\/|$)|%2f/i.test(path.text))
          path.refuse("Invalid", "must not contain //, %2F, or a segment of . or ..")
        checkBackend(entry.at("backend"))
      }
    }
  },
  "networkpolicies.networking.k8s.io": (policy) => {
    checkSelector(policy.at("spec.podSelector"))
    for (const type of policy.at("spec.policyTypes").items) type.mustBe("Ingress", "Egress")
    for (const [direction, peers] of [
      ["ingress", "from"],
      ["egress", "to"],
    ] as const) {
      for (const rule of policy.at("spec").at(direction).items) {
        for (const port of rule.at("ports").items) checkPolicyPort(port)
        for (const peer of rule.at(peers).items) checkPeer(peer)
      }
    }
  },
}
