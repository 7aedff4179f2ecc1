import { generateKeyPairSync, type KeyObject, randomBytes, sign, X509Certificate } from "node:crypto"

/** A certificate and its private key, both as PEM. */
export interface Identity {
  readonly cert: string
  readonly key: string
}

/** A throwaway certificate authority. Its own key never leaves memory. */
export interface Authority {
  readonly cert: string
  /** A serving certificate. IP addresses are given as their 4 or 16 bytes. */
  readonly server: (names: ReadonlyArray<string | Uint8Array>) => Identity
  /** A client certificate, from which Kubernetes reads a user and a group. */
  readonly client: (user: string, group: string) => Identity
}

/** `localhost`, 127.0.0.1 and ::1. */
export const LOOPBACK = ["localhost", Uint8Array.of(127, 0, 0, 1), new Uint8Array(16).fill(1, 15)]

const DAY = 86_400_000

// node:crypto reads certificates but cannot make them, so the few DER forms of RFC 5280 that we need are here.
const der = (tag: number, ...parts: ReadonlyArray<Uint8Array>): Buffer => {
  const body = Buffer.concat(parts)
  const { length } = body
  const size = length < 0x80 ? [length] : length < 0x100 ? [0x81, length] : [0x82, length >> 8, length & 0xff]
  return Buffer.concat([Uint8Array.of(tag, ...size), body])
}
const sequence = (...parts: ReadonlyArray<Uint8Array>): Buffer => der(0x30, ...parts)
const oid = (hex: string): Buffer => der(0x06, Buffer.from(hex, "hex"))
const bits = (unused: number, bytes: Uint8Array): Buffer => der(0x03, Uint8Array.of(unused), bytes)
const yes = (): Buffer => der(0x01, Uint8Array.of(0xff))

const OID = {
  ecdsaWithSha256: "2a8648ce3d040302",
  commonName: "550403",
  organization: "55040a",
  keyUsage: "551d0f",
  subjectAltName: "551d11",
  basicConstraints: "551d13",
  extendedKeyUsage: "551d25",
  serverAuth: "2b06010505070301",
  clientAuth: "2b06010505070302",
} as const

const time = (millis: number): Buffer => {
  const digits = `${new Date(millis).toISOString().replace(/\D/g, "").slice(0, 14)}Z`
  return digits < "2050" ? der(0x17, Buffer.from(digits.slice(2))) : der(0x18, Buffer.from(digits))
}

const attribute = (id: string, value: string): Buffer => der(0x31, sequence(oid(id), der(0x0c, Buffer.from(value))))
const extension = (id: string, value: Buffer): Buffer => sequence(oid(id), der(0x04, value))
const critical = (id: string, value: Buffer): Buffer => sequence(oid(id), yes(), der(0x04, value))

/** A new P-256 key pair. */
export const keyPair = (): { readonly publicKey: KeyObject; readonly privateKey: KeyObject } =>
  generateKeyPairSync("ec", { namedCurve: "prime256v1" })

/** Certificates are valid from a day before `now` until a year after it. */
export const makeAuthority = (now: number): Authority => {
  const own = keyPair()
  const issuer = sequence(attribute(OID.commonName, `effect-kube-${randomBytes(4).toString("hex")}`))
  const algorithm = sequence(oid(OID.ecdsaWithSha256))

  const certify = (subject: Buffer, key: KeyObject, extensions: ReadonlyArray<Buffer>): string => {
    const content = sequence(
      der(0xa0, der(0x02, Uint8Array.of(2))),
      // The leading 1 keeps the serial number positive and its encoding minimal.
      der(0x02, Uint8Array.of(1), randomBytes(15)),
      algorithm,
      issuer,
      sequence(time(now - DAY), time(now + 365 * DAY)),
      subject,
      key.export({ type: "spki", format: "der" }),
      der(0xa3, sequence(...extensions)),
    )
    return new X509Certificate(
      sequence(content, algorithm, bits(0, sign("sha256", content, own.privateKey))),
    ).toString()
  }

  const issue = (subject: Buffer, purpose: string, ...extensions: ReadonlyArray<Buffer>): Identity => {
    const { publicKey, privateKey } = keyPair()
    const digitalSignature = critical(OID.keyUsage, bits(7, Uint8Array.of(0x80)))
    const usage = extension(OID.extendedKeyUsage, sequence(oid(purpose)))
    return {
      cert: certify(subject, publicKey, [digitalSignature, usage, ...extensions]),
      key: privateKey.export({ type: "pkcs8", format: "pem" }).toString(),
    }
  }

  const certificateSigning = critical(OID.keyUsage, bits(2, Uint8Array.of(0x04)))
  return {
    cert: certify(issuer, own.publicKey, [critical(OID.basicConstraints, sequence(yes())), certificateSigning]),
    server: (names) => {
      const entries = names.map((name) => (typeof name === "string" ? der(0x82, Buffer.from(name)) : der(0x87, name)))
      const subject = sequence(attribute(OID.commonName, "kube-apiserver"))
      return issue(subject, OID.serverAuth, extension(OID.subjectAltName, sequence(...entries)))
    },
    client: (user, group) =>
      issue(sequence(attribute(OID.organization, group), attribute(OID.commonName, user)), OID.clientAuth),
  }
}
