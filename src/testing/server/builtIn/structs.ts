// How `generated.ts` describes the Go types of built-in kinds.

export type Scalar =
  | "any"
  | "boolean"
  | "bytes"
  | "int32"
  | "int64"
  | "intOrString"
  | "microTime"
  | "number"
  | "quantity"
  | "string"
  | "time"

export type Field =
  | Scalar
  | {
      readonly struct: string
      readonly atomic?: boolean | undefined
      /** It is no pointer, so whatever holds it always has one. */
      readonly always?: boolean | undefined
    }
  | {
      readonly items: Field
      /** What identifies an item in an apply. Without it, the list is one value. */
      readonly keys?: ReadonlyArray<string> | "set" | undefined
      /** The same for a strategic patch. It is empty if an item is its own identity. */
      readonly mergeKey?: string | undefined
      readonly keyDefaults?: Readonly<Record<string, unknown>> | undefined
    }
  | { readonly values: Field; readonly atomic?: boolean | undefined }

export interface Struct {
  readonly atomic?: boolean | undefined
  readonly fields: Readonly<Record<string, Field>>
}
