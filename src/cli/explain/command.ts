import process from "node:process"
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import { EXPLAIN_PORT, EXPLAIN_PORT_VARIABLE } from "../../observability/answers.js"
import { type Command, parseArguments, parsePort } from "../command.js"
import { runOrThrow, UsageError } from "../error.js"
import { printable } from "../types/text.js"
import { overviewLines, storyLines } from "./print.js"
import { type Found, findExplanations, findOverviews, type Search } from "./search.js"

const USAGE = `Usage: effect-kube explain [KIND/NAME] [options]

Prints what a running operator has done with an object, and why: its last runs, with their causes and writes.
Without an object, it prints each controller's failing, waiting and busiest keys, warnings and informers.

It asks the operator on this machine. If that has no controller for KIND, it asks the operators' Pods in the cluster
that kubectl uses, by port-forward, and picks the replica that holds the object.

  -n, --namespace NAME       the object's namespace (the context's)
  --json                     print a JSON list
  --port PORT                the operator's port for explanations (${EXPLAIN_PORT_VARIABLE}, or ${EXPLAIN_PORT})

With any of these, it asks only the cluster:

  --context NAME             the kubeconfig's context
  --kubeconfig FILE          the kubeconfig
  --operator-namespace NAME  where the operator's Pods are (any namespace)
  -l, --selector LABELS      their labels (those that effect-kube manifests gives them)`

const OPTIONS = {
  namespace: { type: "string", short: "n" },
  json: { type: "boolean" },
  port: { type: "string" },
  context: { type: "string" },
  kubeconfig: { type: "string" },
  "operator-namespace": { type: "string" },
  selector: { type: "string", short: "l" },
  help: { type: "boolean", short: "h" },
} as const

/** The `explain` command. */
export const run: Command = async (args, { result, note }) => {
  const { values, positionals } = parseArguments(args, OPTIONS, USAGE)
  if (values.help) return result(USAGE)
  const [kind, name, ...extra] = positionals.flatMap((word) => word.split("/"))
  if (kind !== undefined && (!kind || !name || extra.length > 0))
    throw new UsageError({ message: `Name one object, as in: website/blog -n default\n\n${USAGE}` })

  const { context, kubeconfig: path, selector, "operator-namespace": namespace } = values
  const port = parsePort("--port", values.port)
  const isClusterOnly = (context ?? path ?? selector ?? namespace) !== undefined
  const search: Search = {
    localPort: isClusterOnly
      ? undefined
      : (port ?? parsePort(EXPLAIN_PORT_VARIABLE, process.env[EXPLAIN_PORT_VARIABLE] || undefined) ?? EXPLAIN_PORT),
    kubeconfig: { context, path },
    pods: { selector, namespace, port },
    namespace: values.namespace || undefined,
  }
  const print = async <A>(
    find: Effect.Effect<Found<A>, UsageError, Scope.Scope>,
    linesOf: (one: A) => ReadonlyArray<string>,
  ): Promise<void> => {
    const { found, problems } = await runOrThrow(Effect.scoped(find))
    for (const problem of problems) note(printable(`Not asked: ${problem}`))
    const blocks = values.json ? [JSON.stringify(found, null, 2).split("\n")] : found.map(linesOf)
    result(blocks.map((lines) => lines.map(printable).join("\n")).join("\n\n"))
  }
  return kind && name
    ? print(findExplanations(search, kind, name), storyLines)
    : print(findOverviews(search), overviewLines)
}
