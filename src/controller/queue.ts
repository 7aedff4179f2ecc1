import { Bucket } from "../internal/bucket.js"
import { Heap, type Placed } from "../internal/heap.js"
import { because, mergeWakes, NO_WAKES, type Wakes } from "./explain/wake.js"

/** The priority of keys from an initial list or a resync. Others have 0. */
export const LOW_PRIORITY = -100
/** The priority of keys that the last pass has left. */
export const HIGHEST_PRIORITY = Number.MAX_SAFE_INTEGER

const NEVER = Number.POSITIVE_INFINITY

/** All times are milliseconds. */
export interface QueueSettings {
  readonly backoff: { readonly initial: number; readonly max: number }
  readonly debounce: { readonly wait: number; readonly max: number }
}

/** One run of a key. Nobody else gets the key until it is `done`. */
export interface ReconcileRequest {
  readonly key: string
  readonly priority: number
  /** How many runs in a row have failed before this one. */
  readonly failures: number
  /** How long the key was due before it got a worker. */
  readonly waited: number
  /** Why it runs. */
  readonly causes: Wakes
}

/** How a run ended: with nothing more to do, with a failure to retry, or asking to run again after so long. */
export type ReconcileResult = "finished" | "failed" | { readonly after: number }

/** A key that is waiting, running or timed. */
export interface QueuedKey {
  readonly key: string
  readonly due: number
  readonly failures: number
}

/** What the queue holds for a key. Its `due` and `causes` are those of its next run. */
export interface KeyInQueue extends QueuedKey {
  readonly running: boolean
  readonly causes: Wakes
}

interface Item extends Placed {
  readonly key: string
  running: boolean
  failures: number
  /** When its latest token from the shared bucket of retries may be used. */
  token: number
  /** The rest describe the next run. */
  priority: number
  due: number
  arrival: number
  /** When the last run asked for the next. */
  timer: number
  /** The cause that the timer adds, if the key has not run before its time. */
  timerCause: Wakes
  causes: Wakes
  /** When the first add since the last run began came. */
  firstAdded: number
}

/**
 * Says which key is due. It holds each key at most once, never gives one to two workers, and keeps nothing about an
 * idle key. The caller brings the time.
 */
export class WorkQueue {
  readonly #items = new Map<string, Item>()
  readonly #waiting = new Heap<Item>((a, b) => (a.due === b.due ? a.arrival < b.arrival : a.due < b.due))
  readonly #ready = new Heap<Item>((a, b) =>
    a.priority === b.priority ? a.arrival < b.arrival : a.priority > b.priority,
  )
  readonly #retries = new Bucket(10, 100)
  readonly #settings: QueueSettings
  #arrivals = 0
  #running = 0
  #failing = 0
  #closed = false
  #defersTimers = false
  /** The keys whose adds were refused after `close`, which a checkpoint must not forget. */
  readonly #refused = new Set<string>()
  /** Rises with every add and with the end of every run. */
  changes = 0
  /** Says whether another key may start. A single pass puts its budget here. */
  mayTake: () => boolean = () => true

  constructor(settings: QueueSettings) {
    this.#settings = settings
  }

  /** How many keys are due and have no worker. */
  get depth(): number {
    return this.#ready.size
  }

  /** How many keys it knows of at all. */
  get size(): number {
    return this.#items.size
  }

  /** How many keys wait for a retry, a requeue or a debounce. */
  get delayed(): number {
    return this.#items.size - this.#ready.size - this.#running
  }

  /** How many keys have failed in their last run, and are to be retried. */
  get failing(): number {
    return this.#failing
  }

  get(key: string): KeyInQueue | undefined {
    return this.#items.get(key)
  }

  all(): Iterable<KeyInQueue> {
    return this.#items.values()
  }

  /** When the first key that is not due yet will be. */
  get nextDue(): number {
    return this.#waiting.first?.due ?? NEVER
  }

  /** Asks for a run, and says whether that is news. Any number of adds during a run cause exactly one more. */
  add(key: string, now: number, priority = 0, causes = NO_WAKES): boolean {
    this.changes++
    if (this.#closed) {
      this.#refused.add(key)
      return false
    }
    this.advance(now)
    const item = this.#items.get(key) ?? this.#create(key)
    item.causes = mergeWakes(item.causes, causes)
    if (this.#ready.has(item)) {
      if (priority <= item.priority) return false
      this.#ready.remove(item)
      item.priority = priority
      this.#ready.add(item)
      return false
    }
    const news = item.firstAdded === NEVER
    const { wait, max } = this.#settings.debounce
    this.#waiting.remove(item)
    item.priority = Math.max(item.priority, priority)
    item.firstAdded = Math.min(item.firstAdded, now)
    item.due = Math.min(item.timer, now + wait, item.firstAdded + max)
    if (!item.running) this.#place(item, now)
    return news
  }

  /** Moves the keys whose time has come into line. */
  advance(now: number): void {
    for (let item = this.#waiting.first; item !== undefined && item.due <= now; item = this.#waiting.first) {
      this.#waiting.remove(item)
      this.#place(item, now)
    }
  }

  /** The next key to run: by priority, then by when it became due. */
  take(now: number): ReconcileRequest | undefined {
    this.advance(now)
    const item = this.#ready.first
    if (item === undefined || this.#closed || !this.mayTake()) return undefined
    this.#ready.remove(item)
    const causes = item.timer <= now ? mergeWakes(item.causes, item.timerCause) : item.causes
    const request = { key: item.key, priority: item.priority, failures: item.failures, waited: now - item.due, causes }
    item.running = true
    this.#running++
    item.causes = item.timerCause = NO_WAKES
    item.priority = Number.NEGATIVE_INFINITY
    item.due = item.timer = item.firstAdded = NEVER
    return request
  }

  /** Ends a run, and gives the time until the key's next, which is infinite if it has none. */
  done(request: ReconcileRequest, now: number, result: ReconcileResult): number {
    const item = this.#items.get(request.key)
    if (item === undefined) return NEVER
    this.advance(now)
    this.changes++
    item.running = false
    this.#running--
    this.#setFailures(item, result === "failed" ? item.failures + 1 : 0)
    if (result !== "finished") {
      item.timerCause = because(result === "failed" ? "retry" : "requeue")
      item.timer = now + (result === "failed" ? this.#retryDelay(item, now) : result.after)
      item.priority = Math.max(item.priority, request.priority)
    }
    item.due = Math.max(now, Math.min(item.due, item.timer))
    if (item.due === NEVER) this.#items.delete(item.key)
    else this.#place(item, now)
    return item.due - now
  }

  /** Every key that has a run ahead of it or under way, the longest due first. One that is running is due now. */
  snapshot(now: number): Array<QueuedKey> {
    const items = [...this.#items.values()].sort((a, b) => a.arrival - b.arrival)
    const keys = items.map(({ key, due, failures, running }) => ({
      key,
      due: running || this.#refused.has(key) ? Math.min(due, now) : due,
      failures,
    }))
    for (const key of this.#refused) if (!this.#items.has(key)) keys.push({ key, due: now, failures: 0 })
    return keys.sort((a, b) => a.due - b.due)
  }

  /** Puts back a key of a `snapshot`, before any has been taken. */
  restore({ key, due, failures }: QueuedKey, now: number, priority: number, cause = because("checkpoint")): void {
    const item = this.#items.get(key) ?? this.#create(key)
    this.#ready.remove(item)
    this.#waiting.remove(item)
    this.#setFailures(item, failures)
    item.timerCause = cause
    item.priority = Math.max(item.priority, priority)
    item.timer = due
    item.due = Math.min(item.due, due)
    this.#place(item, now)
  }

  /** From now on only an add makes a key due. A requeue or a retry keeps its time, for a `snapshot`, and does not run. */
  deferTimers(now: number): void {
    this.advance(now)
    this.#defersTimers = true
    for (const item of this.#items.values()) if (item.firstAdded === NEVER) this.#waiting.remove(item)
  }

  /** Whether a key waits only for a timer that has been deferred. */
  isDeferred(key: string): boolean {
    const item = this.#items.get(key)
    if (item === undefined || item.running || this.#refused.has(key)) return false
    return !this.#ready.has(item) && !this.#waiting.has(item)
  }

  /** Puts these keys, if they are due, ahead of all others and in this order. */
  putFirst(keys: ReadonlyArray<string>, now: number): void {
    for (const key of keys) {
      const item = this.#items.get(key)
      if (item === undefined || !this.#ready.has(item)) continue
      this.#ready.remove(item)
      Object.assign(item, { priority: HIGHEST_PRIORITY, due: now, arrival: this.#arrivals++ })
      this.#ready.add(item)
    }
  }

  /** Makes the keys that wait for a debounce or a retry due now. Says whether there were any. */
  skipDelays(now: number): boolean {
    const delayed = [...this.#items.values()].filter(
      (item) => this.#waiting.has(item) && (item.failures > 0 || item.firstAdded !== NEVER),
    )
    for (const item of delayed)
      this.restore({ ...item, due: now }, now, item.priority, item.failures > 0 ? item.timerCause : NO_WAKES)
    return delayed.length > 0
  }

  /** Every key that it knows of. */
  keys(): Array<string> {
    return [...this.#items.keys()]
  }

  /** Forgets a key with its timer and its failures, unless it is running. */
  remove(key: string): void {
    const item = this.#items.get(key)
    if (item === undefined || item.running) return
    this.#ready.remove(item)
    this.#waiting.remove(item)
    this.#setFailures(item, 0)
    this.#items.delete(key)
  }

  /** Refuses adds, and starts nothing new. */
  close(): void {
    this.#closed = true
  }

  #setFailures(item: Item, failures: number): void {
    this.#failing += Math.sign(failures) - Math.sign(item.failures)
    item.failures = failures
  }

  #retryDelay(item: Item, now: number): number {
    const { initial, max } = this.#settings.backoff
    const own = Math.min(max, initial * 2 ** (item.failures - 1))
    // A key holds one token at most, or events that keep cutting its waits short would run up a debt for all.
    if (item.token <= now) item.token = now + this.#retries.reserve(now)
    return Math.max(own, item.token - now)
  }

  #create(key: string): Item {
    const item: Item = {
      key,
      place: -1,
      running: false,
      failures: 0,
      token: Number.NEGATIVE_INFINITY,
      priority: Number.NEGATIVE_INFINITY,
      due: NEVER,
      arrival: 0,
      timer: NEVER,
      timerCause: NO_WAKES,
      causes: NO_WAKES,
      firstAdded: NEVER,
    }
    this.#items.set(key, item)
    return item
  }

  #place(item: Item, now: number): void {
    item.arrival = this.#arrivals++
    if (this.#defersTimers && item.firstAdded === NEVER) return
    if (item.due <= now) this.#ready.add(item)
    else this.#waiting.add(item)
  }
}
