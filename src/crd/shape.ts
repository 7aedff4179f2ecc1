// The built-in types that specs embed are generated as plain data, from which each edition builds its own Schemas.
import type { Extensions } from "./extensions.js"

/** The shape of a value. `S` is a Schema, which stands for itself. */
export type Shape<S> =
  | "string"
  | "boolean"
  | "int32"
  | "int64"
  | { readonly schema: S }
  | { readonly nullOr: Shape<S> }
  | ({ readonly list: Shape<S> } & Extensions)
  | ({ readonly record: Shape<S> } & Extensions)

export interface StructShape<S> extends Extensions {
  readonly fields: Readonly<Record<string, Shape<S>>>
  readonly required?: ReadonlyArray<string>
  /** What the server fills in. A key of a list must be required or have one. */
  readonly defaults?: Readonly<Record<string, string>>
}

export const INT32 = { minimum: -2_147_483_648, maximum: 2_147_483_647 }

/** A quantity as text. Whatever has this pattern and length, `Quantity.parse` and a built-in kind can read. */
export const QUANTITY = {
  pattern: /^[-+]?(?:\d+\.?\d*|\.\d+)(?:[KMGTPE]i|[numkMGTPE]|[eE][-+]?\d{1,3})?$/,
  maxLength: 64,
}
