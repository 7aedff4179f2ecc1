import * as Data from "effect/Data"
import type { Unstructured } from "../../model/discovery.js"
import type { KubeObject, Live } from "../../model/object.js"
import type { NotServed } from "../Crd.js"
import type { ResolveError } from "../objectKinds.js"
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

const report = (
  verb: string,
  failures: ReadonlyArray<Failure>,
  past: string,
  done: ReadonlyArray<KubeObject>,
): string =>
  [
    `Cannot ${verb} ${failures.length} of ${failures.length + done.length} objects:`,
    ...listed(failures, ({ object, error }) => `${label(object)}: ${error.message}`).map((line) => `  ${line}`),
    `${past}: ${listed(done, label).join(", ") || "nothing"}`,
  ].join("\n")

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
    return report("apply", this.failures, "Applied", this.applied)
  }
}

interface DeleteOutcome {
  readonly failures: ReadonlyArray<Failure>
  /** The kinds and names of the others. */
  readonly deleted: ReadonlyArray<Manifest>
}

/** Some objects could not be deleted. All the others were. Logging it shows names, and no object's content. */
export class DeleteFailed extends Data.TaggedError("DeleteFailed")<DeleteOutcome> {
  constructor(outcome: DeleteOutcome) {
    super(outcome)
    hide(this, "failures", "deleted")
  }

  override get message(): string {
    return report("delete", this.failures, "Deleted", this.deleted)
  }
}
