import * as Cause from "effect/Cause"
import * as Effect from "effect/Effect"
import { describeThrown } from "../internal/thrown.js"
import type { ApiRequest, ApiResponse } from "../model/api.js"
import type { Change } from "../model/change.js"
import { describeThrownOn } from "../model/guardedCodec.js"
import { type ClientError, PluginError } from "../model/KubeError.js"
import type { Live } from "../model/object.js"
import type { Id } from "../model/Resource.js"
import { measureRequest, telemetry } from "./telemetry.js"
import type { LifecycleEvent, Plugin, ReconcileInfo } from "./types.js"

type Send = (request: ApiRequest) => Effect.Effect<ApiResponse, ClientError>

/** Every plugin's hooks as one. The synchronous hooks are absent when no plugin has them, so they cost nothing. */
export interface Composed {
  readonly plugins: ReadonlyArray<Plugin>
  /** Throws a `PluginError`. */
  readonly transform: ((object: Live, resource: Id) => Live) | undefined
  readonly filter: ((change: Change, resource: Id, report: (error: PluginError) => void) => boolean) | undefined
  readonly aroundRequest: (request: ApiRequest, send: Send) => Effect.Effect<ApiResponse, ClientError>
  readonly aroundReconcile: <A, E>(info: ReconcileInfo, run: Effect.Effect<A, E>) => Effect.Effect<A, E | PluginError>
  readonly onLifecycle: (event: LifecycleEvent) => Effect.Effect<void>
  readonly onWarning: (text: string, request: ApiRequest) => Effect.Effect<void>
  /** Whether an installed plugin has `onLifecycle`. If none has, a dropped event is only counted, and wakes no fiber. */
  readonly observesLifecycle: boolean
}

const blame = (plugin: Plugin, hook: PluginError["hook"], cause: unknown): PluginError =>
  new PluginError({ plugin: plugin.name, hook, detail: describeThrown(cause), cause })

/** The first failure in a cause, or else its first defect, without the wrapper that a span puts around it. */
const thrownIn = (cause: Cause.Cause<unknown>): unknown =>
  Cause.originalError([...Cause.failures(cause), ...Cause.defects(cause), "it was interrupted"][0])

/** Runs a wrapping hook. What fails inside `next` comes out as it is; any other failure is the plugin's. */
const attributed = <A, E>(
  plugin: Plugin,
  hook: PluginError["hook"],
  run: (mark: (inner: Effect.Effect<A, E>) => Effect.Effect<A, E>) => Effect.Effect<A, unknown>,
): Effect.Effect<A, E | PluginError> =>
  Effect.suspend(() => {
    const inner: Array<Cause.Cause<E>> = []
    const mark = (next: Effect.Effect<A, E>): Effect.Effect<A, E> =>
      Effect.tapErrorCause(next, (cause) => Effect.sync(() => inner.push(cause)))
    return Effect.catchAllCause(
      Effect.suspend(() => run(mark)),
      (cause): Effect.Effect<never, E | PluginError> => {
        if (Cause.isInterruptedOnly(cause)) return Effect.interrupt
        const thrown = thrownIn(cause)
        const passed = inner.find((seen) => thrownIn(seen) === thrown)
        return passed ? Effect.failCause(passed) : Effect.fail(blame(plugin, hook, thrown))
      },
    )
  })

/** Whether a transform left an object's identity alone. */
export const keepsIdentity = (
  object: Live,
  name: string,
  namespace: unknown,
  uid: string,
  version: string,
): boolean => {
  const after = object?.metadata
  return after?.name === name && after.namespace === namespace && after.uid === uid && after.resourceVersion === version
}

export const IDENTITY_CHANGED = "a transform must keep the object's name, namespace, uid and resourceVersion"

const composeTransform = (plugins: ReadonlyArray<Plugin>): Composed["transform"] =>
  plugins.length === 0
    ? undefined
    : (object, resource) => {
        const { name, namespace, uid, resourceVersion } = object.metadata
        let current = object
        for (const plugin of plugins) {
          const refuse = (detail: string): PluginError =>
            new PluginError({ plugin: plugin.name, hook: "transform", detail, cause: undefined })
          try {
            if (plugin.transform) current = plugin.transform(current, resource)
          } catch (thrown) {
            throw refuse(describeThrownOn(thrown, current))
          }
          if (!keepsIdentity(current, name, namespace, uid, resourceVersion)) throw refuse(IDENTITY_CHANGED)
        }
        return current
      }

const composeFilter = (plugins: ReadonlyArray<Plugin>): Composed["filter"] =>
  plugins.length === 0
    ? undefined
    : (change, resource, report) => {
        for (const plugin of plugins) {
          try {
            if (plugin.filter?.(change, resource) === false) return false
          } catch (thrown) {
            const detail = describeThrownOn(thrown, change.object)
            report(new PluginError({ plugin: plugin.name, hook: "filter", detail, cause: undefined }))
            return true
          }
        }
        return true
      }

/** Runs a hook that only observes, for each plugin in turn. A failure is logged. */
const notify = (
  plugins: ReadonlyArray<Plugin>,
  hook: "onLifecycle" | "onWarning",
  call: (plugin: Plugin) => Effect.Effect<void, unknown> | undefined,
): Effect.Effect<void> =>
  Effect.forEach(
    plugins,
    (plugin) =>
      Effect.catchAllCause(
        Effect.suspend(() => call(plugin) ?? Effect.void),
        (cause) =>
          Effect.logError(
            `Plugin ${JSON.stringify(plugin.name)} failed in ${hook}: ${describeThrown(thrownIn(cause))}`,
          ),
      ),
    { discard: true },
  )

/** The SDK's own metrics and logs come last, so that they see each request as it is really sent. */
export const compose = (installed: ReadonlyArray<Plugin>): Composed => {
  const plugins = [...installed, telemetry]
  const listeners = plugins.filter((plugin) => plugin.onLifecycle)
  return {
    plugins: installed,
    transform: composeTransform(plugins.filter((plugin) => plugin.transform)),
    filter: composeFilter(plugins.filter((plugin) => plugin.filter)),
    aroundRequest: plugins.reduceRight<Composed["aroundRequest"]>(
      (next, plugin) => {
        const hook = plugin.aroundRequest?.bind(plugin)
        if (!hook) return next
        return (request, send) =>
          attributed<ApiResponse, ClientError>(plugin, "aroundRequest", (mark) =>
            hook(request, (changed) => mark(next(changed, send))),
          )
      },
      (request, send) => measureRequest(request, send(request)),
    ),
    aroundReconcile: <A, E>(info: ReconcileInfo, run: Effect.Effect<A, E>) =>
      plugins.reduceRight<Effect.Effect<A, E | PluginError>>((next, plugin) => {
        const hook = plugin.aroundReconcile?.bind(plugin)
        return hook ? attributed<A, E | PluginError>(plugin, "aroundReconcile", (mark) => hook(info, mark(next))) : next
      }, run),
    observesLifecycle: installed.some((plugin) => plugin.onLifecycle),
    onLifecycle: (event) => notify(listeners, "onLifecycle", (plugin) => plugin.onLifecycle?.(event)),
    onWarning: (text, request) => notify(installed, "onWarning", (plugin) => plugin.onWarning?.(text, request)),
  }
}
