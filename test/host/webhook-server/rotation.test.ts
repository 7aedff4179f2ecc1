import { X509Certificate } from "node:crypto"
import { expect, it } from "vitest"
import { certificatesIn } from "../../../src/host/pem.js"
import { bundleOf, firstCertificates, renew, withoutCaKeys } from "../../../src/host/webhook-server/rotation.js"
import { validityOf } from "../../../src/host/x509.js"

const DAY = 86_400_000
const START = Date.UTC(2030, 0, 1)
const policy = { hosts: ["hook.ns.svc"], lifetime: 90 * DAY, caLifetime: 360 * DAY }
const always = () => true

const isValid = (cert, now) => validityOf(cert).notBefore <= now && now < validityOf(cert).notAfter
const trusts = (bundle, { cert }, now) =>
  isValid(cert, now) &&
  certificatesIn(bundle).some(
    (ca) => isValid(ca, now) && new X509Certificate(cert).verify(new X509Certificate(ca).publicKey),
  )

it("a certificate is renewed with a third of its life left, by the same CA", () => {
  const first = firstCertificates(policy, START, [])
  expect(renew(first, policy, START + 59 * DAY, always).serving).toBe(first.serving)
  const renewed = renew(first, policy, START + 60 * DAY, always)
  expect(renewed.serving).not.toEqual(first.serving)
  expect(bundleOf(renewed)).toBe(bundleOf(first))
})

it("over two years, a bundle and a certificate that are a step apart always fit, and old CAs leave", () => {
  let before = firstCertificates(policy, START, [])
  const cas = new Set()
  for (let now = START; now < START + 720 * DAY; now += 8 * DAY) {
    const after = renew(before, policy, now, (cert) => bundleOf(before).includes(cert))
    expect(trusts(bundleOf(before), after.serving, now), "the bundle lags").toBe(true)
    expect(trusts(bundleOf(after), before.serving, now), "a replica lags").toBe(true)
    expect(certificatesIn(bundleOf(after)).length).toBeLessThanOrEqual(2)
    cas.add(after.ca.cert)
    before = after
  }
  expect(cas.size).toBe(3)
})

it("a new CA does not sign while it is not registered", () => {
  const first = firstCertificates(policy, START, [])
  const later = [250, 300, 350].reduce((state, day) => renew(state, policy, START + day * DAY, () => false), first)
  expect(later.ca.cert).toBe(first.ca.cert)
  expect(bundleOf(later)).toContain(later.next.cert)
})

it("after a stop that outlasts everything, the first step gives a certificate that works", () => {
  const now = START + 1000 * DAY
  const renewed = renew(firstCertificates(policy, START, []), policy, now, () => false)
  expect(trusts(bundleOf(renewed), renewed.serving, now)).toBe(true)
})

it("when the Secret is deleted, the old certificate serves until a new CA is trusted", () => {
  const first = firstCertificates(policy, START, [])
  const announced = renew(withoutCaKeys(first, policy, START), policy, START, always)
  expect(announced.serving).toBe(first.serving)
  const changed = renew(announced, policy, START + 300_000, always)
  expect(trusts(bundleOf(announced), changed.serving, START + 300_000)).toBe(true)
  expect(trusts(bundleOf(renew(changed, policy, START + DAY, always)), first.serving, START + DAY)).toBe(false)
})

it("a new address is added beside the old one", () => {
  const { serving } = renew(firstCertificates(policy, START, []), { ...policy, hosts: ["::1"] }, START, always)
  const certificate = new X509Certificate(serving.cert)
  expect([certificate.checkHost("hook.ns.svc"), certificate.checkIP("::1")]).toEqual(["hook.ns.svc", "::1"])
})
