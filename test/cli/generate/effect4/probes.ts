// Valid Effect 3, as people write it. Each is the text of a file in `src`.

const barrel = (names, code) => `import { ${names} } from "effect"\n${code}`
const run = (names, effect) => barrel(names, `export const result = Effect.runPromise(${effect})`)
const gen = (names, body) => run(`Effect, ${names}`, `Effect.gen(function* () { ${body} })`)
const either = (code) => barrel("Either", `const e = Either.left("no") as Either.Either<number, string>\n${code}`)

/** These export a `result`, which must be the same on both editions. */
export const TRANSLATED = {
  "a namespace import under another name": `import * as Fx from "effect/Effect"
    export const result = Fx.runSync(Fx.catchAll(Fx.fail(1), Fx.succeed))`,
  "a barrel import under another name": barrel("Either as E", "export const result = E.isLeft(E.left(1))"),
  "the whole barrel as a namespace": `import * as All from "effect"
    export const result = All.pipe(All.Either.right(1), All.Either.mapLeft(String), All.Either.getOrThrow)`,
  "a module of the barrel that has a global's name": `import * as All from "effect"
    export const result = All.Array.map(Array.of(1), (n) => n + 1)`,
  "functions imported by name": `import { catchAll, fail, runSync, succeed as ok } from "effect/Effect"
    export const result = runSync(catchAll(fail(1), ok))`,
  "a stand-in imported by name": `import { once, runPromise, runSync, succeed } from "effect/Effect"
    export const result = runPromise(runSync(once(succeed(1))))`,
  "a type imported by name": `import { type Either, isRight, right } from "effect/Either"
    const e: Either<number, string> = right(1)
    export const result = isRight(e) && e.right`,
  "element access on a module": barrel("Either", 'export const result = Either["isLeft"](Either["left"](1))'),
  "a function kept in a variable": barrel(
    "Either",
    "const no = Either.left; export const result = Either.isLeft(no(1))",
  ),
  "a function in a shorthand property": `import { isLeft, left } from "effect/Either"
    const both = { isLeft, left }
    export const result = [Object.keys(both), both.isLeft(both.left(1))]`,
  "a re-export": `export { catchAll, either as attempt } from "effect/Effect"
    export const result = 1`,
  "an export of an imported name": `import { isLeft, left } from "effect/Either"
    export { left }
    export const result = isLeft(left(1))`,
  "the method pipe": run(
    "Effect",
    "Effect.fail(1).pipe(Effect.catchAll(Effect.succeed), Effect.zipRight(Effect.succeed(2)))",
  ),
  "the function pipe": run("Effect, pipe", "pipe(Effect.fail(1), Effect.either, Effect.map((e) => e._tag === 'Left'))"),
  "a stand-in in a pipe": gen("Fiber", "return yield* Effect.succeed(1).pipe(Effect.fork, Effect.flatMap(Fiber.join))"),
  "a nested type": barrel(
    "Effect",
    "const one = Effect.succeed(1); export const result: Effect.Effect.Success<typeof one> = 1",
  ),
  "a constant that became a literal": run(
    "Effect, Logger, LogLevel",
    "Logger.withMinimumLogLevel(Effect.log(1), LogLevel.None)",
  ),

  "a local named Either": "const Either = { left: (n: number) => n }; export const result = Either.left(1)",
  "a parameter that hides Either": either(
    "export const result = ((Either) => Either.left)({ left: Either.isLeft(e) })",
  ),
  "a local named Result": either("const Result = 1; export const result = [Result, Either.isLeft(e)]"),
  "a type named Result": either("type Result = boolean; export const result: Result = Either.isLeft(e)"),
  "a plain onLeft": "export const result = { onLeft: 1, onRight: 2 }",
  "a plain left beside Either": either(
    "const p = { left: 1 }; const { left } = p; export const result = [p, left, Either.isLeft(e)]",
  ),
  "a plain unsafePoll":
    "class A { unsafePoll() { return 1 } }; export const result = Object.getOwnPropertyNames(A.prototype)",
  "a plain tag": 'const a = { _tag: "Left" } as const; export const result = [a._tag, a._tag === "Left"]',
  "a plain annotations": "export const result = { annotations: (n: number) => n }.annotations(1)",
  "a plain gen": "const Effect = { gen: (a: unknown, b: number) => [a, b] }; export const result = Effect.gen(1, 2)",
  "text that looks like code": 'export const result = [`\n/** Effect.catchAll */`, "./effect3/x.js", "Either.left"]',

  "the left of an Either": either("export const result = Either.isLeft(e) ? e.left : e.right"),
  "an optional chain": either("export const result = [e].filter(Either.isLeft)[0]?.left"),
  "element access on an Either": either('export const result = Either.isLeft(e) && e["left"]'),
  "destructuring an Either": either("export const result = [e].filter(Either.isLeft).map(({ left }) => left)"),
  "destructuring a call": either("const { left } = [e].filter(Either.isLeft)[0]!; export const result = left"),
  "destructuring under another name": either("export const result = [e].filter(Either.isLeft).map(({ left: l }) => l)"),
  "a test with in": either('export const result = "left" in e'),
  "a comparison of the tag": either('export const result = e._tag === "Left" ? e.left : e.right'),
  "a switch on the tag":
    either(`const f = () => { switch (e._tag) { case "Left": return e.left; case "Right": return 0 } }
    export const result = f()`),
  "match in a pipe": either("export const result = e.pipe(Either.match({ onLeft: (l) => l, onRight: String }))"),
  "match with shorthands and methods": either(`const onLeft = (l: string) => l
    export const result = Either.match(e, { onLeft, onRight(n) { return String(n) } })`),
  "match with quoted keys": either('export const result = Either.match(e, { "onLeft": String, "onRight": String })'),

  "yield* of an Either": gen("Either", "return yield* Either.right(1)"),
  "yield* of an Option": gen("Option", "return [yield* Option.some(1), yield* Effect.isFailure(Option.none())]"),
  "yield* of either branch": gen("Either", "return yield* (Date.now() ? Either.right(1) : Effect.succeed(2))"),
  "yield* of a Fiber": gen("Fiber", "return yield* yield* Effect.fork(Effect.succeed(1))"),
  "yield* of a Ref and a Deferred": gen(
    "Deferred, Ref",
    "const d = yield* Deferred.make<number>(); yield* Deferred.succeed(d, 2); return [yield* yield* Ref.make(1), yield* d]",
  ),
  "yield* in an aliased Either.gen": barrel(
    "Either as E",
    "export const result = E.getOrThrow(E.gen(function* () { return yield* E.right(1) }))",
  ),
  "an Either assigned to an Effect": gen("Either", "let x = Effect.succeed(0); x = Either.right(1); return yield* x"),
  "an Either from flatMap": run("Effect, Either", "Effect.flatMap(Effect.succeed(1), (n) => Either.right(n))"),
  "an Either from andThen": run("Effect, Either", "Effect.andThen(Effect.succeed(1), (n) => Either.right(n))"),
  "an Either piped into Effect": run("Effect as Fx, Effect, Either", "Either.right(1).pipe(Fx.map(String))"),
  "an Option in the function pipe": run("Effect, Option, pipe", "pipe(Option.some(1), Effect.map(String))"),
  "Eithers in all": run("Effect, Either", "Effect.all([Either.right(1), Effect.all({ a: Either.right(2) })])"),
  "a generator with this": barrel(
    "Effect as Fx",
    "class A { n = 1; run = Fx.gen(this, function* () { return this.n }) }; export const result = Fx.runSync(new A().run)",
  ),

  "a Tag class": barrel(
    "Context as C, Effect",
    `class N extends C.Tag("N")<N, number>() {}
    export const result = Effect.runSync(Effect.provideService(Effect.map(N, String), N, 1))`,
  ),
  "a Tag imported by name": `import { get, make, Tag } from "effect/Context"
    class N extends Tag("N")<N, number>() {}
    export const result = get(make(N, 1), N)`,
  "a tagged error": barrel(
    "Data, Effect",
    `class No extends Data.TaggedError("No")<{ left: number }> {}
    export const result = Effect.runSync(Effect.catchTag(Effect.fail(new No({ left: 1 })), "No", (e) => Effect.succeed(e.left)))`,
  ),
  "a poll of a running fiber": gen("Fiber", "return (yield* Effect.fork(Effect.never)).unsafePoll() === null"),
  "the equality of plain objects": barrel("Equal", "export const result = Equal.equals({ a: 1 }, { a: 1 })"),
}

/** These are refused on their last line, with this advice. */
export const REFUSED = {
  "destructuring a module": [barrel("Effect", "export const { catchAll } = Effect"), "Write `Effect.name`"],
  "a module in a variable": [barrel("Either", "export const E = Either"), "Write `Either.name`"],
  "a module in a shorthand property": [barrel("Either", "export const all = { Either }"), "Write `Either.name`"],
  "a computed export": [barrel("Either", 'export const f = (k: "left") => Either[k]'), "Write `Either.name`"],
  "a re-export of a module": ['export { Either } from "effect"', "Write `Either.name`"],
  "an export of an imported module": [barrel("Either", "export { Either }"), "Write `Either.name`"],
  "a re-export of everything": ['export * from "effect/Either"', "Name each export"],
  "a dynamic import": ['export const m = import("effect/Either")', "static import"],
  "an import in a type": ['export type E = import("effect/Either").Either<1>', "`import type`"],
  "a literal imported by name": ['import { None } from "effect/LogLevel"; export const l = None', "`LogLevel.None`"],
  "a function that is gone": [barrel("Effect", "export const f = Effect.orElse"), "`Effect.catchAll`"],
  "a function that is gone, by name": ['export { forkAll } from "effect/Effect"', "both editions have"],
  "a module that is gone": [barrel("Mailbox", "export const m = Mailbox.make()"), "Write an array"],
  "a service class": [
    barrel("Effect", 'export class S extends Effect.Service<S>()("S", { succeed: {} }) {}'),
    "`Context.Tag`",
  ],
  "a function that behaves otherwise": [barrel("Queue", "export const f = Queue.takeAll"), "Write an array"],
  "a Schema that behaves otherwise": [barrel("Schema", "export const s = Schema.Date"), "for each edition"],
  "a Schema's annotations": [barrel("Schema", "export const s = Schema.String.annotations({})"), "for each edition"],
  "a method that is gone": [barrel("Queue", "export const f = (q: Queue.Queue<1>) => q.offer(1)"), "`Queue.offer`"],
  "a tag as a value": [either("export const tag = e._tag"), "`Either.isLeft`"],
  "a destructured tag": [either("export const { _tag } = e"), "`Either.isLeft`"],
  "the tag of Effect's error": [
    barrel(
      "Effect",
      'export const f = Effect.catchTag(Effect.timeout(Effect.never, 1), "TimeoutException", Effect.succeed)',
    ),
    "`Cause.isTimeoutException`",
  ],
  "handlers made apart from match": [
    either("const on = { onLeft: String, onRight: String }; export const s = Either.match(e, on)"),
    "in place",
  ],
  "an Either given for a plain object": [
    either("export const p: { left: string } | false = [e].filter(Either.isLeft)[0] ?? false"),
    "in place",
  ],
  "a computed member": [either('export const f = (k: "left") => Either.isLeft(e) && e[k]'), "by its name"],
  "a member of a value with no type": ['export const l = JSON.parse("{}").left', "Give this value a type"],
  "yield* of an Either or an Effect": [
    gen("Either", "const x = Date.now() ? Either.right(1) : Effect.succeed(2).pipe(Effect.as('')); return yield* x"),
    "`Effect.Effect`",
  ],
  "a plain value from andThen": [run("Effect", "Effect.andThen(Effect.succeed(1), (n) => n + 1)"), "`Effect.map`"],
  "a tap that gives nothing": [run("Effect", "Effect.tap(Effect.succeed(1), () => { Date.now() })"), "`Effect.sync`"],
  "a function that gives an Either, by name": [
    run("Effect, Either", "Effect.flatMap(Effect.void, Either.right)"),
    "arrow",
  ],
  "an Either taken for an Effect": [
    barrel("Effect, Either", "export const b = Effect.isEffect(Either.right(1))"),
    "`Either.isEither`",
  ],
  "a generator's adapter": [run("Effect", "Effect.gen(function* (_) { yield* _(Effect.void) })"), "`yield* effect`"],
  "a module that behaves otherwise": [barrel("HashSet", "export const s = HashSet.make({}, {})"), "Write a Set"],
  "an Effect as a Stream": [
    barrel("Effect, Stream", "export const s: Stream.Stream<number> = Effect.succeed(1)"),
    "`Stream.fromEffect`",
  ],
}
