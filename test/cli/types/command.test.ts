import { existsSync, mkdirSync, readFileSync } from "node:fs"
import { join } from "node:path"
import { transformSync } from "esbuild"
import { describe, expect, it } from "vitest"
import { stringify } from "yaml"
import manifest from "../../../package.json" with { type: "json" }
import { root } from "../../docs/pages.js"
import { makeFolder } from "../bench/folder.js"
import {
  AWKWARD,
  array,
  awkward,
  command,
  definition,
  EMBEDDED,
  INT_OR_STRING,
  object,
  PRESERVE,
  string,
  version,
} from "./definitions.js"

const { folder, save } = makeFolder()
const saveAll = (...objects) => save("input.json", JSON.stringify({ apiVersion: "v1", kind: "List", items: objects }))
const moduleOf = async (...objects) => (await command("types", saveAll(...objects))).result
const withSpec = (spec) => definition("Widget", [version("v1", spec)])
const constantsOf = (code) => [...code.matchAll(/^export const (\w+)/gm)].map(([, name]) => name)
const refusalOf = async (...args) => {
  const refusal = await command(...args).catch((thrown) => thrown)
  expect(refusal._tag).toBe("UsageError")
  return refusal.message
}

it("the manual's module is what the command writes, in a folder that it makes", async () => {
  const example = join(root, "docs/examples/types")
  const out = join(folder, "new/backup.ts")
  expect(await command("types", example, "-o", out)).toEqual({ result: "", notes: `Wrote ${out}: Backup\n` })
  expect(readFileSync(out, "utf8")).toBe(readFileSync(join(example, "backup.ts"), "utf8"))
})

describe("a folder of definitions", () => {
  const folderOf = (name, files) => {
    mkdirSync(join(folder, name))
    for (const [file, text] of Object.entries(files)) save(join(name, file), text)
    return join(folder, name)
  }
  const [widgets, gadgets] = ["Widget", "Gadget"].map((kind) => stringify(definition(kind)))

  it("may hold files that are not objects, which are named", async () => {
    const others = {
      "Chart.yaml": "apiVersion: v2\nname: widgets\n",
      "kustomization.yaml": "resources:\n- widgets.yaml\n",
      "kustomization.yml": "kind: Kustomization\n",
      "patch.yaml": "- {op: remove, path: /status}\n",
    }
    const { result, notes } = await command("types", folderOf("mixed", { ...others, "widgets.yaml": widgets }))
    expect(constantsOf(result)).toEqual(["Widget"])
    for (const file of Object.keys(others))
      expect(notes).toContain(`${file}, for lack of apiVersion or kind: 1 document`)
  })

  it.each([
    ["no-kind", gadgets.replace(/^kind:.*\n/m, ""), "the object has no kind"],
    ["no-version", gadgets.replace(/^apiVersion:.*\n/m, ""), "the object has no apiVersion"],
    ["neither", gadgets.replace(/^(apiVersion|kind):.*\n/gm, ""), "the object has no kind"],
    ["array", JSON.stringify([definition("Gadget")]), "but found a list"],
    ["joined", `${widgets}---${gadgets}`, "only a comment may follow"],
  ])("loses no definition that is damaged: %s", async (name, text, message) => {
    expect(await refusalOf("types", folderOf(name, { "a.yaml": widgets, "b.yaml": text }))).toContain(message)
  })

  it("loses no definition at a --- with a comment", async () => {
    const { result } = await command("types", folderOf("comment", { "a.yaml": `${widgets}---# next\n${gadgets}` }))
    expect(constantsOf(result).sort()).toEqual(["Gadget", "Widget"])
  })
})

describe("types", () => {
  it.each([
    ["int-or-string", INT_OR_STRING, "number | string"],
    ["a list of int-or-string", array(INT_OR_STRING), "(number | string)[]"],
    ["nullable int-or-string", { ...INT_OR_STRING, nullable: true }, "number | string | null"],
    ["any value", { ...PRESERVE, nullable: true }, "unknown"],
    ["any object", { type: "object", ...PRESERVE }, "{ [k: string]: unknown }"],
    ["items under a preserving list", array({ type: "object" }, PRESERVE), "{ [k: string]: unknown }[]"],
    ["an object whose fields are all dropped", { type: "object" }, "{ [k: string]: never }"],
    ["a map", { type: "object", additionalProperties: array(string) }, "{ [k: string]: string[] }"],
    ["a map of anything", { type: "object", additionalProperties: true }, "{ [k: string]: unknown }"],
    [
      "a map of objects",
      { type: "object", additionalProperties: object({ a: string }) },
      "{ [k: string]: WidgetSpec }",
    ],
    ["an enum of numbers", { type: "integer", enum: [-1, 0, 0] }, "-1 | 0"],
    ["an enum of one", { type: "boolean", enum: [false] }, "false"],
    ["an enum of objects", { type: "object", ...PRESERVE, enum: [{ a: 1 }] }, "{ [k: string]: unknown }"],
    ["a nullable enum", { ...string, nullable: true, enum: ["a", null, "b"] }, '"a" | "b" | null'],
    ["a list of an enum", array({ ...string, enum: ["a", "b"] }), '("a" | "b")[]'],
    ["a nullable object", object({ a: string }, { nullable: true }), "WidgetSpec | null"],
    ["a bounded list", array(string, { minItems: 1, maxItems: 3 }), "string[]"],
    ["validation alone", { ...string, oneOf: [{ pattern: "a" }, { pattern: "b" }] }, "string"],
    ["a generator's keywords", { ...string, tsType: "planted", title: "Planted", $ref: "./missing.json" }, "string"],
  ])("%s", async (_, spec, type) => {
    expect((await moduleOf(withSpec(spec))).replace(/\s+/g, " ")).toContain(` spec?: ${type} }`)
  })

  it.each([
    ["required, unless defaulted", { required: ["a", "b"] }, "a: string b?: string"],
    ["preserved", PRESERVE, "a?: string b?: string [k: string]: unknown"],
    ["embedded", EMBEDDED, "apiVersion: string kind: string metadata?: Kinds.MetaV1.ObjectMeta a?: string b?: string"],
  ])("fields that are %s", async (_, rest, fields) => {
    const code = await moduleOf(withSpec(object({ b: { ...string, default: "" }, a: string }, rest)))
    expect(code.replace(/\s+/g, " ")).toContain(`interface WidgetSpec { ${fields} }`)
  })

  it("a definition that preserves every field needs no schema", async () => {
    const old = definition("Widget", [version("v1", string, { schema: undefined })], { preserveUnknownFields: true })
    expect(await moduleOf(old)).toContain("ObjectMeta\n  [k: string]: unknown\n}")
  })

  it("a description keeps its lines, however many", async () => {
    const code = await moduleOf(withSpec({ ...string, description: `first\r\n\n${"/\n".repeat(150_000)}last` }))
    expect(code.includes(`  /**\n   * first\n   *\n${"   * /\n".repeat(150_000)}   * last\n   */\n  spec?`)).toBe(true)
  })

  it("nullable lists nested 150 deep are printed", async () => {
    const spec = Array.from({ length: 150 }).reduce((items) => array(items, { nullable: true }), string)
    expect((await moduleOf(withSpec(spec))).match(/\[\]/g)).toHaveLength(150)
  })
})

describe("names", () => {
  it("the storage version has the kind's name, and one that is not served is left out", async () => {
    const versions = [version("v1alpha1", string, { served: false }), version("v2beta1", string), version("v1", string)]
    const { result, notes } = await command("types", saveAll(definition("K8sThing", versions)))
    expect(constantsOf(result)).toEqual(["K8sThing", "K8sThingV2beta1"])
    expect(result).toContain('interface K8sThingV2beta1 {\n  apiVersion?: "example.com/v2beta1"\n  kind?: "K8sThing"')
    expect(notes).toBe("Left out of k8sthings.example.com, as not served: v1alpha1\n")
  })

  it("a name that is taken gains the group or a number, whatever the order of the input", async () => {
    const all = [
      withSpec(object({ "a-b": object({ x: string }), aB: object({ y: string }) })),
      definition("WidgetSpec"),
      definition("Gateway", undefined, { group: "3scale.net" }),
      definition("Gateway", undefined, { group: "istio.io" }),
      definition("Resource"),
      definition("class"),
    ]
    const code = await moduleOf(...all)
    expect(constantsOf(code)).toEqual([
      "Class",
      "Group3scaleNetGateway",
      "IstioIoGateway",
      "ExampleComResource",
      "Widget",
      "WidgetSpec",
    ])
    expect(code).toContain('interface WidgetSpec_2 {\n  "a-b"?: WidgetSpecAB\n  aB?: WidgetSpecAB_2\n}')
    expect(await moduleOf(...all.toReversed(), all[0])).toBe(code)
  })
})

it("text from a definition stays text", async () => {
  const code = await moduleOf(awkward)
  const javascript = (source) => transformSync(source, { loader: "ts", minifyWhitespace: true }).code
  const plain = definition("Awkward", [version("v1", string), version("v2", string)])
  expect(javascript(code)).toBe(javascript(await moduleOf(plain)))
  expect(code).not.toMatch(/[^\P{Cc}\n]|[\p{Cf}\p{Zl}\p{Zp}]|\* @ts-ignore|\* @internal/u)
  expect(code.match(/^export interface /gm)).toHaveLength(4 + AWKWARD.length)
})

it("reads YAML as Windows saves it, skips other kinds, and enters subfolders when asked", async () => {
  mkdirSync(join(folder, "bundle/more"), { recursive: true })
  const documents = [{ apiVersion: "v1", kind: "Namespace" }, definition("Widget")].map((item) => stringify(item))
  save("bundle/all.yaml", Buffer.from(`\ufeff${documents.join("---\n")}`.replaceAll("\n", "\r\n"), "utf16le"))
  save("bundle/more/gadget.json", JSON.stringify(definition("Gadget")))
  const bundle = join(folder, "bundle")
  expect((await command("types", bundle)).result).toBe(await moduleOf(definition("Widget")))
  expect(constantsOf((await command("types", bundle, "-R")).result)).toEqual(["Gadget", "Widget"])
})

describe("refusals", () => {
  const widget = (spec) => definition("Widget", undefined, spec)
  const schema = "spec.versions[0].schema.openAPIV3Schema"

  it.each([
    [[{ apiVersion: "v1", kind: "Namespace" }], "There is no CustomResourceDefinition in"],
    [[{ ...widget(), apiVersion: "apiextensions.k8s.io/v1beta1" }], "apiVersion must be apiextensions.k8s.io/v1"],
    [[{ ...widget(), spec: undefined }], "spec.group is missing"],
    [[widget({ group: 'a"+planted+"' })], "spec.group is not a valid name"],
    [[widget({ names: { kind: "A */\u001b", plural: "as" } })], 'spec.names.kind is not a valid name: "A */\\u001b"'],
    [[widget({ names: { kind: "A", plural: "../secrets" } })], "spec.names.plural is not a valid name"],
    [[widget({ scope: "namespaced" })], "spec.scope must be Namespaced or Cluster"],
    [[widget({ versions: [] })], "spec.versions must list a version"],
    [[widget({ versions: [version("v1\n", string)] })], "spec.versions[0].name is not a valid name"],
    [[widget({ versions: [version("v1", string), version("v1", string)] })], "spec.versions[1].name repeats v1"],
    [[widget({ versions: [version("v1", string, { served: false })] })], "No definition has a version that is served"],
    [[widget({ versions: [version("v1", string, { schema: null })] })], `${schema} is missing`],
    [[withSpec({ type: "text" })], `${schema}.properties.spec.type must be array, boolean`],
    [[withSpec(array([string]))], `${schema}.properties.spec.items must be a mapping`],
    [[withSpec(object({ a: string }, { required: true }))], "spec.required must be a list"],
    [[withSpec(string), withSpec(INT_OR_STRING)], "two different definitions of widgets.example.com"],
  ])("%#: names the cause, and leaves the last module as it was", async (objects, message) => {
    const out = save("last.ts", "last")
    expect(await refusalOf("types", saveAll(...objects), "--out", out)).toContain(message)
    expect(readFileSync(out, "utf8")).toBe("last")
  })

  it("a bad definition is named with its file, and bad YAML with its line", async () => {
    const path = saveAll(definition("Gadget"), widget({ scope: null }))
    expect(await refusalOf("types", path)).toContain(`Cannot use the definition "widgets.example.com" in ${path}: `)
    expect(await refusalOf("types", save("bad.yaml", "kind: A\n  b: c\n"))).toMatch(/bad\.yaml, document 1, line \d/)
  })

  it.each([
    [[], "Name a command"],
    [["constructor"], 'There is no command "constructor"'],
    [["types"], "Name a file or a folder, or pass --cluster"],
    [["types", "--output", "a.ts"], "Unknown option '--output'"],
    [["types", "missing.yaml"], "missing.yaml: there is no such file or folder"],
    [["types", "a.yaml", "--context", "b"], "go with --cluster"],
    [["types", "a.yaml", "-o", "yaml"], '--out takes the path of a .ts file, not "yaml"'],
    [["types", "--cluster", "--kubeconfig", join(folder, "missing")], join(folder, "missing")],
  ])("the arguments %j", async (args, message) => {
    expect(await refusalOf(...args)).toContain(message)
  })

  it("a file that cannot be written", async () => {
    const out = join(save("file", ""), "module.ts")
    expect(await refusalOf("types", saveAll(widget()), "-o", out)).toContain(`Cannot write ${out}`)
    expect(existsSync(out)).toBe(false)
  })
})

it.each([
  [["--help"], "Usage: effect-kube COMMAND"],
  [["--version"], manifest.version],
  [["types", "-h"], "Usage: effect-kube types"],
  [["help", "bench"], "Usage: effect-kube bench"],
])("%j answers", async (args, text) => {
  expect((await command(...args)).result).toContain(text)
})
