import type { Identity } from "../pem.js"
import { issueClient, issueServing, makeCa } from "../x509.js"

/** A throwaway certificate authority. Its own key never leaves memory. */
export interface Authority {
  readonly cert: string
  /** A serving certificate for DNS names and IP addresses. */
  readonly server: (hosts: ReadonlyArray<string>) => Identity
  /** A client certificate, from which Kubernetes reads a user and a group. */
  readonly client: (user: string, group: string) => Identity
}

export const LOOPBACK = ["localhost", "127.0.0.1", "::1"]

const DAY = 86_400_000

/** Certificates are valid from a day before `now` until a year after it. */
export const makeAuthority = (now: number): Authority => {
  const validity = { notBefore: now - DAY, notAfter: now + 365 * DAY }
  const ca = makeCa(validity)
  return {
    cert: ca.cert,
    server: (hosts) => issueServing(ca, hosts, validity),
    client: (user, group) => issueClient(ca, user, group, validity),
  }
}
