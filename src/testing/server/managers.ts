import { type JsonRecord, stringAt } from "../../internal/json.js"
import type { Served } from "./catalog.js"
import { type Document, isEmpty, toDocument, withMetadata } from "./document.js"
import {
  changedParts,
  describePath,
  fromFieldsV1,
  isUnder,
  type Parts,
  type Path,
  partsOf,
  toFieldsV1,
  without,
  withParents,
} from "./fieldSets.js"
import { mergeApplied } from "./patches.js"
import { Refusal } from "./refusals.js"

/** Who writes what, and when. */
export interface Author {
  readonly served: Served
  readonly manager: string
  readonly subresource: string | undefined
  readonly time: string
}

interface Entry {
  readonly manager: string | undefined
  readonly operation: string | undefined
  readonly apiVersion: string | undefined
  readonly time: string | undefined
  readonly subresource: string | undefined
  readonly paths: ReadonlyArray<Path>
}

const read = (managedFields: ReadonlyArray<JsonRecord> = []): ReadonlyArray<Entry> =>
  managedFields.map((entry) => ({
    manager: stringAt(entry, "manager"),
    operation: stringAt(entry, "operation"),
    apiVersion: stringAt(entry, "apiVersion"),
    time: stringAt(entry, "time"),
    subresource: stringAt(entry, "subresource"),
    paths: fromFieldsV1(entry.fieldsV1),
  }))

const rank = (entry: Entry): string => [entry.operation, entry.time, entry.manager, entry.subresource].join("\0")

const record = (object: Document, entries: ReadonlyArray<Entry>): Document =>
  withMetadata(object, {
    managedFields: entries
      .filter((entry) => entry.paths.length > 0)
      .sort((a, b) => (rank(a) < rank(b) ? -1 : 1))
      .map(({ manager, operation, apiVersion, time, subresource, paths }) => {
        const fieldsV1 = toFieldsV1(new Set(paths))
        return { manager, operation, apiVersion, time, fieldsType: "FieldsV1", fieldsV1, subresource }
      }),
  })

const entryOf = ({ served, ...author }: Author, operation: string, paths: ReadonlyArray<Path>): Entry => ({
  ...author,
  operation,
  apiVersion: served.apiVersion,
  // A write owns nothing on the other side of the status subresource.
  paths: paths.filter((path) => !served.hasStatus || isUnder(path, "status") === (author.subresource === "status")),
})

const sameManager = (a: Entry, b: Entry): boolean =>
  a.manager === b.manager && a.operation === b.operation && a.subresource === b.subresource

/** A migration leaves an entry that owns only this, and no write takes it away. */
const isName = (path: Path): boolean => describePath(path) === ".metadata.name"

/** Takes from each entry what has been removed, or changed by somebody else. */
const surrender = (entries: ReadonlyArray<Entry>, after: Parts, changed: ReadonlySet<Path>): ReadonlyArray<Entry> =>
  entries.map((entry) => ({
    ...entry,
    paths: entry.paths.filter((path) => (after.has(path) || isName(path)) && !changed.has(path)),
  }))

/** Records a write other than an apply: its manager takes over whatever it changed. */
export const trackUpdate = (author: Author, live: Document | undefined, next: Document): Document => {
  const entries = read(next.metadata.managedFields ?? live?.metadata.managedFields).filter((entry) => entry.operation)
  // An object that nobody manages stays so until it is first applied.
  if (live !== undefined && entries.length === 0) return record(next, [])
  const after = partsOf(next, author.served.shape)
  const changed = changedParts(partsOf(live, author.served.shape), after)
  const mine = entryOf(author, "Update", [...changed])
  const rest = surrender(entries, after, changed)
  if (mine.paths.length === 0) return record(next, rest)
  const earlier = rest.find((entry) => sameManager(entry, mine))
  const paths = [...(earlier?.paths ?? []), ...mine.paths]
  return record(next, [...rest.filter((entry) => entry !== earlier), { ...mine, paths }])
}

const refuseConflicts = (others: ReadonlyArray<Entry>, changed: ReadonlySet<Path>): void => {
  const causes = others.flatMap(({ manager, paths }) =>
    paths
      .filter((path) => changed.has(path))
      .map((path) => ({
        reason: "FieldManagerConflict",
        message: `conflict with ${JSON.stringify(manager)}`,
        field: describePath(path),
      })),
  )
  if (causes.length === 0) return
  const said = causes.map(({ message, field }) => `${message}: ${field}`).join(", ")
  throw new Refusal(409, `Apply failed: ${said}`, { causes })
}

/**
 * Server-side apply: merges, removes what this manager alone had set and no longer does, and settles conflicts.
 * `confine` undoes whatever the write may not change.
 */
export const apply = (
  author: Author,
  live: Document | undefined,
  configuration: Document,
  force: boolean,
  confine: (object: Document) => Document,
): Document => {
  const { shape } = author.served
  const before = partsOf(live, shape)
  const entries = isEmpty(live?.metadata.managedFields)
    ? [entryOf({ ...author, manager: "before-first-apply" }, "Update", [...changedParts(new Map(), before)])]
    : read(live?.metadata.managedFields)
  const applied = [...partsOf(configuration, shape)].filter(([, part]) => part.applied).map(([path]) => path)
  const mine = entryOf(author, "Apply", applied)
  const earlier = entries.find((entry) => sameManager(entry, mine))
  const others = entries.filter((entry) => entry !== earlier)

  const had = withParents(earlier?.paths ?? [])
  const wanted = withParents([mine, ...others].flatMap((entry) => entry.paths))
  const abandoned = (path: Path): boolean => had.has(path) && !wanted.has(path) && before.has(path)
  const next = confine(toDocument(without(mergeApplied(live, configuration, shape), shape, abandoned)))

  const after = partsOf(next, shape)
  const changed = changedParts(before, after)
  if (!force) refuseConflicts(others, changed)
  const time = changed.size > 0 || after.size !== before.size ? mine.time : earlier?.time
  return record(next, [...surrender(others, after, changed), { ...mine, time }])
}
