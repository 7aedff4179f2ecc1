import * as Cause from "effect/Cause"
import { contentOf, describeThrownOn } from "./guardedCodec.js"

/** How a user's callback has failed on these objects, fit for a log: on Secrets, it repeats none of their values. */
export const withoutSecretValues = <E>(
  resourceName: string,
  objects: ReadonlyArray<unknown>,
  cause: Cause.Cause<E>,
): Cause.Cause<E> =>
  resourceName === "secrets"
    ? Cause.die(new Error(describeThrownOn(Cause.squash(cause), objects.map(contentOf))))
    : cause
