import * as Effect from "effect/Effect"
import * as Runtime from "effect/Runtime"
import type * as Scope from "effect/Scope"
import * as Stream from "effect/Stream"
import { clusterOf } from "../client/cluster.js"
import type { ClientService } from "../client/service.js"
import * as Informer from "../informer/Informer.js"
import { addScopedListener } from "../informer/listener.js"
import type { Reader } from "../informer/reader.js"
import type { Via } from "../model/explanation.js"
import { InvalidInput } from "../model/KubeError.js"
import type { KubeObject } from "../model/object.js"
import type { Resource } from "../model/Resource.js"
import type { Source } from "../model/source.js"
import { type Checkpointer, type Roles, refuseWrapped } from "./checkpoint/checkpointer.js"
import { startChildCaches } from "./children/cache.js"
import { checkSets } from "./children/declaration.js"
import { Postponements } from "./children/postponements.js"
import type { Dispatcher } from "./dispatcher.js"
import {
  addOwnedHandler,
  addPrimaryHandler,
  addReferenceHandler,
  type ControllerHandle,
  enqueueAll,
  type HandlerRegistration,
  type SubscribedEntry,
} from "./eventHandlers.js"
import type { Journal } from "./explain/journal.js"
import { unseenWrite } from "./explain/unseen.js"
import { because, type Wakes } from "./explain/wake.js"
import { handlersOf } from "./handlers.js"
import { HeldKeys } from "./heldKeys.js"
import { Lifecycle } from "./lifecycle.js"
import { addWatchedHandler } from "./mappers.js"
import type { AnyOptions, ResolvedOptions, Trigger } from "./options.js"
import type { OwnWriter } from "./own/writer.js"
import { HIGHEST_PRIORITY, LOW_PRIORITY } from "./queue.js"
import { startReferenceCaches } from "./references/cache.js"
import type { Handling } from "./run.js"
import { entryOf, type InformerEntry } from "./sources.js"
import { subscribeTo } from "./subscribe.js"

/** A controller's parts that exist before its informers do. */
export interface Starting {
  readonly settings: ResolvedOptions
  readonly client: ClientService
  readonly dispatcher: Dispatcher
  readonly writer: OwnWriter
  readonly journal: Journal
  /** Its informers, added as they are acquired. */
  readonly sources: Array<Source>
  readonly reader: Reader
  readonly checkpointer: Checkpointer | undefined
  /** It runs under `Controller.once`. */
  readonly isPass: boolean
}

/** The parts that come with its informers. */
export interface Started<A extends KubeObject> {
  readonly informer: Informer.Informer<A>
  readonly source: Source<A>
  readonly handling: Handling
  readonly lifecycle: Lifecycle<A, unknown>
  readonly heldKeys: HeldKeys
  readonly registrations: ReadonlyArray<HandlerRegistration>
}

/** One of a controller's informers, with the option that it came from and the way from its changes to keys. */
interface Role {
  readonly option: Via
  readonly entry: Omit<SubscribedEntry, "via">
  addHandler(
    controller: ControllerHandle,
    entry: SubscribedEntry,
  ): Effect.Effect<HandlerRegistration, never, Scope.Scope>
}

const isResource = <A extends KubeObject>(value: AnyOptions<A>["for"]): value is Resource<A, never> =>
  typeof value === "object" && value !== null && "codec" in value

const acquirePrimary = <A extends KubeObject>(
  given: AnyOptions<A>["for"],
): Effect.Effect<Informer.Informer<A>, unknown, unknown> => {
  if (isResource(given)) return Informer.make(given, { wait: false })
  const detail = "expected a resource, an informer's tag, or an Effect that gives an informer"
  return Effect.isEffect(given) ? given : new InvalidInput({ field: "for", detail })
}

/** Stops the controller when one of its informers stops. */
const failWith = (source: Source, dispatcher: Dispatcher): Effect.Effect<unknown, never, Scope.Scope> => {
  const onStop = (exit: NonNullable<Source["exit"]>): void => {
    if (exit._tag === "Failure") dispatcher.fail(exit.cause)
  }
  return Effect.map(addScopedListener(source, { onChange: () => {}, onStop }), () => source.exit && onStop(source.exit))
}

const startTrigger = (controller: ControllerHandle, trigger: Trigger): Effect.Effect<unknown, never, unknown> => {
  const causes = because("trigger")
  const enqueue = (ref: Stream.Stream.Success<Trigger>): void =>
    ref === undefined
      ? enqueueAll(controller, 0, causes)
      : controller.enqueue(controller.primary.keyFor(ref), 0, causes)
  return Stream.runForEachChunk(trigger, (refs) => Effect.sync(() => Array.from(refs, enqueue))).pipe(
    Effect.catchAllCause((cause) => Effect.sync(() => controller.fail(cause))),
    Effect.forkScoped,
  )
}

/** Acquires or starts every informer. That of `for` comes first. */
const acquireInformers = <A extends KubeObject>(
  options: AnyOptions<A>,
  { settings, client, writer }: Starting,
): Effect.Effect<Omit<Started<A>, "heldKeys" | "registrations"> & { readonly roles: Array<Role> }, unknown, unknown> =>
  Effect.gen(function* () {
    const { name, filter, children: sets = [], reads = [] } = options
    const informer = yield* acquirePrimary(options.for)
    const subscription = yield* subscribeTo(informer, "for", settings.resync)
    const { source } = subscription
    const roles: Array<Role> = []
    const add = (option: Role["option"], entry: InformerEntry, addHandler: Role["addHandler"]) =>
      Effect.map(subscribeTo(entry.informer, option, settings.resync), (subscription) =>
        roles.push({ option, entry: { ...entry, subscription }, addHandler }),
      )
    for (const acquire of options.owns ?? []) {
      const owned = yield* acquire
      yield* add("owns", "entry" in owned ? owned.entry : entryOf(owned), addOwnedHandler)
    }
    for (const acquire of options.watches ?? []) {
      const { entry, map } = yield* acquire
      yield* add("watches", entry, (controller, entry) => addWatchedHandler(controller, entry, map))
    }
    yield* checkSets(sets, source.resource)
    const children = yield* startChildCaches(name, { informer, source }, sets)
    for (const { informer, subscription, ownerOf } of children) {
      const addHandler: Role["addHandler"] = (controller, entry) => addOwnedHandler(controller, entry, ownerOf)
      roles.push({ option: "children", entry: { ...entryOf(informer), subscription }, addHandler })
    }
    const references = yield* startReferenceCaches(name, { informer, source }, reads)
    for (const cache of references) {
      const { informer, subscription } = cache
      const addHandler: Role["addHandler"] = (controller, entry) => addReferenceHandler(controller, entry, cache)
      roles.push({ option: "reads", entry: { ...entryOf(informer), subscription }, addHandler })
    }

    const postponements = new Postponements()
    const handling: Handling = { name, client, writer, primary: source, children, references, postponements }
    const lifecycle = new Lifecycle<A, unknown>(yield* handlersOf(options, handling), settings, client, source, writer)
    const filtered = entryOf(informer, { filter: filter && ((change) => filter(change) || lifecycle.mustSee(change)) })
    roles.unshift({
      option: "for",
      entry: { ...filtered, subscription },
      addHandler: (controller, entry) =>
        addPrimaryHandler(controller, entry, (key, object) => lifecycle.departures.add(key, object)),
    })
    return { informer, source, handling, lifecycle, roles }
  })

/** Has every informer and trigger fill the queue for as long as the scope lasts, and waits until they have synced. */
export const startSources = <A extends KubeObject>(
  options: AnyOptions<A>,
  starting: Starting,
): Effect.Effect<Started<A>, unknown, unknown> =>
  Effect.gen(function* () {
    const { client, dispatcher, writer, journal, sources, reader, checkpointer, isPass } = starting
    const { roles, ...acquired } = yield* acquireInformers(options, starting)
    const { source, lifecycle } = acquired
    const sourceOf = ({ entry }: Role): Source => entry.subscription.source
    sources.push(...roles.map(sourceOf))
    const named: Roles = roles.map(({ option, entry }) => [option, { ...entry, via: option }])
    if (checkpointer || isPass) yield* refuseWrapped(named)
    const sight = { sources, references: acquired.handling.references }
    // A pass without a checkpoint reconciles every object, and needs no watch to find a change.
    if (checkpointer || !isPass) journal.inspect = (key, write, stored) => unseenWrite(sight, key, write, stored)

    const enqueue = (key: string, priority: number, causes: Wakes): void => dispatcher.add(key, priority, causes)
    const besidePrimary = roles.filter(({ option }) => option !== "for" && option !== "watches").map(sourceOf)
    const heldKeys = new HeldKeys(source, besidePrimary, sources, enqueue)
    yield* heldKeys.listen

    const runFork = Runtime.runFork(yield* Effect.runtime<never>())
    const controller: ControllerHandle = {
      primary: source,
      writer,
      reader,
      isPass,
      isDeleted: (key, uid) => lifecycle.departures.isDeleted(key, uid),
      enqueue,
      admits: (key) => dispatcher.gate?.admits(key) ?? true,
      journal,
      warn: (message, cause) => runFork(Effect.logWarning(message, cause)),
      fail: (cause) => dispatcher.fail(cause),
    }
    for (const source of sources) yield* failWith(source, dispatcher)
    for (const trigger of options.triggers ?? []) yield* startTrigger(controller, trigger)
    // What a pass has left goes first in the next, and in a controller that keeps running, live changes do.
    const duePriority = isPass ? HIGHEST_PRIORITY : LOW_PRIORITY
    const resumptions = checkpointer ? yield* checkpointer.resume(named, client, lifecycle.departures, duePriority) : []
    const registrations = yield* Effect.forEach(roles, ({ option, entry, addHandler }, at) =>
      addHandler(controller, { ...entry, via: option, resumption: resumptions[at] }),
    )

    // Mappers finish the initial lists first, or each key would run once for its own and again for theirs.
    const mapped = registrations.map(({ drained }) => drained)
    yield* Effect.all([...roles.map(({ entry }) => entry.informer.synced), Effect.yieldNow(), ...mapped])
    if (acquired.handling.children.length > 0 && source.cluster?.isSameServer(clusterOf(client.connection)) === false) {
      const detail = "their owners are on another server than the Client's, whose garbage collector would delete them"
      return yield* new InvalidInput({ field: "children", detail })
    }
    return { ...acquired, heldKeys, registrations }
  })
