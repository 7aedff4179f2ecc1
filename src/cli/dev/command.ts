import process from "node:process"
import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import { firstToEnd } from "../../internal/race.js"
import { checkBaseUrl } from "../../model/input.js"
import { EXPLAIN_PORT_VARIABLE } from "../../observability/answers.js"
import { type Command, parseArguments, parsePort } from "../command.js"
import { runOrThrow, UsageError } from "../error.js"
import { checkFile } from "../module.js"
import { develop } from "./session.js"

const USAGE = `Usage: effect-kube dev [FILE] [options]

Installs an operator's definitions and role, runs FILE with only that role, and does both again when the source changes.
FILE defaults to src/main.ts. It starts a local control plane, unless you name a context.

  --deploy FILE      the module whose default export is a Deploy.Options (src/deploy.ts)
  --watch FOLDER     watch this folder, besides those of the two files
  --context NAME     use this context's cluster. At the end, the account, roles and webhooks are removed from it.

With --context:

  --kubeconfig FILE  the kubeconfig that has the context
  --webhook-url URL  where the API server reaches this machine, such as https://host.docker.internal:9443
  --take-over        replace the role and webhooks of an installed copy, which must be scaled to 0`

const OPTIONS = {
  deploy: { type: "string" },
  watch: { type: "string", multiple: true },
  context: { type: "string" },
  kubeconfig: { type: "string" },
  "webhook-url": { type: "string" },
  "take-over": { type: "boolean" },
  help: { type: "boolean", short: "h" },
} as const

/** The listeners stay, because npm passes on a Ctrl-C that has reached us already, and a second would cut the cleanup short. */
const stopped: Effect.Effect<void> = Effect.async((resume) => {
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => resume(Effect.void))
  // After its terminal has closed, a write fails.
  process.stderr.on("error", () => {})
})

/** The `dev` command. */
export const run: Command = async (args, { result, note }) => {
  const { values, positionals } = parseArguments(args, OPTIONS, USAGE)
  if (values.help) return result(USAGE)
  const refuse = (message: string): UsageError => new UsageError({ message: `${message}\n\n${USAGE}` })
  if (positionals.length > 1) throw refuse(`Name one file, not ${positionals.length}.`)
  const [main = "src/main.ts"] = positionals
  const { deploy = "src/deploy.ts", watch = [], context, kubeconfig, "webhook-url": webhookUrl } = values
  // An empty name would mean the current context.
  if (context === "") throw refuse("--context needs a name.")
  const stray = (["kubeconfig", "webhook-url", "take-over"] as const).find((option) => option in values)
  if (context === undefined && stray !== undefined) throw refuse(`--${stray} needs --context.`)
  if (webhookUrl !== undefined)
    Either.getOrThrowWith(checkBaseUrl("--webhook-url", webhookUrl, "https://"), ({ message }) => refuse(message))
  for (const file of [main, deploy]) checkFile(file)
  const explainPort = parsePort(EXPLAIN_PORT_VARIABLE, process.env[EXPLAIN_PORT_VARIABLE] || undefined)
  const takeOver = values["take-over"] ?? false
  const session = { main, deploy, watch, context, kubeconfig, webhookUrl, takeOver, explainPort, note }
  await runOrThrow(firstToEnd(stopped, Effect.scoped(develop(session))))
}
