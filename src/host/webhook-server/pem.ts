import { createPrivateKey, X509Certificate } from "node:crypto"
import * as Either from "effect/Either"
import type { Identity } from "../x509.js"

/** The certificates in a text, each in one spelling. Whatever else it holds is passed over. */
export const certificatesIn = (text: string): Array<string> =>
  (text.match(/-----BEGIN CERTIFICATE-----[^-]*-----END CERTIFICATE-----/g) ?? []).flatMap((block) =>
    Either.match(
      Either.try(() => new X509Certificate(block).toString()),
      { onLeft: () => [], onRight: (cert) => [cert] },
    ),
  )

/** Gives a certificate chain and its key with nothing around them, or says what is wrong without quoting either. */
export const checkIdentity = (given: Identity): Either.Either<Identity, string> => {
  const chain = certificatesIn(given.cert)
  if (chain[0] === undefined) return Either.left("the certificate is not a PEM certificate")
  const block = /-----BEGIN ([A-Z ]*PRIVATE KEY)-----.*?-----END \1-----/s.exec(given.key)?.[0] ?? ""
  // The empty passphrase keeps OpenSSL from asking for one at the terminal.
  const key = Either.try(() => createPrivateKey({ key: block, passphrase: "" }))
  if (Either.isLeft(key)) return Either.left("the key is not an unencrypted PEM key")
  return new X509Certificate(chain[0]).checkPrivateKey(key.right)
    ? Either.right({ cert: chain.join(""), key: `${block}\n` })
    : Either.left("the key does not belong to the certificate")
}

export const toBase64 = (text: string): string => Buffer.from(text).toString("base64")
export const fromBase64 = (data: string | undefined): string => Buffer.from(data ?? "", "base64").toString()
