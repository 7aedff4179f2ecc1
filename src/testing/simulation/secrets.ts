import * as Cause from "effect/Cause"
import * as Either from "effect/Either"
import * as Encoding from "effect/Encoding"
import { at, isRecord } from "../../internal/json.js"
import type { Journal } from "./journal.js"
import type { Wire } from "./wire.js"

/** A shorter value, such as `admin` or `password`, turns up in ordinary text. */
const SHORTEST_VALUE = 10
const DEEPEST = 12

const EVENTS = ["events", "events.events.k8s.io"]

/** Every string that a logger or an exporter could print of a value. */
const textsIn = (value: unknown, seen: Set<unknown> = new Set(), depth = 0): Array<string> => {
  if (typeof value === "string") return [value]
  if (typeof value !== "object" || value === null || ArrayBuffer.isView(value)) return []
  if (seen.has(value) || depth > DEEPEST) return []
  seen.add(value)
  return partsOf(value).flatMap((part) => textsIn(part, seen, depth + 1))
}

const partsOf = (value: object): ReadonlyArray<unknown> => {
  if (Cause.isCause(value)) return [...Cause.failures(value), ...Cause.defects(value)]
  if (value instanceof Error) return [value.message, value.cause, ...Object.values(value)]
  if (value instanceof Map || value instanceof Set) return [...value.values()]
  // This is how a `Redacted` hides its value, and how a request shows its body.
  const toJSON: unknown = Reflect.get(value, "toJSON")
  return typeof toJSON === "function"
    ? [Either.getOrUndefined(Either.try(() => toJSON.call(value)))]
    : Object.values(value)
}

/** Knows the values of the run's Secrets, and checks that none is told. */
export class Secrets {
  /** By value, both plain and in base64: where it is from. */
  readonly #origins = new Map<string, string>()
  /** The resources and keys of all objects. A value that is part of one, as a database's name may be, is no secret. */
  readonly #names = new Set<string>()
  readonly #journal: Journal

  constructor(wire: Wire, journal: Journal, further: ReadonlyArray<string>) {
    this.#journal = journal
    further.forEach((value, index) => {
      if (value !== "") this.#origins.set(value, `secrets[${index}] of the scenario`)
    })
    wire.arrivals.push(({ client, resource, name, body }) => {
      if (resource === "secrets") this.#learn(name, body)
      if (EVENTS.includes(resource)) this.check(`${client} sent an Event with`, body)
    })
    wire.listeners.push(({ resource, key, after }) => {
      this.#names.add(`${resource} ${key}`)
      if (resource === "secrets" && after) this.#learn(after.name, after.object)
    })
  }

  /** Looks for the values in something that others get to read. `lead` begins the sentence that reports one. */
  check(lead: string, told: unknown): void {
    if (this.#origins.size === 0) return
    const text = textsIn(told).join("\n")
    for (const [value, origin] of this.#origins) {
      if (!text.includes(value) || [...this.#names].some((name) => name.includes(value))) continue
      this.#journal.violate("no-secret-told", `${lead} ${origin}`)
    }
  }

  #learn(name: string | undefined, secret: unknown): void {
    for (const field of ["data", "stringData"]) {
      const values = at(secret, field)
      for (const [key, given] of Object.entries(isRecord(values) ? values : {})) {
        if (typeof given !== "string") continue
        const plain = field === "data" ? Either.getOrElse(Encoding.decodeBase64String(given), () => given) : given
        if (plain.length < SHORTEST_VALUE) continue
        for (const value of [given, plain, Encoding.encodeBase64(plain)])
          this.#origins.set(value, `the value of ${key} in Secret ${name}`)
      }
    }
  }
}
