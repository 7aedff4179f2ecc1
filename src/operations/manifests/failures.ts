import * as Data from "effect/Data"
import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import type { Unstructured } from "../../model/discovery.js"
import type { KubeObject, Live } from "../../model/object.js"
import type { NotServed } from "../crd/Crd.js"
import type { ResolveError } from "../discovery/objectKinds.js"
import type { Manifest } from "./manifest.js"

/** One object that could not be applied or deleted. */
export interface Failure {
  /** As it was given. */
  readonly object: KubeObject
  readonly error: ResolveError | NotServed
}

const MAX_LISTED = 20

const label = ({ kind, metadata }: KubeObject): string =>
  `${kind || "(no kind)"} ${metadata?.namespace ? `${metadata.namespace}/` : ""}${metadata?.name || "(no name)"}`

const listed = <A>(items: ReadonlyArray<A>, describe: (item: A) => string): Array<string> => [
  ...items.slice(0, MAX_LISTED).map(describe),
  ...(items.length > MAX_LISTED ? [`and ${items.length - MAX_LISTED} more`] : []),
]

type Verb = "apply" | "delete"

const outcome = (verb: Verb, failures: ReadonlyArray<Failure>, done: ReadonlyArray<KubeObject>): string =>
  [
    ...listed(failures, ({ object, error }) => `${label(object)}: ${error.message}`).map((line) => `  ${line}`),
    `${verb === "apply" ? "Applied" : "Deleted"}: ${listed(done, label).join(", ") || "nothing"}`,
  ].join("\n")

const report = (verb: Verb, failures: ReadonlyArray<Failure>, done: ReadonlyArray<KubeObject>): string =>
  `Cannot ${verb} ${failures.length} of ${failures.length + done.length} objects:\n${outcome(verb, failures, done)}`

/** Tries each object in turn, adding results to `done`. An interruption has no error to say how far it came, so it logs that. */
export const attemptEach = <A extends KubeObject, R>(
  verb: Verb,
  objects: ReadonlyArray<KubeObject>,
  done: Array<A>,
  attempt: (object: KubeObject) => Effect.Effect<A, Failure["error"], R>,
): Effect.Effect<Array<Failure>, never, R> =>
  Effect.gen(function* () {
    const failures: Array<Failure> = []
    for (const [index, object] of objects.entries()) {
      const result = yield* Effect.onInterrupt(Effect.either(attempt(object)), () =>
        Effect.logWarning(
          `Interrupted while trying to ${verb} ${label(object)}, object ${index + 1} of ${objects.length}.\n${outcome(verb, failures, done)}`,
        ),
      )
      if (Either.isRight(result)) done.push(result.right)
      else failures.push({ object, error: result.left })
    }
    return failures
  })

/** The objects may be Secrets, so they are kept from whatever logs an error's fields. */
const hide = (error: object, ...fields: ReadonlyArray<string>): void => {
  for (const field of fields) Object.defineProperty(error, field, { enumerable: false })
  Object.defineProperty(error, "toJSON", { value: () => ({ ...error, message: Reflect.get(error, "message") }) })
}

interface ApplyOutcome {
  readonly failures: ReadonlyArray<Failure>
  /** The others, as the server returned them. */
  readonly applied: ReadonlyArray<Live<Unstructured>>
}

/** Some objects could not be applied. All the others were, and stay. Logging it shows names, and no object's content. */
export class ApplyFailed extends Data.TaggedError("ApplyFailed")<ApplyOutcome> {
  constructor(outcome: ApplyOutcome) {
    super(outcome)
    hide(this, "failures", "applied")
  }

  override get message(): string {
    return report("apply", this.failures, this.applied)
  }
}

interface DeleteOutcome {
  readonly failures: ReadonlyArray<Failure>
  /** The kinds, names and uids of the others. */
  readonly deleted: ReadonlyArray<Manifest>
}

/** Some objects could not be deleted. All the others were. Logging it shows names, and no object's content. */
export class DeleteFailed extends Data.TaggedError("DeleteFailed")<DeleteOutcome> {
  constructor(outcome: DeleteOutcome) {
    super(outcome)
    hide(this, "failures", "deleted")
  }

  override get message(): string {
    return report("delete", this.failures, this.deleted)
  }
}
