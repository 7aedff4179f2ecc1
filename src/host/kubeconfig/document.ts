import * as Either from "effect/Either"
import { isNode, parseAllDocuments, Scalar, type ScalarTag } from "yaml"
import { decodeText } from "../../internal/decodeText.js"
import { isRecord, type JsonRecord, own } from "../../internal/json.js"
import { errorAt, type KubeconfigError, type Place } from "./error.js"

/** Go's parser keeps YAML 1.1's booleans, but not its dates or base-60 numbers, so neither stock schema fits. */
const oldBooleans: ScalarTag = {
  tag: "tag:yaml.org,2002:bool",
  default: true,
  test: /^(?:[yYnN]|[Yy]es|YES|[Nn]o|NO|[Oo]n|ON|[Oo]ff|OFF)$/,
  resolve: (text) => /^(?:y|on)/i.test(text),
}

/** In Go a merge also replaces the keys written above it, which YAML's own rule would keep. */
const mergeKeys: ScalarTag = {
  tag: "tag:yaml.org,2002:merge",
  default: "key",
  test: /^<<$/,
  resolve: () => {
    const key = new Scalar(Symbol("<<"))
    key.addToJSMap = (context, map, value) => {
      const sources = [isNode(value) ? value.toJSON(undefined, context) : value].flat()
      if (!sources.every(isRecord)) throw new Error("only mappings can be merged")
      Object.assign(map, ...sources.toReversed())
    }
    return key
  },
}

/** The first document of YAML or JSON. A failure gives a code and a position, since the parser's words quote the text. */
export const parseYaml = (text: string): Either.Either<unknown, string> => {
  const [document] = parseAllDocuments(text.replace(/\r\n?/g, "\n"), {
    schema: "core",
    customTags: [oldBooleans, mergeKeys],
    uniqueKeys: false,
    logLevel: "silent",
  })
  const error = document?.errors[0]
  if (error === undefined) {
    return Either.try({
      try: (): unknown => document?.toJS({ maxAliasCount: 100_000 }),
      catch: () => "an alias or merge key cannot be resolved",
    })
  }
  const position = error.linePos?.[0]
  const problem = error.code.toLowerCase().replaceAll("_", " ")
  return Either.left(position ? `${problem} at line ${position.line}, column ${position.col}` : problem)
}

/** A mapping in a file. As in Go, a field that is absent or null reads as empty. It remembers what was asked for. */
export class Fields {
  readonly #record: JsonRecord
  readonly #asked = new Set<string>()

  constructor(
    value: unknown,
    readonly file: string,
    readonly field = "",
  ) {
    const record = value ?? {}
    if (!isRecord(record)) throw errorAt({ file, field }, "expected a mapping of keys to values")
    this.#record = record
  }

  place(key: string): Place & { readonly field: string } {
    return { file: this.file, field: this.field ? `${this.field}.${key}` : key }
  }

  error(key: string, detail: string): KubeconfigError {
    return errorAt(this.place(key), detail)
  }

  value(key: string): unknown {
    this.#asked.add(key)
    return own(this.#record, key) ?? undefined
  }

  string(key: string): string {
    return this.#text(key, this.value(key))
  }

  boolean(key: string): boolean {
    const value = this.value(key) ?? false
    if (typeof value !== "boolean") throw this.error(key, "expected true or false, without quotes")
    return value
  }

  strings(key: string): ReadonlyArray<string> {
    return this.#list(key).map((item, index) => this.#text(`${key}[${index}]`, item))
  }

  mapping(key: string, field = this.place(key).field): Fields {
    return new Fields(this.value(key), this.file, field)
  }

  mappings(key: string): ReadonlyArray<Fields> {
    return this.#list(key).map((item, index) => new Fields(item, this.file, this.place(`${key}[${index}]`).field))
  }

  /** The keys that have not been asked for so far. */
  unread(): ReadonlyArray<string> {
    return Object.keys(this.#record).filter((key) => !this.#asked.has(key))
  }

  #text(key: string, value: unknown): string {
    const text = value ?? ""
    if (typeof text === "string") return text
    throw this.error(key, `expected a string${typeof text === "object" ? "" : "; put it in quotes"}`)
  }

  #list(key: string): ReadonlyArray<unknown> {
    const value = this.value(key) ?? []
    if (!Array.isArray(value)) throw this.error(key, "expected a list")
    return value
  }
}

/** One file, or several merged. Entries are checked only once a context chooses them. */
export interface Config {
  readonly currentContext: string
  readonly clusters: ReadonlyMap<string, Fields>
  readonly users: ReadonlyMap<string, Fields>
  readonly contexts: ReadonlyMap<string, Fields>
}

const named = (root: Fields, kind: "cluster" | "user" | "context"): ReadonlyMap<string, Fields> => {
  const entries = new Map<string, Fields>()
  for (const entry of root.mappings(`${kind}s`)) {
    const name = entry.string("name")
    if (entries.has(name)) throw entry.error("name", `${JSON.stringify(name)} is defined twice in this file`)
    entries.set(name, entry.mapping(kind, `${kind}s[${JSON.stringify(name)}]`))
  }
  return entries
}

export const parseConfig = (bytes: Uint8Array, file: string): Config => {
  const parsed = Either.flatMap(decodeText(bytes), parseYaml)
  if (Either.isLeft(parsed)) throw errorAt({ file }, `not valid YAML or JSON: ${parsed.left}`)
  const root = new Fields(parsed.right, file)
  if (!["", "Config"].includes(root.string("kind"))) throw root.error("kind", "expected Config")
  if (!["", "v1"].includes(root.string("apiVersion"))) throw root.error("apiVersion", "expected v1")
  return {
    currentContext: root.string("current-context"),
    clusters: named(root, "cluster"),
    users: named(root, "user"),
    contexts: named(root, "context"),
  }
}

/** The first file to define a name, or a current context, wins. Entries are never combined. */
export const mergeConfigs = (configs: ReadonlyArray<Config>): Config => {
  const merged = (key: "clusters" | "users" | "contexts"): ReadonlyMap<string, Fields> =>
    new Map(configs.toReversed().flatMap((config) => [...config[key]]))
  return {
    currentContext: configs.find((config) => config.currentContext !== "")?.currentContext ?? "",
    clusters: merged("clusters"),
    users: merged("users"),
    contexts: merged("contexts"),
  }
}
