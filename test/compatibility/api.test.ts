import { readFileSync } from "node:fs"
import { expect, it } from "vitest"
import { breaksOf } from "./breaks.js"
import { readFixture } from "./release.js"

const released = readFixture("api-report.txt")

// `npm run api:check` holds this file to the source.
it("the API report has only grown since the release", () => {
  expect(breaksOf(released, readFileSync(new URL("../package/api-report.txt", import.meta.url), "utf8"))).toEqual([])
})

const plant = (from, to) => {
  expect(released).toContain(from)
  return breaksOf(released, released.replaceAll(from, to))
}
const inStore = (member) => ["interface Store<A> {", `interface Store<A> {\n    ${member}`]

it.each([
  ["a new export", "// keyOf\n", "// added\nconst added: string;\n\n// keyOf\n"],
  ["a new entry point", "==== Mentioned", "==== effect-kube/new ====\n\n// a\nconst a: 1;\n\n==== Mentioned"],
  ["an optional property", ...inStore("readonly name?: string;")],
  ["an optional method", ...inStore("clear?(): void;")],
  ["an option in an argument", "readonly wait?: boolean", "readonly eager?: true;\n    readonly wait?: boolean"],
  ["a static member", "extends Client_base {", "extends Client_base {\n    static readonly test: Client;"],
  ["a value for a type", "// Store\n", "// Store\nconst Store: unknown;\n"],
  ["a last type parameter that defaults to never", "interface Store<A> {", "interface Store<A, B = never> {"],
  [
    "a base with optional members",
    "SummaryOptions extends FoldOptions",
    "SummaryOptions extends FoldOptions, TestClusterOptions",
  ],
  ["a service in a layer", "Layer.Layer<TestCluster | Connection", "Layer.Layer<TestCluster | Client | Connection"],
  ["a renamed parameter", "versionOf(key: string)", "versionOf(id: string)"],
  ["a reordered union", '"standard" | "legacy"', '"legacy" | "standard"'],
  ["another style of import", "Scope.Scope", "Scope"],
  ["a renamed unexported type", "ContextOf", "NeedsOf"],
  ["a moved unexported type", "in controller/Controller.d.ts", "in controller/types.d.ts"],
])("it may gain %s", (_, from, to) => {
  expect(plant(from, to)).toEqual([])
})

it.each([
  ["a removed export", "// keyOf\n", "// keyFor\n", "keyOf in effect-kube: it is gone"],
  ["a removed entry point", "effect-kube/kubeconfig ====", "effect-kube/config ====", "kubeconfig: it is gone"],
  ["a removed member", "    readonly size: number;\n", "", "Store in effect-kube: size is gone"],
  ["a removed option", "    readonly claim?: boolean | undefined;\n", "", "claim is gone"],
  ["a removed static member", "static record(", "record(", "static record is gone"],
  ["a changed type", "readonly size: number", "readonly size: string", "`number` became `string`"],
  ["another type's name", "Core.Pod;", "Core.Node;", "`Core.Pod` became `Core.Node`"],
  ["a type of the same name", "Events.Event;", "Core.Event;", "`Events.Event` became `Core.Event`"],
  ["a required property", ...inStore("readonly name: string;"), "name is new and required"],
  ["a required method", ...inStore("clear(): void;"), "clear is new and required"],
  ["an overload to implement", ...inStore("list(a: 1): void;"), "list had 1 declarations and has 2"],
  ["a required option in an argument", "readonly wait?", "a: 1;\n    readonly wait?", "a is new and required"],
  ["members from a new base", "interface Store<A> {", "interface Store<A> extends Id {", "Store in effect-kube"],
  ["members from a second declaration", "// Store\n", "// Store\ninterface Store<A> { a: 1 }\n", "has 2"],
  ["a required type parameter", "interface Store<A> {", "interface Store<A, B> {", "Store in effect-kube"],
  ["a further base", "SummaryOptions extends FoldOptions", "SummaryOptions extends FoldOptions, Id", "SummaryOptions"],
  [
    "a service gone from a layer",
    "<TestCluster | Connection | HttpClient>",
    "<TestCluster | Connection>",
    "TestCluster",
  ],
  ["an option made required", "readonly claim?:", "readonly claim:", "UpdateOptions in effect-kube"],
  ["a member made optional", "readonly size:", "readonly size?:", "Store in effect-kube"],
  ["a new parameter", "replay():", "replay(from: string):", "Store in effect-kube"],
  ["a narrower union", '"standard" | "legacy"', '"standard" | "old"', "Conditions.Variant"],
  ["a wider union", '"standard" | "legacy"', '"standard" | "legacy" | "new"', "Conditions.Variant"],
  ["a new requirement", "Report, never, Client>", "Report, never, Client | Connection>", "Health.report"],
  ["a changed service key", '"effect-kube/Client"', '"effect-kube/Api"', "Client in effect-kube"],
  ["a class made a type", "// Client\n", "// Client (type only)\n", "it is now only a type"],
  ["a changed unexported type", '    "garbage",\n', "", "Simulation.FaultKind"],
])("it is broken by %s", (_, from, to, problem) => {
  expect(plant(from, to).join("\n")).toContain(problem)
})
