import * as Data from "effect/Data"
import * as Effect from "effect/Effect"
import * as Redacted from "effect/Redacted"
import { own } from "../internal/json.js"
import type { WithData } from "./Checksum.js"
import type { KubeObject } from "./object.js"
import { revealed } from "./secretData.js"

/** A Secret has no such key, or its value is not text. The error never holds a value. */
export class SecretValueError extends Data.TaggedError("SecretValueError")<{
  readonly secret: { readonly name: string | undefined; readonly namespace: string | undefined }
  readonly key: string
  readonly reason: "Missing" | "NotText"
}> {
  override get message(): string {
    const { name = "", namespace } = this.secret
    const secret = `Secret ${JSON.stringify(name)}${namespace ? ` in namespace ${JSON.stringify(namespace)}` : ""}`
    const key = JSON.stringify(this.key)
    return this.reason === "Missing" ? `${secret} has no key ${key}` : `The key ${key} of ${secret} is not UTF-8 text`
  }
}

const textOf = (base64: string): string =>
  new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(
    Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0)),
  )

/** One value of a Secret, as text. It can go into another Secret's `stringData` as it is. */
export const value = (
  secret: KubeObject & Pick<WithData, "data" | "stringData">,
  key: string,
): Effect.Effect<Redacted.Redacted, SecretValueError> =>
  Effect.suspend(() => {
    const { name, namespace } = secret.metadata ?? {}
    const error = (reason: SecretValueError["reason"]) =>
      new SecretValueError({ secret: { name, namespace }, key, reason })
    const [text, base64] = [own(secret.stringData, key), own(secret.data, key)]
    if (text !== undefined) return Effect.succeed(Redacted.make(revealed(text)))
    if (base64 === undefined) return Effect.fail(error("Missing"))
    return Effect.try({ try: () => Redacted.make(textOf(base64 ?? "")), catch: () => error("NotText") })
  })
