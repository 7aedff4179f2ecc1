// Rewrites an expression in Kubernetes' CEL into the CEL of the library, which lacks some macros and reads some
// operators and functions differently.
import type { ASTNode } from "@marcbachmann/cel-js"
import { parsableTime } from "../../../../crd/serverChecks.js"
import { parseGoDuration } from "../durations.js"
import { re2 } from "../patterns.js"

/** Marks a function that stands in for one of the library's, or that only a translation calls. */
export const OWN = "k8s_"

const REPLACED = new Set(["matches", "lowerAscii", "upperAscii", "substring", "indexOf", "lastIndexOf", "duration"])
const PATTERN_FUNCTIONS = new Set(["matches", "find", "findAll"])
/** The library has these, and Kubernetes does not. */
const FOREIGN = new Set(["at", "base64", "bind", "hex", "json"])
const GIVES_OPTIONAL = new Set(["or", "optMap", "optFlatMap", "of", "ofNonZeroValue", "none", "first", "last"])

/** Macros that bind one variable, and those that also come with two: an index or key, and its value. */
const LOOPS = new Set(["all", "exists", "exists_one", "map", "filter"])
const LOOPS_OF_TWO = new Map([
  ["all", "all"],
  ["exists", "exists"],
  ["exists_one", "exists_one"],
  ["existsOne", "exists_one"],
  ["transformList", "map"],
])

export interface Target {
  /** To check types, or to run on values whose types are not declared. */
  readonly purpose: "check" | "run"
  readonly optionalOldSelf: boolean
  /** The names of the functions that there are. */
  readonly functions: ReadonlySet<string>
}

export interface Translation {
  readonly source: string
  readonly usesOldSelf: boolean
  /** Every field name that the expression selects. */
  readonly selected: ReadonlySet<string>
}

type Bound = ReadonlyArray<string>

const literalText = (node: ASTNode | undefined): string | undefined =>
  node?.op === "value" && typeof node.args === "string" ? node.args : undefined

const variableOf = (node: ASTNode | undefined): string => {
  if (node?.op === "id") return node.args
  throw new Error("a macro's variable must be a plain name")
}

const checkLiteral = (name: string, text: string): void => {
  if (PATTERN_FUNCTIONS.has(name)) re2(text)
  const parse = name === "duration" ? parseGoDuration : name === "timestamp" ? parsableTime : String
  if (parse(text) === undefined) throw new Error(`${JSON.stringify(text)} is no ${name}`)
}

class Translator {
  usesOldSelf = false
  readonly selected = new Set<string>()
  private readonly checks: boolean
  private temporaries = 0

  constructor(private readonly target: Target) {
    this.checks = target.purpose === "check"
  }

  /** `bound` are the variables of the macros around the node. */
  print(node: ASTNode, bound: Bound): string {
    const print = (inner: ASTNode): string => this.print(inner, bound)
    switch (node.op) {
      case "value":
        return `(${node.input.slice(node.start, node.end)})`
      case "id":
        this.usesOldSelf ||= node.args === "oldSelf" && !bound.includes("oldSelf")
        return node.args
      case ".":
      case ".?":
        return this.select(node.args[0], node.op, node.args[1], bound)
      case "[]":
      case "[?]":
        return `${print(node.args[0])}${node.op.slice(0, -1)}${print(node.args[1])}]`
      case "list":
        return `[${node.args.map(print).join(", ")}]`
      case "map":
        return `{${node.args.map(([key, value]) => `${print(key)}: ${print(value)}`).join(", ")}}`
      case "?:":
        return `(${print(node.args[0])} ? ${print(node.args[1])} : ${print(node.args[2])})`
      case "!_":
      case "-_":
        return `(${node.op[0]}${print(node.args)})`
      case "call":
        return this.untyped(this.call(node.args[0], node.args[1], bound))
      case "rcall":
        return this.untyped(this.method(...node.args, bound))
      default:
        return this.operator(node.op, print(node.args[0]), print(node.args[1]))
    }
  }

  /** Without declared types, the library would guess a call's type from its first overload. */
  private untyped(call: string): string {
    return this.checks ? call : `dyn(${call})`
  }

  /** Computes a value once, for a body that uses it more often. */
  private share(value: string, body: (name: string) => string): string {
    const name = `${OWN}${this.temporaries++}`
    return `cel.bind(${name}, ${value}, ${body(name)})`
  }

  private operator(operator: string, left: string, right: string): string {
    if (this.checks) return `(${left} ${operator} ${right})`
    if (operator === "==") return `${OWN}equals(${left}, ${right})`
    if (operator === "!=") return `${OWN}differs(${left}, ${right})`
    if (operator === "in") return `${OWN}in(${left}, ${right})`
    if (operator === "+") return this.share(left, (first) => `${OWN}merged(${first}, ${first} + ${right})`)
    return `(${left} ${operator} ${right})`
  }

  private isOptional(node: ASTNode): boolean {
    if (node.op === "id") return node.args === "oldSelf" && this.target.optionalOldSelf
    if (node.op === "." || node.op === "[]") return this.isOptional(node.args[0])
    return node.op === ".?" || node.op === "[?]" || (node.op === "rcall" && GIVES_OPTIONAL.has(node.args[0]))
  }

  /** The library lets a rule select any field of an optional, a time or a quantity, so the check asks for an object. */
  private select(from: ASTNode, operator: string, field: string, bound: Bound): string {
    this.selected.add(field)
    const object = this.print(from, bound)
    if (!this.checks) return `${object}${operator}${field}`
    const isOptional = this.isOptional(from)
    const selection = this.share(
      isOptional ? `${object}.value()` : object,
      (it) => `${OWN}fieldOf(${it}) ? ${it}.${field} : ${it}.${field}`,
    )
    return isOptional || operator === ".?" ? `optional.of(${selection})` : selection
  }

  /** The function's name in the library. Refuses a literal argument that no call could take. */
  private resolve(name: string, argument: ASTNode | undefined): string {
    const resolved = REPLACED.has(name) || name.includes(".") ? OWN + name.replace(".", "_") : name
    if (FOREIGN.has(name) || name.startsWith(OWN) || !this.target.functions.has(resolved)) {
      throw new Error(`the function ${name} is not declared in Kubernetes' CEL, or the in-memory server lacks it`)
    }
    const text = literalText(argument)
    if (text !== undefined) checkLiteral(name, text)
    return resolved
  }

  private call(name: string, args: ReadonlyArray<ASTNode>, bound: Bound): string {
    const [first] = args
    if (name !== "has") {
      const printed = args.map((argument) => this.print(argument, bound))
      // The library would read an empty string as 0.
      if (name === "int" && !this.checks) return `int(${OWN}decimal(${printed.join(", ")}))`
      return `${this.resolve(name, name === "matches" ? args[1] : first)}(${printed.join(", ")})`
    }
    if (first?.op !== "." || args.length > 1) throw new Error("has() takes one field selection, such as self.name")
    const [object, field] = first.args
    return `${OWN}has(${this.print(this.checks ? first : object, bound)}, "${field}")`
  }

  private method(name: string, receiver: ASTNode, args: ReadonlyArray<ASTNode>, bound: Bound): string {
    const isNamespace = receiver.op === "id" && !["self", "oldSelf", "optional", ...bound].includes(receiver.args)
    if (isNamespace) return this.call(`${receiver.args}.${name}`, args, bound)
    if (name === "format" && /%(?:\.\d+)?e/.test(literalText(receiver) ?? "")) {
      throw new Error("the in-memory server lacks %e in format()")
    }
    const on = this.print(receiver, bound)
    const macro = this.macro(name, on, args, bound)
    if (macro) return macro
    const resolved = this.resolve(name, args[0])
    const printed = args.map((argument) =>
      // The values to format need not have one type.
      name === "format" && argument.op === "list"
        ? `[${argument.args.map((value) => `dyn(${this.print(value, bound)})`).join(", ")}]`
        : this.print(argument, bound),
    )
    return `${on}.${resolved}(${printed.join(", ")})`
  }

  private macro(name: string, on: string, args: ReadonlyArray<ASTNode>, bound: Bound): string | undefined {
    const loop = args.length > 2 ? LOOPS_OF_TWO.get(name) : undefined
    if (!loop && !LOOPS.has(name) && name !== "optMap" && name !== "optFlatMap") return undefined
    const [first, second] = [variableOf(args[0]), loop ? variableOf(args[1]) : ""]
    const bodies = args.slice(loop ? 2 : 1).map((body) => this.print(body, [...bound, first, second]))
    if (loop) {
      return this.share(on, (all) => {
        const withValue = bodies.map((body) => `cel.bind(${second}, ${all}[${first}], ${body})`)
        return `${this.untyped(`${OWN}keys(${all})`)}.${loop}(${first}, ${withValue.join(", ")})`
      })
    }
    const body = bodies.join(", ")
    if (LOOPS.has(name)) return `${on}.${name}(${first}, ${body})`
    return this.share(on, (optional) => {
      const result = `cel.bind(${first}, ${optional}.value(), ${body})`
      return `${optional}.hasValue() ? ${name === "optMap" ? `optional.of(${result})` : result} : optional.none()`
    })
  }
}

/** Throws if the expression calls a function that there is not. */
export const translate = (expression: ASTNode, target: Target): Translation => {
  const translator = new Translator(target)
  const source = translator.print(expression, [])
  return { source, usesOldSelf: translator.usesOldSelf, selected: translator.selected }
}
