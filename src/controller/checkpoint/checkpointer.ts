import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import * as Fiber from "effect/Fiber"
import * as FiberRef from "effect/FiberRef"
import * as Option from "effect/Option"
import type * as Scope from "effect/Scope"
import { clusterOf } from "../../client/cluster.js"
import type { ClientService } from "../../client/service.js"
import { addScopedListener } from "../../informer/listener.js"
import { firstToEnd } from "../../internal/race.js"
import { currentForcedStop, runShutdownStep } from "../../internal/stopping.js"
import { uuid } from "../../internal/uuid.js"
import { InvalidInput } from "../../model/KubeError.js"
import type { Dispatcher } from "../dispatcher.js"
import type { SubscribedEntry } from "../eventHandlers.js"
import { because } from "../explain/wake.js"
import { currentMakeGate } from "../gate.js"
import { LOW_PRIORITY } from "../queue.js"
import { capture, type Synced } from "./capture.js"
import { identityOf, viewOf } from "./compare.js"
import { encode } from "./format.js"
import { describeCause, isUnusable, load, STORE_TIMEOUT, type Unusable, verify } from "./load.js"
import type { Answers } from "./mappings.js"
import { Mark } from "./mark.js"
import type { Checkpoint } from "./options.js"
import { type Resuming, SourceResumption } from "./resume.js"
import type { Identity, State } from "./state.js"
import { type Location, write } from "./storage.js"

const SAVE_PERIOD = 10_000
const INCOMPLETE: Unusable = { reason: "may be older than the last reconcile, as after a crash", expected: true }

/** A controller's informers, with the name of the option that each came from. */
export type Roles = ReadonlyArray<readonly [role: string, subscribed: SubscribedEntry]>

/** Loads one controller's checkpoint as it starts, and saves it while it runs. */
export class Checkpointer {
  readonly #name: string
  readonly #revision: string
  readonly #location: Location
  readonly #dispatcher: Dispatcher
  readonly #mark: Mark
  /** No handler has started since the loaded checkpoint was taken, so it accounts for all that handlers have seen. */
  #isComplete = false
  #wasUnreadable = false
  #loaded: State | Unusable = { reason: "is missing", expected: true }
  #identity: Identity | undefined
  #resumptions: ReadonlyArray<SourceResumption> = []
  /** Open while the stored checkpoint is out of date. */
  readonly #changed = Effect.unsafeMakeLatch()
  #isChanged = false
  /** Opens once a cache changes or a key is triggered, which a process that overlaps this one may not learn of. */
  readonly #diverged = Effect.unsafeMakeLatch()
  #hasDiverged = false
  /** The last save failed, and that has been logged. */
  #failing = false
  /** What the mappers said at the last save, and whether some of that was from the save before. */
  #answers: Answers | undefined
  #hasReused = false

  constructor(name: string, id: string, { store, key, revision, maxValueBytes }: Checkpoint, dispatcher: Dispatcher) {
    this.#name = name
    this.#revision = revision
    this.#location = { store, key: key ?? `effect-kube.checkpoint.${name}`, maxValueBytes }
    this.#dispatcher = dispatcher
    this.#mark = new Mark(this.#location, id)
    // Every start has the keys of the initial lists and of resyncs, which come at a low priority.
    dispatcher.onAdd = (priority) => priority > LOW_PRIORITY && this.#onDiverged()
  }

  /** The store has failed, and so cannot be relied on to take what one pass leaves to the next. */
  get isUnreliable(): boolean {
    return this.#wasUnreadable || this.#mark.hasFailed
  }

  /** Reads the store. Do it before the informers list, so that they are not behind what another process has just saved. */
  load(): Effect.Effect<void> {
    return Effect.gen(this, function* () {
      const loaded = yield* load(this.#location)
      this.#loaded = loaded
      this.#wasUnreadable = isUnusable(loaded) && !loaded.expected
      this.#isComplete = yield* this.#mark.isStill(isUnusable(loaded) ? null : loaded.mark)
    })
  }

  /** Lets passes that have the same caches trust each other's checkpoints. Call it before the first handler. */
  joinOverlappingPasses({ registrations }: Synced): void {
    const sources = registrations.map(({ source }) => source)
    if (!this.#hasDiverged) this.#mark.join(viewOf(this.#identity, sources))
  }

  /** Has the store say that the checkpoint is no longer complete. If that fails, the next save tries again. */
  readonly beforeHandler: Effect.Effect<void> = Effect.catchAllCause(
    Effect.suspend(() => this.#mark.beforeHandler()),
    (cause) => this.#onFailure(describeCause(cause)),
  )

  /**
   * Waits for the informers, puts the remembered keys back into the queue, and gives the way to resume each informer.
   * Keys that are due get `duePriority`.
   */
  resume(
    roles: Roles,
    client: ClientService,
    departures: { addUnseen(key: string): void },
    duePriority: number,
  ): Effect.Effect<ReadonlyArray<SourceResumption>, unknown, Scope.Scope> {
    return Effect.gen(this, function* () {
      const dispatcher = this.#dispatcher
      const subscriptions = roles.map(([, { subscription }]) => subscription)
      const sources = subscriptions.map(({ source }) => source)
      for (const [, { informer }] of roles) yield* informer.synced
      const names = roles.map(([role]) => role)
      this.#identity = identityOf(this.#name, this.#revision, sources, names, clusterOf(client.connection))
      const loaded = isUnusable(this.#loaded)
        ? this.#loaded
        : yield* verify(this.#loaded, this.#identity, sources, client)
      this.#loaded = { reason: "has been used", expected: true }
      const distrust = isUnusable(loaded) ? loaded : this.#isComplete ? undefined : INCOMPLETE
      if (distrust !== undefined) {
        const line = `The checkpoint of controller ${this.#name} ${distrust.reason}, so every object is reconciled`
        yield* distrust.expected ? Effect.logInfo(line) : Effect.logWarning(line)
        this.#markChanged()
      }
      const state = isUnusable(loaded) ? undefined : loaded
      const [wall, now] = [yield* Clock.currentTimeMillis, dispatcher.now()]
      // If this clock is behind the one that saved, waits still last no longer than they had left.
      const offset = now - Math.max(wall, state?.takenAt ?? wall)
      for (const { departed, ...queued } of state?.pending ?? []) {
        if (departed) departures.addUnseen(queued.key)
        const due = queued.due + offset
        dispatcher.queue.restore({ ...queued, due }, now, due <= now ? duePriority : 0)
      }
      const controller: Resuming = {
        enqueue: (key) => dispatcher.add(key, LOW_PRIORITY, because("checkpoint")),
        enqueueAll: () => {
          const [primary] = sources
          for (const key of [...(primary?.keys() ?? []), ...(primary?.undecodable.keys() ?? [])])
            dispatcher.add(key, LOW_PRIORITY, because("checkpoint"))
        },
        onDeleted: (key) => departures.addUnseen(key),
        onChanged: this.#markChanged,
      }
      if (state !== undefined && !this.#isComplete) controller.enqueueAll()
      // From here on, and not only once the workers run, since changes are no longer compared with the checkpoint.
      for (const source of sources) {
        yield* addScopedListener(source, {
          onChange: this.#onDiverged,
          onUndecodable: this.#onDiverged,
          onSnapshot: (rollback) => rollback && this.#onDiverged(),
        })
      }
      this.#resumptions = subscriptions.map(
        (subscription, index) => new SourceResumption(subscription, controller, index === 0, state?.sources[index]),
      )
      return this.#resumptions
    })
  }

  /** Saves while `workers` runs, at most once a period, and again when it has ended. */
  around<A, E, R>(controller: Synced, workers: Effect.Effect<A, E, R>): Effect.Effect<A, E, R> {
    const { queue, onWait } = this.#dispatcher
    let saved = 0
    const noteQueue = (): void => {
      if (queue.changes !== saved) this.#markChanged()
    }
    onWait.add(noteQueue)
    const save = Effect.suspend(() => {
      noteQueue()
      // An informer that has stopped has let go of the controller's own writes.
      if (!this.#isChanged || controller.registrations.some(({ source }) => source.exit !== undefined))
        return Effect.void
      saved = queue.changes
      return this.#save(controller)
    })
    // A mapper may also read the program's own variables, which nothing tracks. So the last save asks every one afresh.
    const saveLast = Effect.suspend(() => {
      this.#answers = undefined
      if (this.#hasReused) this.#markChanged()
      return save
    })
    const periodically = Effect.forever(this.#changed.whenOpen(Effect.zipRight(Effect.sleep(SAVE_PERIOD), save)))
    // If the store fails here, the next save tries again and says so.
    const leave = this.#diverged.whenOpen(Effect.exit(this.#mark.leave))
    // Two fibers, since on Effect 3.22 a concurrent `Effect.all` that is interrupted as it begins may never end.
    const fork = Effect.forEach([leave, periodically], (task) => Effect.forkDaemon(Effect.interruptible(task)))
    return Effect.uninterruptibleMask((restore) =>
      Effect.flatMap(fork, (savers) =>
        Effect.ensuring(restore(workers), Effect.zipRight(Effect.forEach(savers, Fiber.interrupt), saveLast)),
      ),
    )
  }

  readonly #markChanged = (): void => {
    this.#isChanged = true
    this.#changed.unsafeOpen()
  }

  readonly #onDiverged = (): void => {
    this.#hasDiverged = true
    this.#mark.onDiverged()
    this.#diverged.unsafeOpen()
    this.#markChanged()
  }

  /** A stop waits for a save that is under way, unless the controller has lost its right to run. */
  #save(controller: Synced): Effect.Effect<void> {
    const store = Effect.gen(this, function* () {
      const identity = this.#identity
      if (identity === undefined) return
      // An own write counts before its event has come.
      const { registrations, writer } = controller
      if (registrations.some(({ source }) => writer.ledgerOf(source).overlay.size > 0)) this.#mark.onDiverged()
      const mark = yield* this.#mark.beforeSave()
      const resyncs = this.#resumptions.map(({ nextResync }) => nextResync)
      const takenAt = yield* Clock.currentTimeMillis
      const offset = takenAt - this.#dispatcher.now()
      const { sources, pending, answers, hasReused } = yield* capture(controller, this.#answers)
      this.#answers = answers
      this.#hasReused = hasReused
      const text = encode({
        identity,
        takenAt: Math.round(takenAt),
        mark,
        sources: sources.map((source, index) => ({ ...source, nextResync: resyncs[index] })),
        pending: pending.map((key) => ({ ...key, due: Math.round(key.due + offset) })),
      })
      yield* write(this.#location, text)
    })
    return Effect.flatMap(FiberRef.get(currentForcedStop), (forcedStop) => {
      this.#isChanged = false
      this.#changed.unsafeClose()
      return Effect.matchCauseEffect(runShutdownStep(firstToEnd(forcedStop, store), STORE_TIMEOUT), {
        onFailure: (cause) => this.#onFailure(describeCause(cause)),
        onSuccess: (done) => {
          if (Option.isNone(done)) return this.#onFailure("the store did not answer in time")
          this.#failing = false
          return Effect.void
        },
      })
    }).pipe(Effect.uninterruptible)
  }

  #onFailure(why: string): Effect.Effect<void> {
    const line = `The checkpoint of controller ${this.#name} could not be saved, so the next start repeats some work: ${why}`
    const repeated = this.#failing
    this.#failing = true
    this.#markChanged()
    return repeated ? Effect.logDebug(line) : Effect.logWarning(line)
  }
}

/** Checks the `checkpoint` option, and reads the store. */
export const openCheckpoint = (
  name: string,
  option: Effect.Effect<Checkpoint, unknown, unknown> | undefined,
  dispatcher: Dispatcher,
): Effect.Effect<Checkpointer | undefined, unknown, unknown> =>
  Effect.gen(function* () {
    if (option === undefined) return undefined
    const refuse = (detail: string): InvalidInput => new InvalidInput({ field: "checkpoint", detail })
    if ((yield* FiberRef.get(currentMakeGate)) !== undefined) {
      return yield* refuse(
        "it cannot be used under Sharding.run, where a replica sees every change and reconciles only those of its shards",
      )
    }
    const checkpoint = Effect.isEffect(option) ? yield* option : undefined
    if (checkpoint?._tag !== "Checkpoint") return yield* refuse("expected the result of Controller.checkpoint")
    const checkpointer = new Checkpointer(name, yield* uuid, checkpoint, dispatcher)
    yield* checkpointer.load()
    return checkpointer
  })

/** Both a checkpoint and the end of a pass rest on knowing which changes have yet to reach the queue. */
export const refuseWrapped = (roles: Roles): Effect.Effect<void, InvalidInput> => {
  const [field] = roles.find(([, { subscription }]) => subscription.wrapped !== undefined) ?? []
  const detail =
    "a checkpoint and Controller.once cannot tell which changes are still inside a Stream that wraps the informer's " +
    "subscribe. Use a filter, or wrap WatchStream"
  return field === undefined ? Effect.void : Effect.fail(new InvalidInput({ field, detail }))
}
