import * as Data from "effect/Data"
import * as Effect from "effect/Effect"
import { stringAt } from "../../internal/json.js"

/** There is no configuration, or it cannot be used. It never quotes a credential. */
export class KubeconfigError extends Data.TaggedError("KubeconfigError")<{
  /** The file at fault, if it is one file. */
  readonly file?: string | undefined
  /** Such as `users["admin"].client-key`. */
  readonly field?: string | undefined
  readonly detail: string
}> {
  override get message(): string {
    return `Cannot use ${this.file ?? "the kubeconfig"}: ${this.field ? `${this.field}: ` : ""}${this.detail}`
  }
}

/** Where a value was written. */
export interface Place {
  readonly file?: string | undefined
  readonly field?: string | undefined
}

export const errorAt = ({ file, field }: Place, detail: string): KubeconfigError =>
  new KubeconfigError({ file, field, detail })

/** Such as `ENOENT`, for a failure whose own words may quote a credential. */
export const codeOf = (thrown: unknown): string =>
  thrown instanceof Error && thrown.name === "NotCapable"
    ? "Deno was not given the permission"
    : (stringAt(thrown, "code") ?? "no reason given")

/** Whether a would-be path is YAML, JSON, PEM, a JWT or base64: content in the wrong place, which must not be echoed. */
export const isContent = (path: string): boolean =>
  /\n|\{\s*"|LS0tLS1|YXBpVmVyc2lvb|eyJ[\w-]{17,}\.eyJ|[^/\\:;]{128}/.test(path)

/** The readers in this folder are plain functions that throw a `KubeconfigError`. Anything else is a defect. */
export const reading = <A>(read: () => A): Effect.Effect<A, KubeconfigError> =>
  Effect.suspend(() => {
    try {
      return Effect.succeed(read())
    } catch (thrown) {
      return thrown instanceof KubeconfigError ? Effect.fail(thrown) : Effect.die(thrown)
    }
  })
