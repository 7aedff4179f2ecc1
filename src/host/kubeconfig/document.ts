import * as Either from "effect/Either"
import { decodeText } from "../../internal/decodeText.js"
import { isRecord, type JsonRecord, own } from "../../internal/json.js"
import { positionAt, YamlError } from "../../internal/yaml/error.js"
import { documentsOf, withNewlines } from "../../internal/yaml/read.js"
import { errorAt, type KubeconfigError, type Place } from "./error.js"

/** The first document of YAML or JSON. A failure gives a position, and never quotes the text. */
export const parseYaml = (text: string): Either.Either<unknown, string> => {
  const source = withNewlines(text.replace(/^\ufeff/, ""))
  try {
    return Either.right(documentsOf(source, { isManifest: false }).next().value?.value)
  } catch (thrown) {
    if (!(thrown instanceof YamlError)) throw thrown
    const { line, column } = positionAt(source, thrown.offset)
    return Either.left(`${thrown.message}, at line ${line}, column ${column}`)
  }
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
