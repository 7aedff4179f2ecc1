import type { Identity } from "../pem.js"
import { issueServing, makeCa, type Validity, validityOf } from "../x509.js"

// A change of CA takes three steps, so that the API server trusts every replica throughout:
//
//   1. `next` is made, and joins the bundle.
//   2. Once the bundle has been registered for `propagationDelay`, `next` becomes `ca` and signs a new certificate.
//   3. The old CA stays in `retired` until no replica can still be serving a certificate of its.

/** What the replicas share. Times are epoch milliseconds. */
export interface Certificates {
  /** Absent if it was damaged. */
  readonly serving: Identity | undefined
  /** The names and addresses in `serving`. */
  readonly hosts: ReadonlyArray<string>
  /** The CA that signed `serving`. It has no key if the Secret was deleted. */
  readonly ca: { readonly cert: string; readonly key?: string | undefined }
  readonly next?: (Identity & { readonly signsFrom?: number | undefined }) | undefined
  readonly retired: ReadonlyArray<{ readonly cert: string; readonly until: number }>
}

/** Certificates that can be served. */
export interface Issued extends Certificates {
  readonly serving: Identity
}

/** What certificates to make. Times are in milliseconds. */
export interface Policy {
  readonly hosts: ReadonlyArray<string>
  readonly lifetime: number
  readonly caLifetime: number
}

const MINUTE = 60_000
const HOUR = 60 * MINUTE

/** How often each replica reads the Secret. */
export const checkInterval = ({ lifetime }: Policy): number => Math.min(10_000, lifetime / 20)

/** How long every API server gets to load a new bundle. */
const propagationDelay = ({ lifetime }: Policy): number => Math.min(5 * MINUTE, lifetime / 10)

/** How long a CA whose key is gone stays trusted. It may have been deleted because it leaked. */
const gracePeriod = ({ lifetime }: Policy): number => Math.min(HOUR, lifetime)

/** Starts early, for an API server whose clock is behind. */
const validFor = (lifetime: number, now: number): Validity => ({
  notBefore: now - Math.min(HOUR, lifetime / 10),
  notAfter: now + lifetime,
})

const isDue = (cert: string, now: number): boolean => {
  const { notBefore, notAfter } = validityOf(cert)
  return notAfter - now <= (notAfter - notBefore) / 3
}

const hasExpired = (cert: string, now: number): boolean => validityOf(cert).notAfter <= now

/** Every CA that the API server must trust, as PEM. */
export const bundleOf = ({ ca, next, retired }: Certificates): string =>
  [ca, ...(next ? [next] : []), ...retired].map(({ cert }) => cert).join("")

/** The first certificates. The CAs that are `registered` stay for a while, since other replicas may still depend on them. */
export const firstCertificates = (policy: Policy, now: number, registered: ReadonlyArray<string>): Issued => {
  const ca = makeCa(validFor(policy.caLifetime, now))
  return {
    serving: issueServing(ca, policy.hosts, validFor(policy.lifetime, now)),
    hosts: policy.hosts,
    ca,
    retired: registered.map((cert) => ({ cert, until: now + gracePeriod(policy) })),
  }
}

/** What a running replica stores when the Secret has been deleted: no CA key survives, so a change of CA begins. */
export const withoutCaKeys = (known: Certificates, policy: Policy, now: number): Certificates => ({
  ...known,
  ca: { cert: known.ca.cert },
  next: undefined,
  // Another replica may have begun to serve a certificate of `next`.
  retired: [...known.retired, ...(known.next ? [{ cert: known.next.cert, until: now + gracePeriod(policy) }] : [])],
})

/**
 * Takes the steps that are due. `isRegistered` says whether every registered bundle has a CA.
 * Nothing changes in what it has just returned, so replicas agree.
 */
export const renew = (
  current: Certificates,
  policy: Policy,
  now: number,
  isRegistered: (cert: string) => boolean,
): Issued => {
  const { serving, ca } = current
  const retired = current.retired.filter(({ until }) => until > now)
  const hasHosts = policy.hosts.every((host) => current.hosts.includes(host))
  // While a rollout changes the address, the old replicas still need theirs.
  const hosts = hasHosts ? policy.hosts : [...new Set([...current.hosts, ...policy.hosts])]
  const signedBy = (signer: Identity): Pick<Issued, "serving" | "hosts" | "ca"> => ({
    serving: issueServing(signer, hosts, validFor(policy.lifetime, now)),
    hosts,
    ca: { cert: signer.cert, key: signer.key },
  })
  const newCa = (): Identity => makeCa(validFor(policy.caLifetime, now))
  const changeCa = (signer: Identity): Issued => {
    const lastUse = ca.key && serving ? validityOf(serving.cert).notAfter : now + gracePeriod(policy)
    const until = Math.min(lastUse, validityOf(ca.cert).notAfter)
    return { ...signedBy(signer), retired: until > now ? [...retired, { cert: ca.cert, until }] : retired }
  }

  // After a long stop, `next` may be too old to be worth using.
  let next = current.next && !isDue(current.next.cert, now) ? current.next : undefined
  if (next === undefined && (ca.key === undefined || isDue(ca.cert, now))) next = newCa()
  if (next && next.signsFrom === undefined && isRegistered(next.cert)) {
    next = { ...next, signsFrom: now + propagationDelay(policy) }
  }
  if (next && (hasExpired(ca.cert, now) || (next.signsFrom !== undefined && next.signsFrom <= now))) {
    return changeCa(next)
  }
  const canWait = (cert: string): boolean => !(ca.key === undefined ? hasExpired : isDue)(cert, now)
  if (serving && hasHosts && canWait(serving.cert)) return { ...current, serving, next, retired }
  return ca.key === undefined ? changeCa(next ?? newCa()) : { ...signedBy({ ...ca, key: ca.key }), next, retired }
}
