import { run } from "../../../src/cli/main.js"

export const string = { type: "string" }
export const object = (properties, rest = {}) => ({ type: "object", properties, ...rest })
export const array = (items, rest = {}) => ({ type: "array", items, ...rest })
export const PRESERVE = { "x-kubernetes-preserve-unknown-fields": true }
export const EMBEDDED = { "x-kubernetes-embedded-resource": true }
export const INT_OR_STRING = { "x-kubernetes-int-or-string": true, anyOf: [{ type: "integer" }, string] }

export const version = (name, spec, rest = {}) => ({
  name,
  served: true,
  storage: name === "v1",
  schema: { openAPIV3Schema: object({ spec }) },
  ...rest,
})

export const definition = (kind, versions = [version("v1", string)], { group = "example.com", ...rest } = {}) => {
  const plural = `${kind.toLowerCase()}s`
  return {
    apiVersion: "apiextensions.k8s.io/v1",
    kind: "CustomResourceDefinition",
    metadata: { name: `${plural}.${group}` },
    spec: { group, scope: "Namespaced", names: { kind, plural }, versions, ...rest },
  }
}

/** Runs `effect-kube` in this process, and gives what it printed. */
export const command = async (...args) => {
  const printed = { result: "", notes: "" }
  await run(args, { result: (text) => (printed.result += text), note: (text) => (printed.notes += `${text}\n`) })
  return printed
}

/** Text that would end a comment or a string, or that means something to a compiler or a code generator. */
export const AWKWARD = [
  "*/ export const planted = 1 /*",
  "**// export const planted = 1",
  "*\u200b/ export const planted = 1",
  "ends with *",
  "/ starts with a slash",
  '"; export const planted = 1; "',
  "'; export const planted = 1; '",
  // biome-ignore lint/suspicious/noTemplateCurlyInString: the text of a template
  "`${planted}`",
  "back\\",
  "a\nexport const planted = 1",
  "a\rexport const planted = 1",
  "a\u2028export const planted = 1",
  "a\u2029export const planted = 1",
  "\u202eevil\u001b[2J",
  "@ts-ignore",
  "@internal",
  "$0$",
  "$&$'",
  "(a | b)",
  "[k: string]",
  "$ref",
  "$id",
  "$defs",
  "tsType",
  "title",
  "length",
  "__proto__",
  "constructor",
  "toString",
  "class",
  "new",
  "default",
  "1",
  "",
  "naïve 🙂",
]

/** Has each awkward text as a field's name, as its only value and as its description. */
export const awkward = definition("Awkward", [
  version(
    "v1",
    object(Object.fromEntries(AWKWARD.map((text) => [text, { ...string, enum: [text], description: text }]))),
  ),
  version("v2", object(Object.fromEntries(AWKWARD.map((text) => [text, object({ a: string })]))), {
    deprecated: true,
    deprecationWarning: AWKWARD[0],
  }),
])
