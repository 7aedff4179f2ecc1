// What Effect 4 calls the things that this repository uses from Effect 3. Only what behaves the same belongs here.
// Anything else is a function in a `compat` folder, under its Effect 3 name.

/** Modules that are not at `effect/<name>`, by their name in Effect 4. */
export const MODULES: Readonly<Record<string, string>> = {
  ...Object.fromEntries(
    [
      "Cookies",
      "FetchHttpClient",
      "Headers",
      "HttpBody",
      "HttpClient",
      "HttpClientError",
      "HttpClientRequest",
      "HttpClientResponse",
      "HttpTraceContext",
      "UrlParams",
    ].map((name) => [name, `effect/http/${name}`]),
  ),
  Base64: "effect/encoding/Base64",
  Base64Url: "effect/encoding/Base64Url",
  FastCheck: "fast-check",
  KeyValueStore: "effect/persistence/KeyValueStore",
  TestClock: "effect/testing/TestClock",
  vitest: "@effect/vitest",
}

/** A value with no dot is put in as it is. */
export const EXPORTS: Readonly<Record<string, string>> = {
  "Cause.failureOption": "Cause.findErrorOption",
  "Cause.isDie": "Cause.hasDies",
  "Cause.isInterrupted": "Cause.hasInterrupts",
  "Cause.isTimeoutException": "Cause.isTimeoutError",
  "Cause.sequential": "Cause.combine",
  "Context.GenericTag": "Context.Service",
  "Context.Tag": "Context.Service",
  "Context.TagClass": "Context.ServiceClass",
  "Duration.DurationInput": "Duration.Input",
  "Duration.decode": "Duration.fromInputUnsafe",
  "Effect.Effect.Context": "Effect.Services",
  "Effect.Effect.Error": "Effect.Error",
  "Effect.Effect.Success": "Effect.Success",
  "Effect.Semaphore": "Semaphore.Semaphore",
  "Effect.catchAll": "Effect.catch",
  "Effect.catchAllCause": "Effect.catchCause",
  "Effect.catchAllDefect": "Effect.catchDefect",
  "Effect.either": "Effect.result",
  "Effect.fork": "Effect.forkChild",
  "Effect.makeSemaphore": "Semaphore.make",
  "Effect.mapInputContext": "Effect.updateContext",
  "Effect.runtime": "Effect.context",
  "Effect.supervised": "Effect.withSupervisor",
  "Effect.tapErrorCause": "Effect.tapCause",
  "Effect.unsafeMakeSemaphore": "Semaphore.makeUnsafe",
  "Effect.validateAll": "Effect.validate",
  "Effect.withFiberRuntime": "Effect.withFiber",
  "Effect.zipLeft": "Effect.tap",
  "Effect.zipRight": "Effect.andThen",
  "Either.Either": "Result.Result",
  "Either.filterOrLeft": "Result.filterOrFail",
  "Either.fromNullable": "Result.fromNullishOr",
  "Either.getLeft": "Result.getFailure",
  "Either.getRight": "Result.getSuccess",
  "Either.isEither": "Result.isResult",
  "Either.isLeft": "Result.isFailure",
  "Either.isRight": "Result.isSuccess",
  "Either.left": "Result.fail",
  "Either.mapLeft": "Result.mapError",
  "Either.right": "Result.succeed",
  "Encoding.decodeBase64": "Base64.decode",
  "Encoding.decodeBase64String": "Base64.decodeString",
  "Encoding.decodeBase64UrlString": "Base64Url.decodeString",
  "Encoding.encodeBase64": "Base64.encode",
  "Encoding.encodeBase64Url": "Base64Url.encode",
  "ExecutionStrategy.sequential": '"sequential"',
  "Exit.isInterrupted": "Exit.hasInterrupts",
  "Fiber.RuntimeFiber": "Fiber.Fiber",
  "FiberId.none": "undefined",
  "FiberRef.FiberRef": "Context.Reference",
  "Layer.scoped": "Layer.effect",
  "Layer.scopedContext": "Layer.effectContext",
  "Layer.scopedDiscard": "Layer.effectDiscard",
  "Layer.unwrapEffect": "Layer.unwrap",
  "Layer.unwrapScoped": "Layer.unwrap",
  "LogLevel.All": '"All"',
  "LogLevel.Debug": '"Debug"',
  "LogLevel.Error": '"Error"',
  "LogLevel.None": '"None"',
  "LogLevel.Warning": '"Warn"',
  "Option.fromNullable": "Option.fromNullishOr",
  "Order.number": "Order.Number",
  "Predicate.isRecord": "Predicate.isObject",
  "Random.nextRange": "Random.nextBetween",
  "Runtime.runFork": "Effect.runForkWith",
  "Runtime.runSync": "Effect.runSyncWith",
  "Scope.extend": "Scope.provide",
  "Stream.Stream.Success": "Stream.Success",
  "Stream.catchAll": "Stream.catch",
  "Stream.execute": "Stream.fromEffectDrain",
  "Stream.provideLayer": "Stream.provide",
  "Stream.runForEachChunk": "Stream.runForEachArray",
  "Stream.unwrapScoped": "Stream.unwrap",
}

/** Members of Effect's values and options, by the module that declares them. */
export const MEMBERS: Readonly<Record<string, string>> = {
  // This is the reading that never goes back. Its origin differs, so only the time between two readings means the same.
  "Clock.unsafeCurrentTimeNanos": "monotonicTimeNanosUnsafe",
  "Clock.unsafeCurrentTimeMillis": "currentTimeMillisUnsafe",
  "Either.left": "failure",
  "Either.onLeft": "onFailure",
  "Either.onRight": "onSuccess",
  "Either.right": "success",
  "Fiber.getFiberRef": "getRef",
  "Fiber.unsafeInterruptAsFork": "interruptUnsafe",
  "Fiber.unsafePoll": "pollUnsafe",
}

/** Values of `_tag`. */
export const TAGS: ReadonlyMap<string, string> = new Map([
  ["Left", "Failure"],
  ["Right", "Success"],
  ["NoSuchElementException", "NoSuchElementError"],
  ["TimeoutException", "TimeoutError"],
  ["UnknownException", "UnknownError"],
])

/** The types that are Effects only in Effect 3, each with the function that does what running one does. */
export const AS_EFFECT: Readonly<Record<string, string>> = {
  "Deferred.Deferred": "Deferred.await",
  "Either.Left": "Effect.fromResult",
  "Either.Right": "Effect.fromResult",
  "Fiber.Fiber": "Fiber.join",
  "Fiber.RuntimeFiber": "Fiber.join",
  "Option.None": "Effect.fromOption",
  "Option.Some": "Effect.fromOption",
  "Queue.Queue": "Queue.take",
  "Ref.Ref": "Ref.get",
}

export const OWN_CODE =
  "Use an export that both editions have, or add a line to src/cli/generate/effect4/renames.ts or a stand-in to edition/effect4/compat."

/** What to write in place of an export that is gone or behaves otherwise, or of all (`.*`) or the missing ones of a module. */
export const ADVICE: Readonly<Record<string, string>> = {
  Chunk: "Write an array. For a Stream's batches, use src/edition/effect3/streams.ts.",
  "Effect.Service": "Write a class that extends `Context.Tag`, with a `layer`.",
  "Effect.Tag": "Write a class that extends `Context.Tag`.",
  "Effect.orElse": "Write `Effect.catchAll`.",
  "Effect.timeout": "Its error has another tag there. Use src/internal/race.ts.",
  "Effect.timeoutFail": "Use src/internal/race.ts.",
  "HashMap.*": "It compares plain objects by content there. Write a Map.",
  "HashSet.*": "It compares plain objects by content there. Write a Set.",
  Mailbox: "Write an array and `Effect.makeLatch`.",
  Metric: "Use src/edition/effect3/metrics.ts.",
  "Queue.takeAll": "It waits for an item there. Write an array and `Effect.makeLatch`.",
  Schema: "Write the Schema once for each edition, in src/crd/edition.",
  "Schema.NumberFromString": "It accepts any string there. Write the Schema once for each edition, in src/crd/edition.",
  "Schema.Date": "It decodes no string there. Write the Schema once for each edition, in src/crd/edition.",
}
