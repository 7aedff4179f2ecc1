import { createPublicKey, generateKeyPairSync, type KeyObject, randomBytes, sign, X509Certificate } from "node:crypto"
import { isIP } from "node:net"
import { AsnConvert, OctetString } from "@peculiar/asn1-schema"
import * as X509 from "@peculiar/asn1-x509"
import type { Identity } from "./pem.js"

// node:crypto makes keys and reads certificates, but cannot write one. This library is the layer under @peculiar/x509,
// which would need a global `Reflect` polyfill in the user's program.

/** When a certificate is valid, in epoch milliseconds. A certificate holds whole seconds. */
export interface Validity {
  readonly notBefore: number
  readonly notAfter: number
}

const ECDSA_WITH_SHA256 = "1.2.840.10045.4.3.2"
const COMMON_NAME = "2.5.4.3"
const ORGANIZATION = "2.5.4.10"

/** A new P-256 key pair. */
export const keyPair = (): { readonly publicKey: KeyObject; readonly privateKey: KeyObject } =>
  generateKeyPairSync("ec", { namedCurve: "prime256v1" })

const nameOf = (...attributes: ReadonlyArray<readonly [type: string, value: string]>): X509.Name =>
  new X509.Name(
    attributes.map(([type, utf8String]) => {
      const value = new X509.AttributeValue({ utf8String })
      return new X509.RelativeDistinguishedName([new X509.AttributeTypeAndValue({ type, value })])
    }),
  )

const extension = (extnID: string, value: object, critical = false): X509.Extension =>
  new X509.Extension({ extnID, critical, extnValue: new OctetString(AsnConvert.serialize(value)) })

const subjectOf = (cert: string): X509.Name =>
  AsnConvert.parse(new X509Certificate(cert).raw, X509.Certificate).tbsCertificate.subject

/** Makes a key and its certificate. With no issuer, the certificate signs itself. */
const issue = (
  issuer: Identity | undefined,
  subject: X509.Name,
  { notBefore, notAfter }: Validity,
  extensions: Array<X509.Extension>,
): Identity => {
  const key = keyPair().privateKey.export({ type: "pkcs8", format: "pem" }).toString()
  const publicKey = createPublicKey(key).export({ type: "spki", format: "der" })
  const signatureAlgorithm = new X509.AlgorithmIdentifier({ algorithm: ECDSA_WITH_SHA256 })
  const tbsCertificate = new X509.TBSCertificate({
    version: X509.Version.v3,
    // The leading 1 keeps the serial number positive and its encoding minimal.
    serialNumber: Uint8Array.of(1, ...randomBytes(15)).buffer,
    signature: signatureAlgorithm,
    issuer: issuer ? subjectOf(issuer.cert) : subject,
    validity: new X509.Validity({ notBefore: new Date(notBefore), notAfter: new Date(notAfter) }),
    subject,
    subjectPublicKeyInfo: AsnConvert.parse(publicKey, X509.SubjectPublicKeyInfo),
    extensions: new X509.Extensions(extensions),
  })
  const signature = sign("sha256", new Uint8Array(AsnConvert.serialize(tbsCertificate)), issuer?.key ?? key)
  const signatureValue = Uint8Array.from(signature).buffer
  const der = AsnConvert.serialize(new X509.Certificate({ tbsCertificate, signatureAlgorithm, signatureValue }))
  return { cert: new X509Certificate(Buffer.from(der)).toString(), key }
}

const usages = (purpose: string): Array<X509.Extension> => [
  extension(X509.id_ce_keyUsage, new X509.KeyUsage(X509.KeyUsageFlags.digitalSignature), true),
  extension(X509.id_ce_extKeyUsage, new X509.ExtendedKeyUsage([purpose])),
]

/** A new CA. Its name is random, since a verifier picks a CA from a bundle by name. */
export const makeCa = (validity: Validity): Identity =>
  issue(undefined, nameOf([COMMON_NAME, `effect-kube-${randomBytes(8).toString("hex")}`]), validity, [
    extension(X509.id_ce_basicConstraints, new X509.BasicConstraints({ cA: true }), true),
    extension(X509.id_ce_keyUsage, new X509.KeyUsage(X509.KeyUsageFlags.keyCertSign), true),
  ])

/** A serving certificate for DNS names and IP addresses. */
export const issueServing = (ca: Identity, hosts: ReadonlyArray<string>, validity: Validity): Identity => {
  const names = hosts.map((host) => new X509.GeneralName(isIP(host) ? { iPAddress: host } : { dNSName: host }))
  return issue(ca, nameOf([COMMON_NAME, "effect-kube server"]), validity, [
    ...usages(X509.id_kp_serverAuth),
    extension(X509.id_ce_subjectAltName, new X509.SubjectAlternativeName(names)),
  ])
}

/** A client certificate, from which Kubernetes reads a user and a group. */
export const issueClient = (ca: Identity, user: string, group: string, validity: Validity): Identity =>
  issue(ca, nameOf([ORGANIZATION, group], [COMMON_NAME, user]), validity, usages(X509.id_kp_clientAuth))

/** Throws if the text is not a certificate. */
export const validityOf = (cert: string): Validity => {
  const { validFrom, validTo } = new X509Certificate(cert)
  return { notBefore: Date.parse(validFrom), notAfter: Date.parse(validTo) }
}
