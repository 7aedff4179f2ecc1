import { createRequire } from "node:module"
import type { Command } from "./command.js"
import { UsageError } from "./error.js"

const USAGE = `Usage: effect-kube COMMAND [options]

  init       make an operator's project
  dev        run an operator here, and restart it when its source changes
  explain    say what a running operator has done with an object, and why
  manifests  print the objects that deploy an operator
  types      write TypeScript types and a Resource for CustomResourceDefinitions
  bench      measure filters and plugins on a watch

  -h, --help     print this, or after a command, that command's options
  -v, --version  print the package's version`

/** Only the command that runs is loaded. */
const COMMANDS = new Map<string, () => Promise<{ readonly run: Command }>>([
  ["init", () => import("./init/command.js")],
  ["dev", () => import("./dev/command.js")],
  ["explain", () => import("./explain/command.js")],
  ["manifests", () => import("./manifests/command.js")],
  ["types", () => import("./types/command.js")],
  ["bench", () => import("./bench/command.js")],
])

/** The `effect-kube` command. */
export const run: Command = async ([name, ...args], output) => {
  if (name === undefined) throw new UsageError({ message: `Name a command.\n\n${USAGE}` })
  if (name === "help" && args[0] !== undefined) return run([args[0], "--help"], output)
  if (["help", "--help", "-h"].includes(name)) return output.result(USAGE)
  if (["--version", "-v"].includes(name))
    return output.result(createRequire(import.meta.url)("../../package.json").version)
  const load = COMMANDS.get(name)
  if (load === undefined) throw new UsageError({ message: `There is no command ${JSON.stringify(name)}.\n\n${USAGE}` })
  return (await load()).run(args, output)
}
