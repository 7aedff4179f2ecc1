import * as Either from "effect/Either"
import * as Encoding from "effect/Encoding"
import { isMapping } from "../internal/exactJson.js"
import { isInstance, isRecord, type JsonRecord } from "../internal/json.js"
import { refuse } from "../model/input.js"
import type { InvalidInput } from "../model/KubeError.js"
import type { Id } from "../model/Resource.js"
import { revealed } from "../model/secretData.js"
import type { WriteKind } from "./writer.js"

export const isSecret = ({ group, plural }: Id): boolean => group === "" && plural === "secrets"

/** A Secret's `stringData` is the one place where a write takes `Redacted` values. */
export const withRevealedStringData = (resource: Id, body: unknown): unknown => {
  if (!isSecret(resource) || !isRecord(body) || !isRecord(body.stringData) || isInstance(body.stringData)) return body
  const texts = Object.entries(body.stringData).map(([key, text]) => [key, revealed(text)])
  return { ...body, stringData: Object.fromEntries(texts) }
}

const textsIn = (body: JsonRecord, field: string): Either.Either<JsonRecord, InvalidInput> => {
  const values = body[field] ?? {}
  if (!isMapping(values)) return refuse(field, "it must be a mapping")
  const key = Object.keys(values).find((key) => typeof (values[key] ?? "") !== "string")
  if (key === undefined) return Either.right(values)
  return refuse(`${field}[${JSON.stringify(key)}]`, "it must be text; put it in quotes")
}

/**
 * Moves a Secret's `stringData` into its `data`, as the server would. The server records the manager as the owner of
 * the keys under `stringData`, which it never stores, and so a later apply could not remove one.
 */
export const withoutStringData = (kind: WriteKind, body: unknown): Either.Either<unknown, InvalidInput> => {
  if (!isRecord(body)) return Either.right(body)
  const isPatch = kind === "merge" || kind === "strategic"
  return Either.map(Either.all([textsIn(body, "data"), textsIn(body, "stringData")]), ([data, texts]) => {
    // Such a patch removes every key and then sets some, which `data` alone cannot say.
    if (body.stringData === undefined || (isPatch && body.data === null)) return body
    const encoded = Object.entries(texts)
      .filter(([, text]) => text !== undefined)
      .map(([key, text]) => [key, text === null && isPatch ? null : Encoding.encodeBase64(String(text ?? ""))])
    const { stringData: _, ...rest } = body
    return encoded.length === 0 ? rest : { ...rest, data: { ...data, ...Object.fromEntries(encoded) } }
  })
}
