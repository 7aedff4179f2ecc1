import { spawn } from "node:child_process"
import { isatty } from "node:tty"
import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import { at, stringAt } from "../../internal/json.js"
import { failAfter } from "../../internal/race.js"
import { CredentialsError } from "../../model/KubeError.js"
import { checkIdentity, type Identity } from "../pem.js"
import { parseYaml } from "./document.js"
import { codeOf } from "./error.js"
import { lookPath } from "./lookPath.js"
import type { Env } from "./proxy.js"
import type { ClusterSettings, ExecSettings } from "./settings.js"

/** What proves who we are, for a time. */
export interface Credential {
  readonly token?: string | undefined
  readonly certificate?: Identity | undefined
  /** In milliseconds since the epoch. */
  readonly expires: number
}

const MAX_OUTPUT_BYTES = 2 ** 20
/** Long enough for a person to log in. */
const TIMEOUT = "5 minutes"

/** RFC 3339 only, since `Date.parse` would read a time without a zone as local. */
const parseTime = (text: string): number =>
  /^\d{4}-\d\d-\d\dT[\d:.]+(?:Z|[+-]\d\d:\d\d)$/.test(text) ? Date.parse(text) : Number.NaN

/** Reads an ExecCredential. No failure quotes it. */
const parseCredential = (output: string, apiVersion: string): Either.Either<Credential, string> =>
  Either.gen(function* () {
    const parsed = yield* Either.mapLeft(
      parseYaml(output),
      (problem) => `printed something other than JSON: ${problem}`,
    )
    if (at(parsed, "kind") !== "ExecCredential" || at(parsed, "apiVersion") !== apiVersion) {
      return yield* Either.left(`did not print an ExecCredential of ${apiVersion}`)
    }
    const status = (key: string): string => stringAt(parsed, "status", key) ?? ""
    const pair = { cert: status("clientCertificateData"), key: status("clientKeyData") }
    const certificate =
      pair.cert || pair.key
        ? yield* Either.mapLeft(checkIdentity(pair), ({ half }) =>
            half === "cert"
              ? "printed no valid status.clientCertificateData"
              : "printed no matching status.clientKeyData",
          )
        : undefined
    const token = status("token") || undefined
    if (!token && !certificate) return yield* Either.left("printed neither a token nor a certificate")
    const lasting = at(parsed, "status", "expirationTimestamp") == null
    const expires = lasting ? Number.POSITIVE_INFINITY : parseTime(status("expirationTimestamp"))
    if (Number.isNaN(expires)) return yield* Either.left("printed a status.expirationTimestamp that is not a time")
    return { token, certificate, expires }
  })

/** The `spec.cluster` that a plugin gets if it asks. As in Go, empty fields are left out. */
export const clusterInfo = (cluster: ClusterSettings, ca: string | undefined): unknown => ({
  server: cluster.server,
  "tls-server-name": cluster.serverName,
  "insecure-skip-tls-verify": cluster.insecure || undefined,
  "certificate-authority-data": ca && Buffer.from(ca).toString("base64"),
  "proxy-url": cluster.proxy,
  "disable-compression": cluster.disableCompression || undefined,
  config: cluster.execConfig ?? null,
})

const notFound = ({ installHint }: ExecSettings): string => `was not found${installHint && `\n${installHint}`}`

/** Only the code is kept, since the runtime's error holds the arguments. */
const whyNotRun = (exec: ExecSettings, thrown: unknown): string =>
  codeOf(thrown) === "ENOENT" ? notFound(exec) : `could not be run (${codeOf(thrown)})`

/** Its stderr is ours, as under kubectl: that is where a plugin asks for a login, and it must stay out of errors. */
const run = (file: string, exec: ExecSettings, env: Env, interactive: boolean): Effect.Effect<string, string> =>
  Effect.async((resume, signal) => {
    const cannotRun = (thrown: unknown): void => resume(Effect.fail(whyNotRun(exec, thrown)))
    try {
      const stdin = interactive ? "inherit" : "ignore"
      const child = spawn(file, exec.args, { env, stdio: [stdin, "pipe", "inherit"] })
      const end = (): void => {
        child.kill("SIGKILL")
        child.stdout.destroy()
      }
      signal.addEventListener("abort", end)
      const parts: Array<Buffer> = []
      let length = 0
      child.on("error", cannotRun)
      child.stdout.on("data", (part: Buffer) => {
        parts.push(part)
        length += part.length
        if (length <= MAX_OUTPUT_BYTES) return
        end()
        resume(Effect.fail(`printed more than ${MAX_OUTPUT_BYTES} bytes`))
      })
      child.on("close", (code, killedBy) =>
        resume(
          code === 0
            ? Effect.succeed(Buffer.concat(parts).toString())
            : Effect.fail(`exited with ${killedBy ?? `code ${code}`}; anything that it had to say is on stderr`),
        ),
      )
    } catch (thrown) {
      cannotRun(thrown)
    }
  })

/** Runs a credential plugin once, without a shell. */
export const runPlugin = (
  exec: ExecSettings,
  cluster: unknown,
  env: Env,
): Effect.Effect<Credential, CredentialsError> =>
  Effect.suspend(() => {
    const interactive = exec.interactiveMode !== "Never" && isatty(0)
    if (exec.interactiveMode === "Always" && !interactive) {
      return Effect.fail("has interactiveMode Always, and standard input is not a terminal")
    }
    const spec = { ...(exec.provideClusterInfo && { cluster }), interactive }
    const info = JSON.stringify({ kind: "ExecCredential", apiVersion: exec.apiVersion, spec })
    const childEnv = { ...env, ...exec.env, KUBERNETES_EXEC_INFO: info }
    return Effect.matchEffect(lookPath(exec.command, env, childEnv), {
      onFailure: (thrown) => Effect.fail(whyNotRun(exec, thrown)),
      onSuccess: (file) => (file === undefined ? Effect.fail(notFound(exec)) : run(file, exec, childEnv, interactive)),
    })
  }).pipe(
    failAfter({ duration: TIMEOUT, onTimeout: () => `did not finish in ${TIMEOUT}` }),
    Effect.flatMap((output) => parseCredential(output, exec.apiVersion)),
    Effect.mapError((what) => new CredentialsError({ detail: `${exec.place.field}: ${exec.command} ${what}` })),
  )
