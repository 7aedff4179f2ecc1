// A description is often run without a type check, and a misspelled permission would show only in the cluster.
import * as Either from "effect/Either"
import { at, isRecord } from "../internal/json.js"
import { InvalidInput } from "../model/KubeError.js"
import { isSubdomain } from "../model/selectors.js"

/** Gives the first thing that is wrong with a value. */
type Check = (value: unknown, path: string) => InvalidInput | undefined

const describe = (value: unknown): string =>
  Array.isArray(value)
    ? "a list"
    : isRecord(value)
      ? "this object"
      : typeof value === "function"
        ? "a function"
        : typeof value === "string"
          ? JSON.stringify(value)
          : String(value)

const is =
  (expected: string, test: (value: unknown) => boolean): Check =>
  (value, field) =>
    test(value) ? undefined : new InvalidInput({ field, detail: `expected ${expected}, not ${describe(value)}` })

const text = (expected: string, test: (value: string) => boolean): Check =>
  is(expected, (value) => typeof value === "string" && test(value))

const integer = (min: number, max: number): Check =>
  is(`a whole number from ${min} to ${max}`, (n) => Number.isInteger(n) && Number(n) >= min && Number(n) <= max)

const optional =
  (check: Check): Check =>
  (value, path) =>
    value === undefined ? undefined : check(value, path)

const listOf =
  (check: Check): Check =>
  (value, path) =>
    Array.isArray(value)
      ? value.map((item, index) => check(item, `${path}[${index}]`)).find(Boolean)
      : is("a list", () => false)(value, path)

const struct =
  (fields: Readonly<Record<string, Check>>, others: "allowed" | "refused" = "refused"): Check =>
  (value, path) => {
    if (!isRecord(value)) return is("an object", () => false)(value, path || "options")
    const pathTo = (key: string): string => (path === "" ? key : `${path}.${key}`)
    const unknown = Object.keys(value).find((key) => others === "refused" && !Object.hasOwn(fields, key))
    if (unknown !== undefined) {
      const detail = `there is no such option; there are ${Object.keys(fields).join(", ")}`
      return new InvalidInput({ field: pathTo(unknown), detail })
    }
    return Object.entries(fields)
      .map(([key, check]) => check(value[key], pathTo(key)))
      .find(Boolean)
  }

const choose =
  (pick: (value: unknown) => Check): Check =>
  (value, path) =>
    pick(value)(value, path)

const isResource = (value: unknown): boolean =>
  isRecord(value) && typeof value.group === "string" && typeof value.plural === "string"

const isController = (value: unknown): boolean => Boolean(at(value, "uses", "for") ?? at(value, "for"))

const label = (): Check =>
  text(
    "a lower-case DNS label of at most 63 characters",
    (name) => /^(?=.{1,63}$)[^.]*$/.test(name) && isSubdomain(name),
  )

const permissions = (): Check => {
  const resource = is("a resource, such as Kinds.Pod", isResource)
  const resources = optional(listOf(resource))
  const word = text("some text", Boolean)
  const words = optional(listOf(word))
  // To RBAC, an empty list of names means every name.
  const names: Check = (value, path) =>
    words(value, path) ?? is("at least one name", (list) => !Array.isArray(list) || list.length > 0)(value, path)
  const targets = (more: Readonly<Record<string, Check>>): Check => {
    const target = struct({ resource, ...more })
    return optional(listOf(choose((value) => (isRecord(value) && "resource" in value ? target : resource))))
  }
  const [subresource, owner] = [optional(word), optional(resource)]
  const plain = targets({ names, subresource })
  const leaseName = text("a lower-case DNS name", isSubdomain)
  const lease = struct({ name: leaseName, namespace: optional(label()) }, "allowed")
  // The core group is "".
  const apiGroups = optional(listOf(text("the name of a group", () => true)))
  const rule = { apiGroups, resources: words, resourceNames: names, nonResourceURLs: words, verbs: listOf(word) }
  return struct({
    namespaces: (value, path) => (value === "own" ? undefined : optional(listOf(label()))(value, path)),
    controllers: optional(listOf(is("what Controller.run gives, before any pipe", isController))),
    watches: targets({ names }),
    applies: targets({ names, subresource, owner }),
    adopts: targets({ names, owner }),
    setsConditions: targets({ names }),
    finalizes: targets({ names }),
    recordsEvents: resources,
    leads: optional(choose((value) => (isRecord(value) ? lease : leaseName))),
    shards: optional(choose((value) => (isRecord(value) ? lease : leaseName))),
    installs: resources,
    migrates: resources,
    connectsToPods: optional(
      listOf(text('"exec", "attach" or "portForward"', (call) => /^(exec|attach|portForward)$/.test(call))),
    ),
    gets: plain,
    lists: targets({ names }),
    creates: targets({ subresource, owner }),
    updates: plain,
    patches: plain,
    deletes: targets({ names }),
    rules: optional(listOf(struct(rule))),
  })
}

export const checkOptions = (options: unknown): Either.Either<void, InvalidInput> => {
  const port = optional(integer(1, 65535))
  const namespace = optional(label())
  const objects = optional(listOf(struct({}, "allowed")))
  const serviceName = text("a lower-case DNS label that starts with a letter", (name) =>
    /^[a-z](?:[a-z0-9-]{0,61}[a-z0-9])?$/.test(name),
  )
  const webhooks = {
    name: text("a lower-case DNS name", isSubdomain),
    hooks: listOf(is("a hook", (hook) => isRecord(hook) && isResource(hook.resource))),
    service: struct({ name: serviceName, namespace, port }),
    port,
    namespace,
  }
  const declared = is("what CustomResource.make gives", (value) => isRecord(value) && isRecord(value.definition))
  const problem = struct({
    name: label(),
    image: text("an image, such as example.com/operator:1.0", (image) => /^\S+$/.test(image)),
    namespace,
    createNamespace: optional(is("true or false", (value) => typeof value === "boolean")),
    definitions: optional(listOf(declared)),
    permissions: optional(choose((value) => (Array.isArray(value) ? listOf(permissions()) : permissions()))),
    webhooks: optional(struct(webhooks, "allowed")),
    replicas: optional(integer(0, 2 ** 31 - 1)),
    healthPort: port,
    container: optional(struct({ env: objects, ports: objects }, "allowed")),
    pod: optional(struct({ containers: objects }, "allowed")),
  })(options, "")
  return problem === undefined ? Either.void : Either.left(problem)
}
