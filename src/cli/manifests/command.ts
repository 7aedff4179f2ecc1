import * as Either from "effect/Either"
import { manifests, type Options } from "../../deploy/Deploy.js"
import { isRecord } from "../../internal/json.js"
import { type Command, parseArguments } from "../command.js"
import { UsageError } from "../error.js"
import { importModule } from "../module.js"
import { toYaml } from "./yaml.js"

const USAGE = `Usage: effect-kube manifests [FILE] [options]

Prints the objects that deploy an operator, as YAML for kubectl apply -f -.

FILE is a module whose default export is a Deploy.Options. It defaults to src/deploy.ts.
TypeScript is loaded with the project's tsx, if it has one.

  --image IMAGE         use this container image
  -n, --namespace NAME  run the operator in this namespace, which must exist
  --definitions         print only the CustomResourceDefinitions`

const OPTIONS = {
  image: { type: "string" },
  namespace: { type: "string", short: "n" },
  definitions: { type: "boolean" },
  help: { type: "boolean", short: "h" },
} as const

/** Its fields are checked by `manifests`. */
const isOptions = (value: unknown): value is Options => isRecord(value)

export const loadOptions = async (path: string): Promise<Options> => {
  const { default: exported } = await importModule(path)
  // A module that was compiled to CommonJS arrives whole.
  const options = isRecord(exported) && "default" in exported ? exported.default : exported
  if (!isOptions(options))
    throw new UsageError({ message: `${path} must have a Deploy.Options as its default export.` })
  return options
}

/** The `manifests` command. It prints everything or nothing, since its output is often applied at once. */
export const run: Command = async (args, { result }) => {
  const { values, positionals } = parseArguments(args, OPTIONS, USAGE)
  if (values.help) return result(USAGE)
  if (positionals.length > 1) throw new UsageError({ message: `Name one file, not ${positionals.length}.\n\n${USAGE}` })
  const [path = "src/deploy.ts"] = positionals
  const options = await loadOptions(path)
  const { image = options.image, namespace = options.namespace } = values
  const objects = Either.getOrThrowWith(
    manifests({ ...options, image, namespace }),
    (error) => new UsageError({ message: `${path}: ${error.message}` }),
  )
  const wanted = objects.filter(({ kind }) => !values.definitions || kind === "CustomResourceDefinition")
  result(wanted.map((object) => toYaml(object).slice(0, -1)).join("\n---\n"))
}
