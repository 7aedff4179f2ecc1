import * as Effect from "effect/Effect"
import * as Fiber from "effect/Fiber"
import * as Runtime from "effect/Runtime"
import type { CacheRead, ReadLog } from "../../informer/reader.js"
import { within } from "../../internal/race.js"
import type { Live } from "../../model/object.js"
import type { SourceStatus } from "../../model/source.js"
import type { HandlerRegistration, MapperCall } from "../eventHandlers.js"
import type { OwnWriter } from "../own/writer.js"

/** How long mappers get in all. An object that has not been mapped by then is taken to concern every key. */
const MAPPING_TIMEOUT = 5000

/** What one state of an object maps to. `keys` stays `undefined` until its mapper has answered. */
export interface Mapped {
  keys: ReadonlyArray<string> | undefined
}

/** A mapper's answer, which holds for as long as its reads of informers give the same objects. */
interface Answer {
  readonly keys: ReadonlyArray<string>
  readonly reads: ReadonlyArray<CacheRead>
}

/** The answers that one save leaves to the next, by the state of the object that was mapped. */
export type Answers = ReadonlyMap<HandlerRegistration, ReadonlyMap<Live, Answer>>

/** Starts a mapper in a fiber of its own, and runs it at once until it ends or waits. */
type Fork = (mapper: Effect.Effect<Mapped["keys"]>) => Fiber.RuntimeFiber<Mapped["keys"]>

const areIdentical = (some: ReadonlyArray<unknown>, others: ReadonlyArray<unknown>): boolean =>
  some.length === others.length && some.every((one, index) => one === others[index])

/** Collects the calls of mappers during a synchronous step, and makes them afterwards. It skips those whose earlier answer holds. */
export class Mappings {
  readonly answers = new Map<HandlerRegistration, Map<Live, Answer>>()
  /** Whether any earlier answer took the place of a call. */
  hasReused = false
  readonly #earlier: Answers | undefined
  readonly #calls: Array<(fork: Fork) => Effect.Effect<void>> = []
  /** The latest of each read. Answers share it, so a `list` that every call makes is kept and repeated once. */
  readonly #reads = new Map<SourceStatus, Map<string, CacheRead>>()
  readonly #holds = new Map<CacheRead, boolean>()

  constructor(earlier?: Answers) {
    this.#earlier = earlier
  }

  /** The result is filled in now, or by `run`. */
  of(registration: HandlerRegistration, object: Live): Mapped {
    const earlier = this.#earlier?.get(registration)?.get(object)
    if (earlier?.reads.every((read) => this.#stillHolds(read))) {
      this.hasReused = true
      this.#keep(registration, object, earlier)
      return { keys: earlier.keys }
    }
    const keys = registration.keysOf(object)
    if (typeof keys !== "function") return { keys }
    const mapped: Mapped = { keys: undefined }
    this.#calls.push((fork) =>
      Effect.map(this.#call(fork, keys), ({ keys, reads }) => {
        mapped.keys = keys && [...new Set(keys)]
        if (mapped.keys && reads) this.#keep(registration, object, { keys: mapped.keys, reads })
      }),
    )
    return mapped
  }

  run(writer: OwnWriter): Effect.Effect<unknown> {
    if (this.#calls.length === 0) return Effect.void
    const all = Effect.flatMap(Effect.runtime<never>(), (runtime) =>
      Effect.forEach(this.#calls, (call) => call(Runtime.runFork(runtime)), { discard: true }),
    )
    return within(Effect.interruptible(writer.runAs(undefined, all)), MAPPING_TIMEOUT)
  }

  /**
   * Runs one mapper. It gives no `reads` if they do not account for the answer: one of them failed, or the mapper had to
   * wait, as it does for the API server or a database.
   */
  #call(fork: Fork, mapper: MapperCall): Effect.Effect<Mapped & { readonly reads: Answer["reads"] | undefined }> {
    let reads: Set<CacheRead> | undefined = new Set()
    const log: ReadLog = (read) => {
      if (read === "failed") reads = undefined
      else reads?.add(this.#shared(read))
    }
    const start = Effect.sync(() => {
      const fiber = fork(mapper(log))
      if (!fiber.unsafePoll()) reads = undefined
      return fiber
    })
    return Effect.acquireUseRelease(
      start,
      (fiber) => Effect.map(Effect.flatten(Fiber.await(fiber)), (keys) => ({ keys, reads: reads && [...reads] })),
      (fiber) => Fiber.interrupt(fiber),
    )
  }

  #keep(registration: HandlerRegistration, object: Live, answer: Answer): void {
    this.answers.set(registration, (this.answers.get(registration) ?? new Map<Live, Answer>()).set(object, answer))
  }

  #stillHolds(read: CacheRead): boolean {
    const holds = this.#holds.get(read) ?? (read.source.exit === undefined && areIdentical(read.objects, read.repeat()))
    this.#holds.set(read, holds)
    return holds
  }

  #shared(read: CacheRead): CacheRead {
    const reads = this.#reads.get(read.source) ?? new Map<string, CacheRead>()
    const known = reads.get(read.query)
    if (known !== undefined && areIdentical(known.objects, read.objects)) return known
    // The mapper has the same array, and may sort it.
    const copy = { ...read, objects: [...read.objects] }
    this.#reads.set(read.source, reads.set(read.query, copy))
    return copy
  }
}
