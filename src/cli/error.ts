import * as Data from "effect/Data"

/** Something that the command's user can put right. It is printed without a stack. */
export class UsageError extends Data.TaggedError("UsageError")<{ readonly message: string }> {}
