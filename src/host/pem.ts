import { createPrivateKey, X509Certificate } from "node:crypto"
import * as Either from "effect/Either"

/** A certificate, with any intermediates after it, and its private key. Both are PEM. */
export interface Identity {
  readonly cert: string
  readonly key: string
}

/** Which half of an `Identity` cannot be used. It never quotes either. */
export interface BadHalf {
  readonly half: keyof Identity
  /** Completes "The certificate …" or "The key …". */
  readonly detail: string
}

export const NOT_A_CERTIFICATE = "is not a PEM certificate"

/** The certificates in a text, each in one spelling. Whatever else it holds is passed over. */
export const certificatesIn = (text: string): Array<string> =>
  (text.match(/-----BEGIN CERTIFICATE-----[^-]*-----END CERTIFICATE-----/g) ?? []).flatMap((block) =>
    Either.match(
      Either.try(() => new X509Certificate(block).toString()),
      { onLeft: () => [], onRight: (cert) => [cert] },
    ),
  )

/** Gives a certificate chain and its key with nothing around them. Go passes over other blocks, and Deno does not. */
export const checkIdentity = (given: Identity): Either.Either<Identity, BadHalf> => {
  const chain = certificatesIn(given.cert)
  if (chain[0] === undefined) return Either.left({ half: "cert", detail: NOT_A_CERTIFICATE })
  const block = /-----BEGIN ([A-Z ]*PRIVATE KEY)-----.*?-----END \1-----/s.exec(given.key)?.[0] ?? ""
  // The empty passphrase keeps OpenSSL from asking for one at the terminal.
  const key = Either.try(() => createPrivateKey({ key: block, passphrase: "" }))
  if (Either.isLeft(key)) return Either.left({ half: "key", detail: "is not an unencrypted PEM key" })
  return new X509Certificate(chain[0]).checkPrivateKey(key.right)
    ? Either.right({ cert: chain.join(""), key: `${block}\n` })
    : Either.left({ half: "key", detail: "does not belong to the certificate" })
}

export const toBase64 = (text: string): string => Buffer.from(text).toString("base64")
export const fromBase64 = (data: string | undefined): string => Buffer.from(data ?? "", "base64").toString()
