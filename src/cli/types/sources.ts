import { Buffer } from "node:buffer"
import process from "node:process"
import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import * as Layer from "effect/Layer"
import * as Kubeconfig from "../../host/kubeconfig/Kubeconfig.js"
import { filesAt, readText } from "../../host/manifest-files/files.js"
import { decodeText } from "../../internal/decodeText.js"
import { at, stringAt } from "../../internal/json.js"
import { CustomResourceDefinition } from "../../kinds/Kinds.js"
import type { ClientError } from "../../model/KubeError.js"
import { MAX_SIZE, TOO_LARGE } from "../../operations/manifests/manifest.js"
import { parseWanted } from "../../operations/manifests/parse.js"
import { Client } from "../../writes/Client.js"
import { runOrThrow, UsageError } from "../error.js"
import { type Definition, isDefinition, readDefinition } from "./definition.js"
import { quote } from "./text.js"

const STANDARD_INPUT = "standard input"

const readStandardInput = async (): Promise<string> => {
  const refuse = (detail: string): UsageError => new UsageError({ message: `Cannot read ${STANDARD_INPUT}: ${detail}` })
  const chunks: Array<Uint8Array> = []
  let size = 0
  for await (const chunk of process.stdin) {
    chunks.push(chunk)
    size += chunk.length
    if (size > MAX_SIZE) throw refuse(TOO_LARGE)
  }
  return Either.getOrThrowWith(decodeText(Buffer.concat(chunks)), refuse)
}

/**
 * Whether a document is a Kubernetes object, or was meant to hold a definition. Beside definitions there are often
 * files that are neither: a kustomization.yaml, a Chart.yaml, a list of patches.
 */
const isObject = (document: unknown): boolean => {
  if (Array.isArray(document)) return document.some(isObject)
  const [apiVersion, kind] = [stringAt(document, "apiVersion"), stringAt(document, "kind")]
  if ((apiVersion && kind) || kind === "CustomResourceDefinition" || apiVersion?.startsWith("apiextensions.k8s.io/"))
    return true
  return at(document, "spec", "names") !== undefined || at(document, "items") !== undefined
}

/** The definitions in files and folders. Each path must hold at least one. */
export const readFiles = async (
  paths: ReadonlyArray<string>,
  { recursive, note }: { readonly recursive: boolean; readonly note: (line: string) => void },
): Promise<Array<Definition>> => {
  const definitions: Array<Definition> = []
  for (const path of new Set(paths)) {
    const source = path === "-" ? STANDARD_INPUT : path
    const before = definitions.length
    for (const file of path === "-" ? [source] : await runOrThrow(filesAt(path, recursive))) {
      const text = await (path === "-" ? readStandardInput() : runOrThrow(readText(file)))
      let skipped = 0
      const wanted = (document: unknown): boolean => {
        if (isObject(document)) return true
        skipped++
        return false
      }
      for (const object of await runOrThrow(parseWanted(text, file, wanted)))
        if (isDefinition(object)) definitions.push(readDefinition(object, file))
      if (skipped > 0)
        note(`Skipped in ${file}, for lack of apiVersion or kind: ${skipped} document${skipped > 1 ? "s" : ""}`)
    }
    if (definitions.length === before)
      throw new UsageError({ message: `There is no CustomResourceDefinition in ${source}.` })
  }
  return definitions
}

/** Whether `name` is a definition's group or one of its names, alone or followed by the group. */
const answersTo = ({ spec: { group, names } }: CustomResourceDefinition, name: string): boolean =>
  name === group ||
  [names.kind.toLowerCase(), names.plural, names.singular, ...(names.shortNames ?? [])].some(
    (known) => known !== undefined && (name === known || name === `${known}.${group}`),
  )

const fetchDefinitions = (
  names: ReadonlyArray<string>,
): Effect.Effect<ReadonlyArray<CustomResourceDefinition>, ClientError | UsageError, Client> =>
  Effect.gen(function* () {
    const client = yield* Client
    // One definition can be over a megabyte, so the pages are short.
    const all = yield* Effect.cached(
      Effect.map(client.list(CustomResourceDefinition, { pageSize: 25 }), ({ items }) => items),
    )
    if (names.length === 0) {
      const none = (): UsageError => new UsageError({ message: "The cluster has no CustomResourceDefinition." })
      return yield* Effect.filterOrFail(all, (found) => found.length > 0, none)
    }
    const missing = (name: string): UsageError =>
      new UsageError({ message: `The cluster has no CustomResourceDefinition for ${quote(name)}.` })
    const search = (name: string) =>
      Effect.filterOrFail(
        Effect.map(all, (items) => items.filter((item) => answersTo(item, name.toLowerCase()))),
        (found) => found.length > 0,
        () => missing(name),
      )
    // A definition's own name, which has two dots or more, needs no right to list.
    const find = (name: string) =>
      /^[a-z0-9-]+(\.[a-z0-9-]+){2,}$/.test(name)
        ? client.get(CustomResourceDefinition, { name }).pipe(
            Effect.map((found) => [found]),
            Effect.catchTag("NotFound", () => Effect.catchTag(search(name), "Forbidden", () => missing(name))),
          )
        : search(name)
    return (yield* Effect.forEach(names, find)).flat()
  })

/** The definitions in a cluster that answer to the names, or all of them. Each name must find at least one. */
export const readCluster = async (
  names: ReadonlyArray<string>,
  options: Kubeconfig.Options,
): Promise<Array<Definition>> => {
  const layer = Layer.provide(Client.layer, Kubeconfig.layer(options))
  const objects = await runOrThrow(Effect.provide(fetchDefinitions(names), layer))
  return objects.map((object) => readDefinition(object, "the cluster"))
}
