import * as Effect from "effect/Effect"
import { at, stringAt } from "../../internal/json.js"
import type { UserInfo } from "../../kinds/types/AuthenticationV1.js"
import { InvalidInput } from "../../model/KubeError.js"
import { isObject, type KubeObject } from "../../model/object.js"
import type { AdmissionHook, Operation } from "../../webhook/hook.js"
import { checkHooks } from "../../webhook/registration.js"
import { type Document, listOf, toDocument, withMetadata } from "../server/document.js"
import { jsonPatch } from "../server/patches.js"
import { ask } from "./ask.js"

/** The request to review. Objects are JSON, and may leave out `apiVersion`, `kind` and the namespace. */
export interface ReviewOptions<A extends KubeObject> {
  /** The object as it would be stored. Leave it out for a delete. */
  readonly object?: A | undefined
  /** The stored object. Leave it out for a create. */
  readonly oldObject?: (KubeObject & Readonly<Record<string, unknown>>) | A | undefined
  /** Defaults to the user `test`. */
  readonly user?: UserInfo | undefined
  readonly dryRun?: boolean | undefined
}

/** What a hook has said of a request. */
export interface Verdict<A> {
  readonly allowed: boolean
  /** Present if the request is denied. `code` is 422 if some `fields` are named, and otherwise 403. */
  readonly denial?: { readonly code: number; readonly message: string; readonly fields: ReadonlyArray<string> }
  readonly warnings: ReadonlyArray<string>
  /** A mutating hook's JSON Patch. */
  readonly patch: ReadonlyArray<unknown>
  /** The object with that patch applied. Absent for a delete. */
  readonly object: A | undefined
}

export const review = <A extends KubeObject, R>(
  hook: AdmissionHook<R>,
  { user = { username: "test" }, dryRun = false, ...given }: ReviewOptions<A>,
): Effect.Effect<Verdict<A>, unknown, R> =>
  Effect.gen(function* () {
    yield* checkHooks([hook])
    const { apiVersion, kind, namespaced } = hook.resource
    const complete = (json: KubeObject | undefined): Document | undefined => {
      const document = json && toDocument({ apiVersion, kind, ...json })
      return document && namespaced && !document.metadata.namespace
        ? withMetadata(document, { namespace: "default" })
        : document
    }
    const [object, oldObject] = [complete(given.object), complete(given.oldObject)]
    if (!object && !oldObject) return yield* new InvalidInput({ field: "object", detail: "give it, oldObject or both" })
    const operation: Operation = object ? (oldObject ? "UPDATE" : "CREATE") : "DELETE"
    const response = yield* ask(hook, { uid: "test", operation, object, oldObject, userInfo: user, dryRun })
    const { allowed, status } = response
    const patch = listOf(response.patch)
    const patched = object && jsonPatch(object, patch)
    const fields = listOf(at(status, "details", "causes")).flatMap((cause) => stringAt(cause, "field") ?? [])
    const denial = { code: Number(at(status, "code")), message: stringAt(status, "message") ?? "", fields }
    return {
      allowed: allowed === true,
      ...(allowed !== true && { denial }),
      warnings: listOf(response.warnings).map(String),
      patch,
      object: isObject<A>(patched) ? patched : undefined,
    }
  })
