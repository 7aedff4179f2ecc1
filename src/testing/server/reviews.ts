// The server is a synchronous function, and a hook is not. So a call is rehearsed: a rehearsal stops at the first hook
// that has not answered yet, or else just before the write. Once every hook has answered, the call runs for real.
import { at, type JsonRecord, sameJson, stringAt } from "../../internal/json.js"
import type { AdmissionHook, Operation } from "../../webhook/hook.js"
import type { Registration } from "../../webhook/registration.js"
import type { Served } from "./catalog.js"
import { convert } from "./conversion.js"
import { withDefaults } from "./defaults.js"
import { type Document, listOf, selects, toDocument } from "./document.js"
import { jsonPatch } from "./patches.js"
import { Refusal } from "./refusals.js"
import type { Storage } from "./storage.js"

/** An admission hook, as the server knows it. */
export interface Registered extends Pick<AdmissionHook, "type" | "resource"> {
  readonly registration: Registration
}

/** What a hook is asked about. A create has no old object, and a delete no new one. */
export interface Subject {
  readonly operation: Operation
  readonly object: Document | undefined
  readonly oldObject: Document | undefined
}

/** A hook's `response`, with its patch parsed, or why there is none. */
export type Outcome = JsonRecord | string

/** The review that a rehearsal has stopped at. */
export interface Pending<H> {
  readonly hook: H
  readonly subject: Subject
  readonly settle: (outcome: Outcome) => void
}

const refusalOf = (name: string, status: unknown): Refusal =>
  new Refusal(
    Number(at(status, "code")),
    `admission webhook ${JSON.stringify(name)} denied the request: ${stringAt(status, "message")}`,
    {
      causes: at(status, "details")
        ? listOf(at(status, "details", "causes")).map((cause) => ({
            reason: stringAt(cause, "reason") ?? "",
            message: stringAt(cause, "message") ?? "",
            field: stringAt(cause, "field") ?? "",
          }))
        : undefined,
    },
  )

/** What the hooks of one resource say of one call. */
export class Reviews<H extends Registered = Registered> {
  /** Those of the latest run. */
  warnings: Array<string> = []
  private rehearsing = false
  private pending: Pending<H> | undefined
  private readonly outcomes = new Map<string, Outcome>()
  private readonly made = new Map<string, string>()

  constructor(
    private readonly storage: Storage,
    private readonly hooks: ReadonlyArray<H>,
  ) {}

  /** Runs the call without letting it write, and gives the review that it needs next. */
  rehearse(call: () => unknown): Pending<H> | undefined {
    this.pending = undefined
    this.rehearsing = true
    call()
    this.rehearsing = false
    this.warnings = []
    return this.pending
  }

  /** Gives the same name or uid in every run. */
  once(what: string, make: () => string): string {
    const value = this.made.get(what) ?? make()
    this.made.set(what, value)
    return value
  }

  /** Gives the object as the mutating hooks leave it. */
  mutate(served: Served, subject: Subject): Document | undefined {
    let { object } = subject
    const visit = (hook: H, round: number): void => {
      const patch = this.ask(hook, round, served, { ...subject, object })?.patch
      if (patch === undefined || object === undefined) return
      const patched = toDocument(jsonPatch(convert(served.converters, object, hook.resource.apiVersion), patch))
      object = withDefaults(served, convert(served.converters, patched, served.apiVersion))
    }
    const left = new Map<H, unknown>()
    for (const hook of this.hooks.filter(({ type }) => type === "mutating")) {
      visit(hook, 1)
      if (hook.registration.reinvocationPolicy === "IfNeeded") left.set(hook, object)
    }
    for (const [hook, asLeft] of left) if (!sameJson(asLeft, object)) visit(hook, 2)
    return object
  }

  /** The last step before a write. */
  validate(served: Served, subjects: ReadonlyArray<Subject>): void {
    for (const subject of subjects) {
      for (const hook of this.hooks) if (hook.type === "validating") this.ask(hook, 1, served, subject)
    }
    if (this.rehearsing) throw new Refusal(500, "the rehearsal is over")
  }

  private applies({ registration }: H, served: Served, { operation, object, oldObject }: Subject): boolean {
    const { rules, objectSelector = {}, namespaceSelector = {} } = registration
    if (!rules?.[0]?.operations?.includes(operation)) return false
    if (![object, oldObject].some((it) => it && selects(objectSelector, it.metadata.labels))) return false
    const { namespace, labels } = (object ?? oldObject)?.metadata ?? {}
    if (namespace === undefined) return served.name !== "namespaces" || selects(namespaceSelector, labels)
    const own = this.storage.get("namespaces", namespace)?.object.metadata.labels
    return selects(namespaceSelector, own ?? { "kubernetes.io/metadata.name": namespace })
  }

  /** Gives the response of a hook that allows the call. */
  private ask(hook: H, round: number, served: Served, subject: Subject): JsonRecord | undefined {
    if (!this.applies(hook, served, subject)) return undefined
    const { name, failurePolicy } = hook.registration
    // If the stored object changes meanwhile, the hooks are asked again.
    const key = JSON.stringify([hook.type, name, round, subject.oldObject?.metadata.resourceVersion])
    const outcome = this.outcomes.get(key)
    if (outcome === undefined) {
      const [object, oldObject] = [subject.object, subject.oldObject].map(
        (it) => it && convert(served.converters, it, hook.resource.apiVersion),
      )
      const settle = (given: Outcome): void => void this.outcomes.set(key, given)
      this.pending = { hook, subject: { ...subject, object, oldObject }, settle }
      throw new Refusal(504, "the object kept changing while the admission hooks ran")
    }
    if (typeof outcome === "string") {
      if (failurePolicy === "Ignore") return undefined
      throw new Refusal(500, `failed calling webhook ${JSON.stringify(name)}: ${outcome}`)
    }
    this.warnings.push(...listOf(outcome.warnings).map(String))
    if (outcome.allowed !== true) throw refusalOf(name, outcome.status)
    return outcome
  }
}
