import * as Either from "effect/Either"
import { checkDuration } from "../../model/duration.js"
import { checkBaseUrl, checkInteger, isDnsLabel, refuse } from "../../model/input.js"
import type { InvalidInput } from "../../model/KubeError.js"
import { isSubdomain } from "../../model/selectors.js"
import type { Hook } from "../../webhook/hook.js"
import type { CertificateFiles, Options, SecretCertificates } from "./options.js"
import type { Policy } from "./rotation.js"

/** Where the API server calls, before a hook's path is added. */
export type Address =
  | { readonly url: string }
  | { readonly service: { readonly name: string; readonly namespace: string; readonly port: number } }

/** Where the certificates are kept, and what they are to be. */
export interface SecretSettings extends Policy {
  readonly name: string
  readonly namespace: string
}

/** Checked options, with defaults filled in and times in milliseconds. */
export interface Settings {
  readonly name: string
  /** The namespace that tells this installation from others of the same operator. */
  readonly installedIn: string
  readonly host: string | undefined
  readonly port: number
  /** The address, given the port that is in use. */
  readonly addressAt: (port: number) => Either.Either<Address, InvalidInput>
  readonly skipNamespaces: ReadonlyArray<string>
  readonly certificates: CertificateFiles | SecretSettings
  readonly shutdownDelay: number
  readonly readTimeout: number
}

export type Given = Omit<Options<Hook<unknown>>, "provide">
type Checked<A> = Either.Either<A, InvalidInput>

const YEAR = 365 * 86_400_000

const checkName = (field: string, name: string): Checked<string> =>
  typeof name === "string" && isSubdomain(name)
    ? Either.right(name)
    : refuse(field, `${JSON.stringify(name)} is not a lower-case DNS name of at most 253 characters`)

const checkLabel = (field: string, name: string): Checked<string> =>
  typeof name === "string" && isDnsLabel(name)
    ? Either.right(name)
    : refuse(field, `${JSON.stringify(name)} is not a lower-case DNS label of at most 63 characters`)

const checkUrl = (given: NonNullable<Given["url"]>, port: number): Checked<string> =>
  checkBaseUrl("url", typeof given === "function" ? given(port) : given, "https://")

const isLoopback = (host: string): boolean => host === "localhost" || host === "::1" || /^127(\.\d+){3}$/.test(host)

/** How the API server reaches the server, and what follows from that. */
interface Route extends Pick<Settings, "addressAt"> {
  /** The names that the certificate must have. */
  readonly hosts: ReadonlyArray<string>
  readonly defaultHost?: string | undefined
  readonly defaultPort?: number | undefined
}

const routeOf = ({ url, service, port = 9443 }: Given, ownNamespace: string): Checked<Route> =>
  Either.gen(function* () {
    if (service !== undefined && url === undefined) {
      const name = yield* checkLabel("service.name", service.name)
      const namespace = yield* checkLabel("service.namespace", service.namespace ?? ownNamespace)
      const address = {
        service: { name, namespace, port: yield* checkInteger("service.port", service.port ?? 443, 1, 65_535) },
      }
      return { hosts: [`${name}.${namespace}.svc`], addressAt: () => Either.right(address) }
    }
    if (service !== undefined || url === undefined) return yield* refuse("url", "give exactly one of url and service")
    const parsed = new URL(yield* checkUrl(url, port))
    if (port === 0 && parsed.port === "0" && typeof url === "string") {
      return yield* refuse("url", "to use the port that the system picks, give a function from that port to the URL")
    }
    const host = parsed.hostname.replace(/^\[|\]$/g, "")
    return {
      hosts: [host],
      addressAt: (port: number) => Either.map(checkUrl(url, port), (url) => ({ url })),
      ...(isLoopback(host) && { defaultHost: host, defaultPort: Number(parsed.port || 443) }),
    }
  })

/** One half is enough to show that files were meant, so that the other is reported as missing. */
export const namesFiles = (given: object): given is CertificateFiles => "cert" in given || "key" in given

const checkFiles = (files: CertificateFiles): Checked<CertificateFiles> => {
  // The value is not quoted, since it may be the key itself.
  const bad = (["cert", "key"] as const).find((half) => !files[half] || /-----|\n/.test(files[half]))
  return bad ? refuse(`certificates.${bad}`, "expected the path of a PEM file") : Either.right(files)
}

const checkSecret = (
  { secret, lifetime = "90 days", caLifetime = 10 * YEAR }: SecretCertificates,
  defaults: Pick<SecretSettings, "name" | "namespace" | "hosts">,
): Checked<SecretSettings> =>
  Either.gen(function* () {
    const name = yield* checkName("certificates.secret", secret ?? defaults.name)
    const millis = yield* checkDuration("certificates.lifetime", lifetime, { min: 5000, max: 50 * YEAR })
    const caMillis = yield* checkDuration("certificates.caLifetime", caLifetime, { min: 2 * millis, max: 100 * YEAR })
    return { ...defaults, name, lifetime: millis, caLifetime: caMillis }
  })

export const settingsOf = (options: Given, connectionNamespace: string): Checked<Settings> =>
  Either.gen(function* () {
    const { service, certificates = {}, skipNamespaces } = options
    const name = yield* checkName("name", options.name)
    const namespace = yield* checkLabel("namespace", options.namespace ?? service?.namespace ?? connectionNamespace)
    if (options.port !== undefined) yield* checkInteger("port", options.port, 0, 65_535)
    const { hosts, addressAt, defaultHost, defaultPort } = yield* routeOf(options, namespace)
    const skipped = [...new Set(skipNamespaces ?? [namespace, "kube-system", "kube-node-lease"])]
    const shutdownDelay = options.shutdownDelay ?? (service ? "5 seconds" : 0)
    return {
      name,
      installedIn: service?.namespace ?? namespace,
      host: options.host ?? defaultHost,
      port: options.port ?? defaultPort ?? 9443,
      addressAt,
      skipNamespaces: yield* Either.all(skipped.map((skip) => checkLabel("skipNamespaces", skip))),
      certificates: namesFiles(certificates)
        ? yield* checkFiles(certificates)
        : yield* checkSecret(certificates, { name: `${name}-webhook-tls`, namespace, hosts }),
      shutdownDelay: yield* checkDuration("shutdownDelay", shutdownDelay, { finite: true }),
      readTimeout: yield* checkDuration("readTimeout", options.readTimeout ?? "5 seconds", { min: 100, max: 30_000 }),
    }
  })
