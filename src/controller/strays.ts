// A stray is an object that has a controller's finalizer and is outside its informer's selectors or namespaces.
// No watch shows one that left while the controller was down, so a list of metadata without the selectors finds it.

import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import type * as Scope from "effect/Scope"
import { listingOf, type Page, parsePage, readPages } from "../client/pager.js"
import type { ClientService } from "../client/service.js"
import { concurrently } from "../internal/concurrently.js"
import { isRecord } from "../internal/json.js"
import { sleep } from "../internal/time.js"
import type { ClientError } from "../model/KubeError.js"
import { isObject, type KubeObject, keyOf, type Live } from "../model/object.js"
import { formatFields } from "../model/selectors.js"
import type { Source } from "../model/source.js"
import { canLeaveSelectors, type Departures, fieldsOf, isOnIdentity } from "./departures.js"
import type { Dispatcher } from "./dispatcher.js"
import { because } from "./explain/wake.js"
import { isUnsynced } from "./heldKeys.js"
import type { ResolvedOptions } from "./options.js"
import { LOW_PRIORITY } from "./queue.js"

/** How many objects one warning names. Another controller's objects are all strays if it has the same finalizer. */
const MOST_NAMED = 100
const FIRST_RETRY = 1000
const LONGEST_RETRY = 600_000
const CONCURRENT_LISTS = 8
const UNBOUNDED = Number.MAX_SAFE_INTEGER

/** The warning about objects that the controller no longer handles, and whose finalizer it keeps. */
export const finalizerWarning = (resourceName: string, keys: string, state: string, finalizer: string): string =>
  `${resourceName} ${keys} ${state}, and still has the finalizer ${finalizer}, ` +
  'so its deletion would never finish. Remove the finalizer, or set unselected: "cleanup"'

interface Stray {
  readonly key: string
  readonly isDeleting: boolean
  readonly left: "selectors" | "namespaces"
}

interface Searching {
  readonly settings: ResolvedOptions
  readonly client: ClientService
  readonly dispatcher: Dispatcher
  readonly source: Source
  readonly departures: Pick<Departures<KubeObject>, "keys" | "addUnseen">
}

/** Looks for strays beside the workers: at the start, when a namespace is first listed, and when shards are gained. */
export class StraySearch {
  readonly #controller: Searching
  /** Namespaces are chosen by label, so one may have lost its label. Cleared if the whole cluster may not be listed. */
  #wholeCluster: boolean
  /** The namespaces to list, where `undefined` stands for all. */
  readonly #due = new Set<string | undefined>()
  readonly #named = new Set<string>()
  readonly #wake = Effect.unsafeMakeLatch()
  readonly #tried = Effect.unsafeMakeLatch(true)
  /** Zero unless the last list failed. */
  #retryDelay = 0

  constructor(controller: Searching) {
    const { namespaces } = controller.source
    this.#controller = controller
    this.#wholeCluster = isRecord(namespaces) && "labels" in namespaces
  }

  /** Waits until every list that is due has been tried. */
  readonly tried: Effect.Effect<void> = this.#tried.await

  /** Asks for a search wherever the informer's objects may have gone. */
  searchAll(): void {
    const { source } = this.#controller
    if (this.#wholeCluster) this.#add(undefined)
    else if (source.namespaces === undefined) this.#addIfSelecting(source.watch.namespace)
    else for (const namespace of this.#listedNamespaces()) this.#addIfSelecting(namespace)
  }

  /** Does the searches that are asked for, for as long as the scope lasts. */
  start(): Effect.Effect<unknown, never, Scope.Scope> {
    const { source, dispatcher } = this.#controller
    const listen = Effect.sync(() => {
      const listed = new Set(this.#listedNamespaces())
      return source.addListener({
        onChange: () => {},
        onNamespaceLeft: (namespace) => listed.delete(namespace),
        onSnapshot: (_, namespace) => {
          if (namespace === undefined || listed.has(namespace)) return
          listed.add(namespace)
          this.#addIfSelecting(namespace)
        },
      })
    })
    const run = Effect.forever(this.#wake.whenOpen(this.#searchDue())).pipe(
      Effect.catchAllCause((cause) => Effect.sync(() => dispatcher.fail(cause))),
    )
    return Effect.zipRight(
      Effect.acquireRelease(listen, (remove) => Effect.sync(remove)),
      Effect.forkScoped(Effect.interruptible(run)),
    )
  }

  #listedNamespaces(): Array<string> {
    return (this.#controller.source.health().namespaces ?? []).filter(({ synced }) => synced).map(({ name }) => name)
  }

  #addIfSelecting(namespace: string | undefined): void {
    if (canLeaveSelectors(this.#controller.source)) this.#add(namespace)
  }

  #add(namespace: string | undefined): void {
    this.#due.add(namespace)
    if (this.#retryDelay === 0) this.#tried.unsafeClose()
    this.#wake.unsafeOpen()
  }

  #searchDue(): Effect.Effect<void> {
    return Effect.gen(this, function* () {
      const { source, settings, departures } = this.#controller
      const due = [...this.#due].filter((namespace) => namespace === undefined || source.watches(namespace))
      this.#due.clear()
      // What the controller knows of now is dealt with by its own key, even if it leaves during the list.
      const known = new Set([...source.keys(), ...departures.keys()])
      const strays: Array<Stray> = []
      let failure: ClientError | undefined
      const search = (namespace: string | undefined): Effect.Effect<void> =>
        Effect.map(Effect.either(this.#list(namespace, known)), (outcome) => {
          if (Either.isRight(outcome)) for (const stray of outcome.right) strays.push(stray)
          else {
            failure = outcome.left
            this.#due.add(namespace)
          }
        })
      yield* concurrently(due, search, CONCURRENT_LISTS)
      yield* this.#handle(strays)

      if (failure === undefined) this.#retryDelay = 0
      else {
        const log = this.#retryDelay === 0 ? Effect.logWarning : Effect.logDebug
        yield* log(
          `Controller ${settings.name} could not look for objects that left with its finalizer while it was down, ` +
            `and will try again: ${failure.message}`,
        )
        this.#retryDelay = Math.min(Math.max(FIRST_RETRY, 2 * this.#retryDelay), LONGEST_RETRY)
        this.#tried.unsafeOpen()
        yield* sleep(this.#retryDelay)
      }
      if (this.#due.size > 0) return
      this.#wake.unsafeClose()
      this.#tried.unsafeOpen()
    })
  }

  #list(namespace: string | undefined, known: ReadonlySet<string>): Effect.Effect<Array<Stray>, ClientError> {
    const { client, source } = this.#controller
    const list = Effect.gen(this, function* () {
      // A role that names its objects allows only a list that selects them.
      const fields = formatFields(fieldsOf(source).filter(isOnIdentity))
      const options = { namespace, fields, maxObjects: UNBOUNDED, maxBytes: UNBOUNDED }
      const listing = yield* listingOf({ ...source.resource, metadataOnly: true }, options)
      const strays: Array<Stray> = []
      const collect = (page: Page<unknown>): void => {
        for (const object of page.items.filter(isObject<KubeObject>)) {
          const key = keyOf(object)
          if (known.has(key) || !this.#isStray(key, object)) continue
          const left = source.watches(object.metadata.namespace) ? "selectors" : "namespaces"
          strays.push({ key, left, isDeleting: Boolean(object.metadata.deletionTimestamp) })
        }
      }
      yield* readPages(client, listing, { parse: parsePage, onPage: (page) => Effect.sync(() => collect(page)) })
      return strays
    })
    return Effect.catchIf(
      list,
      ({ _tag }) => _tag === "Forbidden" && namespace === undefined && source.namespaces !== undefined,
      ({ message }) => {
        this.#wholeCluster = false
        this.searchAll()
        return Effect.as(Effect.logInfo(`${message}. Objects in namespaces that have left are not looked for.`), [])
      },
    )
  }

  #isStray(key: string, object: Live): boolean {
    const { source, settings } = this.#controller
    const { finalizers, namespace } = object.metadata
    if (!finalizers?.includes(settings.finalizer) || isUnsynced(source, namespace)) return false
    if (source.versionOf(key) !== undefined || source.undecodable.has(key)) return false
    // One that is selected is on its way into the cache. Metadata cannot show that for a selector on other fields.
    return !fieldsOf(source).every(isOnIdentity) || !source.selects(object)
  }

  #handle(found: ReadonlyArray<Stray>): Effect.Effect<void> {
    const { settings, dispatcher, departures, source } = this.#controller
    const strays = found.filter(({ key }) => dispatcher.gate?.admits(key) ?? true)
    if (settings.unselected === "cleanup") {
      const pending = new Set(departures.keys())
      for (const { key } of strays.filter(({ key }) => !pending.has(key))) {
        departures.addUnseen(key)
        dispatcher.add(key, LOW_PRIORITY, because("unselected"))
      }
      return Effect.void
    }
    const warn = (left: Stray["left"]): Effect.Effect<void> => {
      const news = strays.filter((stray) => stray.left === left && !this.#named.has(stray.key))
      // Those whose deletion hangs already go first.
      news.sort((one, other) => Number(other.isDeleting) - Number(one.isDeleting))
      const keys = news.slice(0, MOST_NAMED).map(({ key }) => key)
      if (keys.length === 0) return Effect.void
      for (const key of keys) this.#named.add(key)
      const more = news.length > keys.length ? ` and ${news.length - keys.length} more` : ""
      const subject = keys.length === 1 ? keys.join() : `${keys.join(", ")}${more}: each`
      const state = `has left the informer's ${left}`
      return Effect.logWarning(finalizerWarning(source.resourceName, subject, state, settings.finalizer))
    }
    return Effect.zipRight(warn("selectors"), warn("namespaces"))
  }
}
