import { createPrivateKey, X509Certificate } from "node:crypto"
import * as Either from "effect/Either"
import type { ClientCertificate } from "../http/dial.js"

const NOT_PEM = "`kubectl config view` hides the real one unless it is given --raw"

/** Runtimes accept a CA that is not one, and then blame the server's certificate. */
export const checkCertificate = (pem: string): Either.Either<X509Certificate, string> =>
  Either.try({ try: () => new X509Certificate(pem), catch: () => `is not a PEM certificate (${NOT_PEM})` })

/** Says which half is at fault, and why. */
export const checkPair = (
  pair: ClientCertificate,
): Either.Either<ClientCertificate, { readonly half: keyof ClientCertificate; readonly detail: string }> => {
  const certificate = checkCertificate(pair.cert)
  if (Either.isLeft(certificate)) return Either.left({ half: "cert", detail: certificate.left })
  // Go passes over other blocks, such as EC PARAMETERS or the certificate, and Deno does not.
  const pem = /-----BEGIN ([A-Z ]*PRIVATE KEY)-----.*?-----END \1-----/s.exec(pair.key)?.[0] ?? ""
  // The empty passphrase keeps OpenSSL from asking for one at the terminal.
  const key = Either.try(() => createPrivateKey({ key: pem, passphrase: "" }))
  if (Either.isLeft(key)) return Either.left({ half: "key", detail: `is not an unencrypted PEM key (${NOT_PEM})` })
  if (certificate.right.checkPrivateKey(key.right)) return Either.right({ cert: pair.cert, key: `${pem}\n` })
  return Either.left({ half: "key", detail: "does not belong to the client certificate" })
}
