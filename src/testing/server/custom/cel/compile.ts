import { Environment, Optional } from "@marcbachmann/cel-js"
import * as Either from "effect/Either"
import { own } from "../../../../internal/json.js"
import { describeThrown } from "../../../../internal/thrown.js"
import { type Schema, valuesOf } from "../schema.js"
import { equals } from "./equality.js"
import { addFunctions, DURATION, TIMESTAMP } from "./functions.js"
import { OWN, translate } from "./translate.js"
import { addTypes } from "./types.js"
import { fieldsOf, Members } from "./values.js"

/** What an expression is about. */
export interface Scope {
  readonly self: Schema
  readonly optionalOldSelf: boolean
}

/** CEL values. `oldSelf` is `undefined` if there is none. */
export interface Bindings {
  readonly self: unknown
  readonly oldSelf: unknown
}

export interface Program {
  readonly usesOldSelf: boolean
  /** The result, or why there is none. */
  readonly run: (bindings: Bindings) => Either.Either<unknown, string>
}

interface Environments {
  /** Has every function and no variable. */
  readonly base: Environment
  /** Declares no types for the variables. */
  readonly untyped: Environment
  readonly functions: ReadonlySet<string>
}

let environments: Environments | undefined

const makeEnvironments = (): Environments => {
  // A translation nests deeper than its source.
  const base = new Environment({ enableOptionalTypes: true, limits: { maxDepth: 2000 } })
  addFunctions(base)
  addTypes(base)
  const untyped = base.clone({ homogeneousAggregateLiterals: false })
  untyped.registerVariable("self", "dyn").registerVariable("oldSelf", "dyn")
  return { base, untyped, functions: new Set(base.getDefinitions().functions.map(({ name }) => name)) }
}

const SCALARS: Readonly<Record<string, string>> = { boolean: "bool", integer: "int", number: "double" }
const STRINGS: Readonly<Record<string, string>> = {
  byte: "bytes",
  duration: DURATION,
  date: TIMESTAMP,
  "date-time": TIMESTAMP,
}

/** Declares `self` and `oldSelf`. Of their objects' fields it declares only those selected, since a schema can be huge. */
const declare = (environment: Environment, scope: Scope, selected: ReadonlySet<string>): Environment => {
  const objects = new Map<Schema, string>()
  const typeOf = (schema: Schema): string => {
    const values = valuesOf(schema)
    if (schema.intOrString) return "dyn"
    if (schema.items) return `list<${typeOf(schema.items)}>`
    if (values) return `map<string, ${typeOf(values)}>`
    if (schema.type !== "object") return own(SCALARS, schema.type) ?? own(STRINGS, schema.format) ?? "string"
    return objects.get(schema) ?? declareObject(schema)
  }
  const declareObject = (schema: Schema): string => {
    const name = `Object${objects.size + 1}`
    objects.set(schema, name)
    const fields = fieldsOf(schema).flatMap(([field, , type]) => (selected.has(field) ? [[field, typeOf(type)]] : []))
    environment.registerType(name, { fields: Object.fromEntries(fields) })
    environment.registerOperator(`${name} == ${name}`, equals).registerOperator(`${name} == null`, equals)
    environment.registerFunction(`${OWN}fieldOf(${name}): bool`, () => true)
    return name
  }
  const type = typeOf(scope.self)
  return environment
    .registerVariable("self", type)
    .registerVariable("oldSelf", scope.optionalOldSelf ? `optional<${type}>` : type)
}

/** The library's further lines quote the translation, which its author would not know. */
const explain = (thrown: unknown): string => describeThrown(thrown).replace(/\n.*/s, "").replaceAll(OWN, "")

/** Parses an expression and checks its types against the schema. */
export const compile = (source: string, result: "bool" | "string", scope: Scope): Either.Either<Program, string> => {
  environments ??= makeEnvironments()
  const { base, untyped, functions } = environments
  const { optionalOldSelf } = scope
  try {
    const { ast } = base.parse(source)
    const { source: typed, selected, usesOldSelf } = translate(ast, { purpose: "check", optionalOldSelf, functions })
    const { error, type } = declare(base.clone(), scope, selected).check(typed)
    if (error) throw error
    if (type !== result) throw new Error(`the result must be of type ${result}, not ${type}`)
    const evaluate = untyped.parse(translate(ast, { purpose: "run", optionalOldSelf, functions }).source)
    const run = ({ self, oldSelf }: Bindings): Either.Either<unknown, string> => {
      try {
        const earlier = optionalOldSelf ? Optional.of(oldSelf) : oldSelf
        return Either.right(evaluate(new Members().set("self", self).set("oldSelf", earlier)))
      } catch (thrown) {
        return Either.left(explain(thrown))
      }
    }
    return Either.right({ usesOldSelf, run })
  } catch (thrown) {
    const problem = explain(thrown).replace(
      "Unexpected token: QUESTION",
      "a ? is out of place, or begins an optional item: the in-memory server lacks [?item] and {?key: value}",
    )
    return Either.left(`compilation failed: ${problem}`)
  }
}
