import { compile, type JSONSchema } from "json-schema-to-typescript-lite"
import { commentLines, propertyName, quote } from "./text.js"

/** The part of JSON Schema that decides a type. */
export interface TypeSchema {
  readonly type?: "string" | "number" | "boolean" | "null" | "array" | "object"
  /** Code that is printed as it is, such as another type's name. Never text from a schema. */
  readonly tsType?: string
  readonly enum?: ReadonlyArray<string | number | boolean | null>
  readonly anyOf?: ReadonlyArray<TypeSchema>
  readonly items?: TypeSchema
  readonly properties?: ReadonlyArray<Property>
  readonly additionalProperties?: TypeSchema | undefined
  readonly description?: string | undefined
  readonly deprecated?: boolean
}

export interface Property {
  readonly name: string
  readonly required: boolean
  readonly schema: TypeSchema
}

/**
 * Prints one exported interface or type alias, whose name must be an identifier.
 *
 * The library respells type names, gives a meaning to some property names, such as `$ref` and `[k: string]`, and escapes
 * too little. So it sees a numbered placeholder for each name, string and comment, and the escaped text is put
 * in afterwards.
 */
export const printType = async (name: string, root: TypeSchema): Promise<string> => {
  const escaped: Array<string> = []
  const placeholder = (code: string): string => `$${escaped.push(code) - 1}$`

  const mask = ({
    enum: values,
    anyOf,
    items,
    properties,
    additionalProperties,
    ...schema
  }: TypeSchema): JSONSchema => {
    const fields = (properties ?? []).map((property) => ({
      ...property,
      key: placeholder(propertyName(property.name)),
    }))
    return {
      ...(schema.type && { type: schema.type }),
      ...(schema.tsType && { tsType: schema.tsType }),
      ...(schema.deprecated && { deprecated: true }),
      ...(schema.description?.trim() && { description: placeholder(commentLines(schema.description).join("\n")) }),
      ...(values && { enum: values.map((value) => (typeof value === "string" ? placeholder(quote(value)) : value)) }),
      ...(anyOf && { anyOf: anyOf.map(mask) }),
      ...(items && { items: mask(items) }),
      ...(schema.type === "object" && {
        properties: Object.fromEntries(fields.map(({ key, schema }) => [key, mask(schema)])),
        required: fields.filter(({ required }) => required).map(({ key }) => key),
        additionalProperties: additionalProperties ? mask(additionalProperties) : false,
      }),
    }
  }

  const maskedName = placeholder(name)
  const code = await compile(mask(root), "Root", {
    ignoreMinAndMaxItems: true,
    // Only the root has an id. What has no name is printed in place.
    customName: ({ $id }) => ($id === undefined ? "" : maskedName),
  })
  const unmask = (index: string): string => escaped[Number(index)] ?? ""
  return (
    code
      .replace(/\/\*\*\n *\* (\$(\d+)\$)\n *\*\//g, (block, text: string, index: string) =>
        unmask(index).includes("\n") ? block : `/** ${text} */`,
      )
      // The library puts a union in brackets, which only an array's items need.
      .replace(/(: |= )\(([^()\n]*)\)$/gm, "$1$2")
      // Only a comment has several lines, and each gets the margin of its first.
      .replace(
        /(^ +\* |)"?\$(\d+)\$"?/gm,
        (_, margin: string, index: string) => margin + unmask(index).replaceAll("\n", `\n${margin}`),
      )
      .replace(/^( *\*) $/gm, "$1")
      .trim()
  )
}
