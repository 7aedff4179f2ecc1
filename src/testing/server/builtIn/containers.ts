import { at } from "../../../internal/json.js"
import * as Quantity from "../../../model/Quantity.js"
import {
  checkPort,
  checkPortName,
  checkProtocol,
  DATA_KEY,
  type Form,
  LABEL,
  type Part,
  quantityOf,
  SUBDOMAIN,
} from "./fields.js"
import { checkSecurityContext } from "./security.js"

const ENV_NAME: Form = ["printable ASCII characters other than =", (name) => /^[ -<>-~]+$/.test(name)]
const POD_FIELD: Form = [
  "a field that the downward API offers",
  (path) =>
    /^(metadata\.(name|namespace|uid|(labels|annotations)\['.+'\])|spec\.(nodeName|serviceAccountName)|status\.(host|pod)IPs?)$/.test(
      path,
    ),
]
const CONTAINER_RESOURCE: Form = [
  "a limit or a request, such as limits.cpu",
  (name) => /^(limits|requests)\.(cpu|memory|ephemeral-storage|hugepages-.+)$/.test(name),
]
const RESOURCE_NAME: Form = [
  "a standard resource for containers, or have a domain",
  (name) => /^(cpu|memory|ephemeral-storage|hugepages-.+)$|\//.test(name),
]

export const checkRelativePath = (path: Part): void =>
  path.optional(["a relative path without ..", (text) => !/^\/|(^|\/)\.\.($|\/)/.test(text)])

const checkPorts = (ports: Part): void => {
  const names = new Set<unknown>()
  for (const port of ports.items) {
    checkPortName(port.at("name"))
    if (!port.at("name").isEmpty) port.at("name").unique(names)
    const number = port.at("containerPort")
    if (number.value) number.between(1, 65535)
    else number.refuse("Required", "Required value")
    port.at("hostPort").between(0, 65535)
    checkProtocol(port)
  }
}

const checkEnv = (container: Part): void => {
  for (const variable of container.at("env").items) {
    variable.at("name").matches(ENV_NAME)
    const from = variable.at("valueFrom")
    if (!from.isSet) continue
    if (from.entries.length !== 1) from.refuse("Invalid", "must specify exactly one source")
    else if (!variable.at("value").isEmpty) from.refuse("Invalid", "may not be specified when `value` is not empty")
    if (from.at("fieldRef").isSet) from.at("fieldRef.fieldPath").matches(POD_FIELD)
    if (from.at("resourceFieldRef").isSet) {
      const resource = from.at("resourceFieldRef.resource")
      if (resource.required()) resource.check(resource.text, CONTAINER_RESOURCE)
    }
    for (const reference of [from.at("configMapKeyRef"), from.at("secretKeyRef")].filter(({ isSet }) => isSet)) {
      reference.at("name").check(reference.at("name").text, SUBDOMAIN)
      reference.at("key").matches(DATA_KEY)
    }
  }
  const sources = container.at("envFrom")
  for (const source of sources.items) {
    const references = [source.at("configMapRef"), source.at("secretRef")].filter(({ isSet }) => isSet)
    for (const reference of references) reference.at("name").matches(SUBDOMAIN)
    if (references.length !== 1) sources.refuse("Invalid", "must specify one of configMapRef and secretRef")
  }
}

const checkMounts = (mounts: Part, volumes: ReadonlySet<unknown>): void => {
  const paths = new Set<unknown>()
  for (const mount of mounts.items) {
    const [name, path] = [mount.at("name"), mount.at("mountPath")]
    name.required()
    if (!volumes.has(name.value)) name.refuse("NotFound", `Not found: ${JSON.stringify(name.text)}`)
    if (path.required() && paths.has(path.value)) path.refuse("Invalid", "must be unique")
    paths.add(path.value)
    checkRelativePath(mount.as(mounts.path).at("subPath"))
  }
}

const checkResources = (resources: Part): void => {
  const [limits, requests] = [resources.at("limits"), resources.at("requests")]
  for (const [name, amount] of [...limits.entries, ...requests.entries]) {
    amount.check(name, RESOURCE_NAME)
    if ((quantityOf(amount.value)?.nanos ?? 0n) < 0n) amount.refuse("Invalid", "must be greater than or equal to 0")
  }
  for (const [name, amount] of requests.entries) {
    const [request, limit] = [quantityOf(amount.value), quantityOf(at(limits.value, name))]
    // Devices and huge pages cannot be overcommitted.
    if (name.startsWith("hugepages-") || (name.includes("/") && !name.includes("kubernetes.io/"))) {
      if (!limit) limits.refuse("Required", `${name} needs a limit`)
      else if (request && !Quantity.equals(request, limit))
        requests.refuse("Invalid", `must be equal to the ${name} limit`)
    } else if (request && limit && Quantity.compare(request, limit) > 0)
      requests.refuse("Invalid", `must be less than or equal to the ${name} limit`)
  }
}

/** What a probe or a lifecycle hook does, which is one of `kinds`. */
const checkHandler = (action: Part, ...kinds: ReadonlyArray<string>): void => {
  const [handler, ...more] = kinds.map((name) => action.at(name)).filter(({ isSet }) => isSet)
  for (const another of more) another.refuse("Forbidden", "may not specify more than 1 handler type")
  if (handler === undefined) action.refuse("Required", "must specify a handler type")
  else if (action.at("exec").isSet) handler.at("command").required()
  else if (!action.at("sleep").isSet) {
    checkPort(handler.at("port"))
    handler.at("scheme").oneOf("HTTP", "HTTPS")
  }
}

const checkLifecycle = (lifecycle: Part): void => {
  if (!lifecycle.isSet) return
  for (const hook of [lifecycle.at("postStart"), lifecycle.at("preStop")])
    if (hook.isSet) checkHandler(hook, "exec", "httpGet", "tcpSocket", "sleep")
}

const checkProbe = (probe: Part, restarts: boolean): void => {
  if (!probe.isSet) return
  checkHandler(probe, "exec", "httpGet", "tcpSocket", "grpc")
  for (const field of ["initialDelaySeconds", "timeoutSeconds", "periodSeconds", "failureThreshold"])
    probe.at(field).atLeast(0)
  const grace = probe.at("terminationGracePeriodSeconds")
  if (restarts) probe.at("successThreshold").between(0, 1)
  else if (grace.isSet) grace.refuse("Invalid", "must not be set for a readiness probe")
}

/** `names` holds those of the Pod's other containers. */
export const checkContainer = (container: Part, names: Set<unknown>, volumes: ReadonlySet<unknown>): void => {
  container.at("name").matches(LABEL)
  container.at("name").unique(names)
  container.at("image").required()
  container.at("imagePullPolicy").oneOf("Always", "IfNotPresent", "Never")
  container.at("terminationMessagePolicy").oneOf("File", "FallbackToLogsOnError")
  checkSecurityContext(container.at("securityContext"))
  checkLifecycle(container.at("lifecycle"))
  checkPorts(container.at("ports"))
  checkEnv(container)
  checkMounts(container.at("volumeMounts"), volumes)
  checkResources(container.at("resources"))
  checkProbe(container.at("livenessProbe"), true)
  checkProbe(container.at("startupProbe"), true)
  checkProbe(container.at("readinessProbe"), false)
}
