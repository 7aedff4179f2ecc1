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
}

export const MODULE_NAMES: Readonly<Record<string, string>> = { Either: "Result" }

/** A value with no dot is put in as it is. */
export const EXPORTS: Readonly<Record<string, string>> = {
  "Cause.failureOption": "Cause.findErrorOption",
  "Cause.isDie": "Cause.hasDies",
  "Cause.isInterrupted": "Cause.hasInterrupts",
  "Cause.sequential": "Cause.combine",
  "Context.GenericTag": "Context.Service",
  "Context.Tag": "Context.Service",
  "Context.TagClass": "Context.ServiceClass",
  "Duration.DurationInput": "Duration.Input",
  "Duration.decode": "Duration.fromInputUnsafe",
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
  "Effect.zipRight": "Effect.andThen",
  "Either.Either": "Result.Result",
  "Either.fromNullable": "Result.fromNullishOr",
  "Either.getRight": "Result.getSuccess",
  "Either.isLeft": "Result.isFailure",
  "Either.isRight": "Result.isSuccess",
  "Either.left": "Result.fail",
  "Either.mapLeft": "Result.mapError",
  "Either.right": "Result.succeed",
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
  "LogLevel.Error": '"Error"',
  "LogLevel.None": '"None"',
  "LogLevel.Warning": '"Warn"',
  "Option.fromNullable": "Option.fromNullishOr",
  "Order.number": "Order.Number",
  "Predicate.isRecord": "Predicate.isObject",
  "Random.nextRange": "Random.nextBetween",
  "Runtime.runFork": "Effect.runForkWith",
  "Runtime.runSync": "Effect.runSyncWith",
  "Scope.CloseableScope": "Scope.Closeable",
  "Scope.extend": "Scope.provide",
  "Stream.Stream.Success": "Stream.Success",
  "Stream.catchAll": "Stream.catch",
  "Stream.execute": "Stream.fromEffectDrain",
  "Stream.provideLayer": "Stream.provide",
  "Stream.runForEachChunk": "Stream.runForEachArray",
  "Stream.unwrapScoped": "Stream.unwrap",
}

/** Members of Effect's values, whose names nothing else has. */
export const MEMBERS: Readonly<Record<string, string>> = {
  getFiberRef: "getRef",
  onLeft: "onFailure",
  onRight: "onSuccess",
  unsafeCurrentTimeMillis: "currentTimeMillisUnsafe",
  unsafeCurrentTimeNanos: "monotonicTimeNanosUnsafe",
  unsafeInterruptAsFork: "interruptUnsafe",
  unsafePoll: "pollUnsafe",
}

/** The members of an `Either`. */
export const SIDES: Readonly<Record<string, string>> = { left: "failure", right: "success" }

/** Values of `_tag` that tests compare with. */
export const TAGS: Readonly<Record<string, string>> = {
  Left: "Failure",
  Right: "Success",
  TimeoutException: "TimeoutError",
}
