import { mkdir, writeFile } from "node:fs/promises"
import { dirname } from "node:path"
import { describeThrown } from "../../internal/thrown.js"
import { type Command, parseArguments } from "../command.js"
import { UsageError } from "../error.js"
import { printModule } from "./module.js"
import { readCluster, readFiles } from "./sources.js"
import { quote } from "./text.js"

const USAGE = `Usage: effect-kube types PATH... [options]
       effect-kube types --cluster [NAME...] [options]

Writes a TypeScript module with the types and a Resource for each served version of each CustomResourceDefinition.

PATH is a YAML or JSON file, a folder of them, or - for standard input. Objects of other kinds are skipped.
NAME is a definition's name (certificates.cert-manager.io), an API group, or a kind, plural or short name.
With no NAME, every definition in the cluster is read.

  -o, --out FILE     write to this .ts file in place of standard output
  -R, --recursive    read subfolders too
  --cluster          read from the cluster that kubectl would use
  --kubeconfig FILE  with --cluster: the kubeconfig to use
  --context NAME     with --cluster: the context to use`

const OPTIONS = {
  out: { type: "string", short: "o" },
  recursive: { type: "boolean", short: "R" },
  cluster: { type: "boolean" },
  kubeconfig: { type: "string" },
  context: { type: "string" },
  help: { type: "boolean", short: "h" },
} as const

const save = async (path: string, code: string): Promise<void> => {
  try {
    await mkdir(dirname(path), { recursive: true })
    await writeFile(path, `${code}\n`)
  } catch (thrown) {
    throw new UsageError({ message: `Cannot write ${path}: ${describeThrown(thrown)}` })
  }
}

/** The `types` command. Nothing is written unless every definition was read. */
export const run: Command = async (args, { result, note }) => {
  const { values, positionals } = parseArguments(args, OPTIONS, USAGE)
  const { out, recursive, cluster, kubeconfig, context } = values
  if (values.help) return result(USAGE)
  if (!cluster && (kubeconfig ?? context) !== undefined)
    throw new UsageError({ message: "--kubeconfig and --context go with --cluster." })
  if (cluster && recursive) throw new UsageError({ message: "--recursive is for folders, and not for --cluster." })
  if (!cluster && positionals.length === 0)
    throw new UsageError({ message: `Name a file or a folder, or pass --cluster.\n\n${USAGE}` })
  // kubectl's -o takes a format. This also keeps the module from replacing a definition.
  if (out !== undefined && !/\.[cm]?ts$/.test(out))
    throw new UsageError({ message: `--out takes the path of a .ts file, not ${quote(out)}.` })

  const definitions = cluster
    ? await readCluster(positionals, { path: kubeconfig, context })
    : await readFiles(positionals, { recursive: recursive ?? false, note })
  for (const { name, unserved } of definitions)
    if (unserved.length > 0) note(`Left out of ${name}, as not served: ${unserved.join(", ")}`)
  const { code, resources } = await printModule(definitions)
  if (out === undefined) return result(code)
  await save(out, code)
  note(`Wrote ${out}: ${resources.join(", ")}`)
}
