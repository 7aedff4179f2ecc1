import { inspect } from "node:util"
import { isRecord } from "../../internal/json.js"
import { describeThrown } from "../../internal/thrown.js"
import type { Change } from "../../model/change.js"
import type { Plugin } from "../../plugin/Plugin.js"
import { UsageError } from "../error.js"
import { importModule } from "../module.js"

/** One thing to measure: a subscriber's filter, or plugins. */
export interface Subject {
  readonly name: string
  readonly filter?: (change: Change) => boolean
  readonly plugins?: ReadonlyArray<Plugin>
}

/** What a filter gives is checked when it runs. */
const isFilter = (value: unknown): value is (change: Change) => boolean =>
  typeof value === "function" && !Function.prototype.toString.call(value).startsWith("class")

const isPlugin = (value: unknown): value is Plugin =>
  isRecord(value) &&
  typeof value.name === "string" &&
  ["filter", "transform", "aroundRequest", "aroundReconcile", "onLifecycle"].some((hook) => isFilter(value[hook]))

const subjectOf = (name: string, value: unknown): Subject | undefined => {
  if (isFilter(value)) return { name, filter: value }
  const plugins: ReadonlyArray<unknown> = Array.isArray(value) ? value : [value]
  if (plugins.length === 0 || !plugins.every(isPlugin)) return undefined
  // The other hooks are off the hot path, and might reach for a cluster that is not there.
  const hot = plugins
    .filter((plugin) => plugin.filter || plugin.transform)
    .map((plugin) => ({
      name: plugin.name,
      filter: plugin.filter?.bind(plugin),
      transform: plugin.transform?.bind(plugin),
    }))
  return hot.length === 0 ? undefined : { name, plugins: hot }
}

const load = async (path: string): Promise<Record<string, unknown>> => {
  // All of a CommonJS module's exports arrive as its default.
  const { default: whole, "module.exports": _, ...named } = await importModule(path)
  return isRecord(whole) && !isPlugin(whole) ? { ...whole, ...named } : { ...named, default: whole }
}

/** The filters and plugins that a module exports: those named in `only`, or else all. */
export const loadSubjects = async (path: string, only: ReadonlyArray<string>): Promise<Array<Subject>> => {
  const found = Object.entries(await load(path)).flatMap(([name, value]) => subjectOf(name, value) ?? [])
  if (found.length === 0) {
    const expected = "a function from a change to a boolean, or a plugin with a name and a filter or transform"
    throw new UsageError({ message: `${path} exports nothing to measure. It must export ${expected}.` })
  }
  const missing = only.find((name) => !found.some((subject) => subject.name === name))
  if (missing !== undefined) {
    const names = found.map(({ name }) => name).join(", ")
    throw new UsageError({ message: `${path} exports no filter or plugin named ${missing}. It has: ${names}.` })
  }
  return only.length === 0 ? found : found.filter(({ name }) => only.includes(name))
}

/** The same subject, which tells `onFault` when one of its filters throws or gives anything but a boolean. */
export const checked = (subject: Subject, onFault: (message: string) => void): Subject => {
  const guard =
    <Rest extends ReadonlyArray<unknown>>(who: string, filter: (change: Change, ...rest: Rest) => unknown) =>
    (change: Change, ...rest: Rest): boolean => {
      const where = `on ${change._tag} ${change.key}`
      try {
        const verdict = filter(change, ...rest)
        if (typeof verdict === "boolean") return verdict
        if (verdict instanceof Promise) verdict.catch(() => {})
        const what =
          verdict instanceof Promise
            ? "a Promise"
            : verdict == null
              ? inspect(verdict)
              : `a value of type ${typeof verdict}`
        onFault(`${who} gave ${what} ${where}. A filter gives true or false, at once. Choose exports with --export.`)
      } catch (thrown) {
        onFault(`${who} threw ${where}: ${describeThrown(thrown)}`)
      }
      return true
    }
  const { name, filter, plugins = [] } = subject
  return {
    name,
    ...(filter && { filter: guard(name, filter) }),
    plugins: plugins.map((plugin) => ({
      ...plugin,
      filter: plugin.filter && guard(`The filter of plugin ${plugin.name}`, plugin.filter),
    })),
  }
}
