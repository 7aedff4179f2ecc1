import type * as Duration from "effect/Duration"
import type * as Layer from "effect/Layer"
import type { Hook } from "../../webhook/hook.js"

/** The Service through which the API server reaches the replicas. */
export interface ServiceReference {
  readonly name: string
  /** Defaults to the server's `namespace`. */
  readonly namespace?: string | undefined
  /** The Service's port, whose `targetPort` is the server's `port`. Defaults to 443. */
  readonly port?: number | undefined
}

/** A CA and a certificate that the server makes and renews, and keeps in a Secret. */
export interface SecretCertificates {
  /** The Secret's name. Defaults to `<name>-webhook-tls`. */
  readonly secret?: string | undefined
  /** How long a serving certificate is valid. At least 5 seconds. Defaults to 90 days. */
  readonly lifetime?: Duration.DurationInput | undefined
  /** How long a CA is valid. At least twice `lifetime`. Defaults to 10 years. */
  readonly caLifetime?: Duration.DurationInput | undefined
}

/** PEM files that somebody else renews, such as cert-manager. That somebody also sets `caBundle`. */
export interface CertificateFiles {
  /** The path of the certificate, which any intermediate certificates follow. */
  readonly cert: string
  /** The path of its unencrypted key. */
  readonly key: string
  /** Put on both configurations and on the converted definitions, such as `cert-manager.io/inject-ca-from`. */
  readonly annotations?: Readonly<Record<string, string>> | undefined
}

/**
 * Options for `layer`. Give one of `url` and `service`.
 *
 * The server makes these requests and no others. A rule for one object can have `resourceNames`: objects
 * are created by server-side apply, for which RBAC checks `patch` and `create` with the name.
 *
 * | Verbs | Resource | Name | When |
 * |---|---|---|---|
 * | `get`, `create`, `patch` | `secrets`, in `namespace` | `<name>-webhook-tls`, or `certificates.secret` | Unless `certificates` names files |
 * | `get`, `create`, `patch` | `mutatingwebhookconfigurations.admissionregistration.k8s.io` | `name` | Always |
 * | `get`, `create`, `patch` | `validatingwebhookconfigurations.admissionregistration.k8s.io` | `name` | Always |
 * | `get`, `create`, `patch` | `customresourcedefinitions.apiextensions.k8s.io` | Each converted definition | With a conversion hook |
 * | `patch` | `customresourcedefinitions/status` | The same | If the manifests hold that definition |
 * | `list` | `endpointslices.discovery.k8s.io`, in the Service's namespace | | With `service` |
 * | `get` | The resource of each hook that judges a scale | | |
 *
 * A second installation's configurations are called `<name>.<namespace>`. The server also reads the discovery document
 * of each converted resource, and asks who it is with a SelfSubjectReview, neither of which needs a rule.
 *
 * The Service must select the replicas and send `service.port` to `port`. A Pod with a conversion hook must have
 * `/readyz/webhook` as its readiness probe: `/readyz` waits for informers, whose lists wait for a ready converter.
 */
export interface Options<H extends Hook<unknown> = Hook, Provided = never, E = never, R = never> {
  /** The name of both webhook configurations, which no other operator in the cluster may have. A DNS name. */
  readonly name: string
  /** Admission and conversion hooks. Each answers at `/<its name>`. */
  readonly hooks: ReadonlyArray<H>
  /**
   * Services for the admission hooks that are built only once conversion works, such as an informer of a converted
   * resource. Provided from outside, it would wait for a converter that waits for it. The server's layer gives them too.
   */
  readonly provide?: Layer.Layer<Provided, E, R> | undefined
  /** The address to listen on. Defaults to every address, or to the host of `url` if that is a loopback address. */
  readonly host?: string | undefined
  /** The port to listen on. Defaults to 9443, or to the port of a loopback `url`. With 0 the system picks one. */
  readonly port?: number | undefined
  /** The `https://` URL at which the API server reaches this server, or a function that makes it from the port in use. */
  readonly url?: string | ((port: number) => string) | undefined
  /** The Service at which the API server reaches this server. */
  readonly service?: ServiceReference | undefined
  /** The operator's own namespace, which holds the Secret. Defaults to that of `service`, or else of the connection. */
  readonly namespace?: string | undefined
  /** Namespaces that hooks on built-in kinds skip. Defaults to `namespace`, `kube-system` and `kube-node-lease`. */
  readonly skipNamespaces?: ReadonlyArray<string> | undefined
  /** Where the certificate comes from. By default the server makes its own. */
  readonly certificates?: SecretCertificates | CertificateFiles | undefined
  /**
   * How long a stopping server still accepts calls, while the Service takes it out of its endpoints.
   * Defaults to 5 seconds with `service`, and to 0 with `url`.
   */
  readonly shutdownDelay?: Duration.DurationInput | undefined
  /** How long a caller has for each of the TLS handshake, the headers and the body. Defaults to 5 seconds. */
  readonly readTimeout?: Duration.DurationInput | undefined
}
