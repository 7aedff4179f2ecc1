import { basename, dirname, resolve } from "node:path"
import { type Config, Fields } from "./document.js"
import { errorAt, type Place } from "./error.js"
import { parseProxy } from "./proxy.js"

/** Text that is either in a file of its own or inline. */
export type Source = Place & ({ readonly path: string } | { readonly text: string })

export interface ExecSettings {
  readonly place: Place
  readonly apiVersion: string
  readonly command: string
  readonly args: ReadonlyArray<string>
  readonly env: Readonly<Record<string, string>>
  readonly installHint: string
  readonly interactiveMode: string
  readonly provideClusterInfo: boolean
}

export interface ClusterSettings {
  readonly place: Place
  readonly server: string
  readonly ca?: Source | undefined
  readonly insecure?: boolean | undefined
  readonly serverName?: string | undefined
  readonly proxy?: string | undefined
  readonly disableCompression?: boolean | undefined
  /** What the cluster has to say to an exec plugin. */
  readonly execConfig?: unknown
}

export interface UserSettings {
  readonly token?: string | undefined
  readonly tokenFile?: Source | undefined
  readonly certificate?: { readonly cert: Source; readonly key: Source } | undefined
  /** The value of an `Authorization: Basic` header. */
  readonly basic?: string | undefined
  readonly exec?: ExecSettings | undefined
}

/** All that one context says. No file that it names has been read yet. */
export interface Settings {
  readonly cluster: ClusterSettings
  readonly user: UserSettings
  readonly namespace: string
  /** Headers, each of which may be repeated. */
  readonly impersonation: Readonly<Record<string, Array<string>>>
  /** What kubectl would pass over without a word. */
  readonly warnings: ReadonlyArray<string>
}

const EXEC_VERSIONS = ["client.authentication.k8s.io/v1", "client.authentication.k8s.io/v1beta1"]

const pathIn = (fields: Fields, key: string): Source | undefined => {
  const path = fields.string(key)
  return path ? { ...fields.place(key), path: resolve(dirname(fields.file), path) } : undefined
}

/** A field that names a file, or its `-data` twin. */
const sourceIn = (fields: Fields, key: string): Source | undefined => {
  const file = pathIn(fields, key)
  const data = fields.string(`${key}-data`)
  if (file && data) throw fields.error(key, `cannot be given together with ${key}-data`)
  return data ? { ...fields.place(`${key}-data`), text: Buffer.from(data, "base64").toString() } : file
}

const readCluster = (fields: Fields): ClusterSettings => {
  const written = fields.string("server")
  if (written === "") throw fields.error("server", "is missing, and there is no default server")
  const ca = sourceIn(fields, "certificate-authority")
  const insecure = fields.boolean("insecure-skip-tls-verify")
  // kubectl takes a bare host and port for plain HTTP, and drops a query or fragment.
  const server = (written.includes("://") ? written : `http://${written}`).replace(/[?#].*/s, "")
  if (ca && insecure && /^https:/i.test(server)) {
    throw fields.error("insecure-skip-tls-verify", "cannot be combined with a certificate authority")
  }
  const proxy = fields.string("proxy-url")
  return {
    place: fields.place("server"),
    server,
    ca,
    insecure,
    serverName: fields.string("tls-server-name") || undefined,
    proxy: proxy ? parseProxy(proxy, fields.place("proxy-url")) : undefined,
    disableCompression: fields.boolean("disable-compression"),
    execConfig: fields
      .mappings("extensions")
      .find((extension) => extension.string("name") === "client.authentication.k8s.io/exec")
      ?.value("extension"),
  }
}

const readExec = (fields: Fields): ExecSettings => {
  const command = fields.string("command")
  if (command === "") throw fields.error("command", "is missing")
  const apiVersion = fields.string("apiVersion")
  if (!EXEC_VERSIONS.includes(apiVersion)) throw fields.error("apiVersion", `expected ${EXEC_VERSIONS.join(" or ")}`)
  const interactiveMode = fields.string("interactiveMode") || (apiVersion.endsWith("beta1") ? "IfAvailable" : "")
  if (!["Never", "IfAvailable", "Always"].includes(interactiveMode)) {
    throw fields.error("interactiveMode", "expected Never, IfAvailable or Always")
  }
  const variables = fields.mappings("env").map((variable): [string, string] => {
    if (variable.string("name") === "") throw variable.error("name", "is missing")
    return [variable.string("name"), variable.string("value")]
  })
  return {
    place: { file: fields.file, field: fields.field },
    apiVersion,
    // A bare name is left for the PATH.
    command: basename(command) === command ? command : resolve(dirname(fields.file), command),
    args: fields.strings("args"),
    env: Object.fromEntries(variables),
    installHint: fields.string("installHint"),
    interactiveMode,
    provideClusterInfo: fields.boolean("provideClusterInfo"),
  }
}

const readUser = (fields: Fields, exec: Fields | undefined): UserSettings => {
  if (fields.value("auth-provider") !== undefined) {
    throw fields.error("auth-provider", "is not supported; use the provider's exec plugin, such as kubelogin for OIDC")
  }
  const token = fields.string("token") || undefined
  const tokenFile = pathIn(fields, "tokenFile")
  const login = `${fields.string("username")}:${fields.string("password")}`
  const basic = login === ":" ? undefined : `Basic ${Buffer.from(login).toString("base64")}`
  if (basic && (token || tokenFile)) throw fields.error("username", "cannot be combined with a token")
  const cert = sourceIn(fields, "client-certificate")
  const key = sourceIn(fields, "client-key")
  if (cert && !key) throw fields.error("client-key", "is missing, and the client certificate needs it")
  return { token, tokenFile, basic, certificate: cert && key && { cert, key }, exec: exec && readExec(exec) }
}

/** Node writes each character of a header as one byte, and the server reads UTF-8. */
const asBytes = (text: string): string => Buffer.from(text).toString("latin1")

const readImpersonation = (fields: Fields): Settings["impersonation"] => {
  const extra = fields.mapping("as-user-extra")
  const escapeKey = (key: string): string =>
    asBytes(key).replace(/[^\w!#$&'*+.^`|~-]/g, (byte) => `%${Buffer.from(byte, "latin1").toString("hex")}`)
  const asked: ReadonlyArray<readonly [field: string, header: string, values: ReadonlyArray<string>]> = [
    ["as", "user", [fields.string("as")].filter(Boolean)],
    ["as-uid", "uid", [fields.string("as-uid")].filter(Boolean)],
    ["as-groups", "group", fields.strings("as-groups")],
    ...extra.unread().map((key) => ["as-user-extra", `extra-${escapeKey(key)}`, extra.strings(key)] as const),
  ]
  const headers: Record<string, Array<string>> = {}
  for (const [field, header, values] of asked.filter(([, , values]) => values.length > 0)) {
    if (fields.string("as") === "") throw fields.error(field, "needs a user to impersonate, in `as`")
    if (/\p{Cc}/u.test(values.join(""))) throw fields.error(field, "has characters that a header cannot carry")
    headers[`impersonate-${header}`] = values.map(asBytes)
  }
  return headers
}

const lookUp = (entries: ReadonlyMap<string, Fields>, kind: string, name: string, place: Place): Fields => {
  const found = entries.get(name)
  if (found !== undefined) return found
  const known = [...entries.keys()].map((key) => JSON.stringify(key)).join(", ")
  throw errorAt(place, `there is no ${kind} named ${JSON.stringify(name)} (found: ${known || "none"})`)
}

/** A mistyped line can turn a credential into a key, so only a key that looks like a field's name is shown. */
const unknownFields = (fields: Fields): ReadonlyArray<string> =>
  fields
    .unread()
    .filter((key) => key !== "extensions")
    .map((key) => (/^[a-z_-]{1,32}$/i.test(key) ? key : "<redacted>"))
    .map((key) => `${fields.place(key).field} in ${fields.file} is not a kubeconfig field, and is ignored`)

/** What a context means, by kubectl's rules. */
export const settingsOf = (config: Config, contextName: string, origin: Place): Settings => {
  const context = lookUp(config.contexts, "context", contextName, origin)
  const clusterFields = lookUp(config.clusters, "cluster", context.string("cluster"), context.place("cluster"))
  const userName = context.string("user")
  const userFields = config.users.get(userName) ?? new Fields({}, context.file)
  const execFields = userFields.value("exec") === undefined ? undefined : userFields.mapping("exec")

  const namespace = context.string("namespace") || "default"
  const cluster = readCluster(clusterFields)
  const impersonation = readImpersonation(userFields)
  let user = readUser(userFields, execFields)

  const warnings = [context, clusterFields, userFields, execFields ?? []].flat().flatMap(unknownFields)
  if (userName !== "" && !config.users.has(userName)) {
    warnings.push(`${context.field} names the user ${JSON.stringify(userName)}, which is not defined`)
  }
  const loneKey = user.certificate === undefined && sourceIn(userFields, "client-key")
  if (loneKey) warnings.push(`${loneKey.field} is not used, because there is no client certificate`)
  const fixed = user.token ?? user.tokenFile ?? user.basic ?? user.certificate
  if (!/^https:/i.test(cluster.server) && (fixed || user.exec)) {
    warnings.push(
      `${clusterFields.field}.server is not https://, so the credentials of ${userFields.field} are not sent`,
    )
    user = {}
  } else if (fixed && user.exec) {
    warnings.push(`${userFields.field}.exec is not run, because the user has other credentials`)
    user = { ...user, exec: undefined }
  }
  return { cluster, user, namespace, impersonation, warnings }
}
