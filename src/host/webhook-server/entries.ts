import * as Either from "effect/Either"
import * as Kinds from "../../kinds/Kinds.js"
import type { MutatingWebhook, WebhookClientConfig } from "../../kinds/types/AdmissionregistrationV1.js"
import type { InvalidInput } from "../../model/KubeError.js"
import type { AdmissionHook } from "../../webhook/hook.js"
import { registrationOf } from "../../webhook/registration.js"
import type { Address } from "./settings.js"

/** The API server puts this label on every namespace. */
const NAMESPACE_NAME = "kubernetes.io/metadata.name"

const isBuiltIn = (group: string): boolean => Object.values(Kinds).some((kind) => kind.group === group)

/** Where the API server calls a hook. `caBundle` is in base64. */
export const clientConfigOf = (address: Address, hook: string, caBundle: string | undefined): WebhookClientConfig => ({
  ...("url" in address ? { url: `${address.url}/${hook}` } : { service: { ...address.service, path: `/${hook}` } }),
  ...(caBundle !== undefined && { caBundle }),
})

/** Whether a call goes to this address, whatever its hook. */
export const pointsAt = (address: Address, { url, service }: WebhookClientConfig): boolean =>
  "url" in address
    ? url?.startsWith(`${address.url}/`) === true
    : service?.name === address.service.name &&
      service.namespace === address.service.namespace &&
      (service.port ?? 443) === address.service.port

/**
 * A hook's entry in its configuration. One on a built-in kind skips some namespaces, or else a dead operator's own
 * Pods could not be created. A hook that names its namespaces gets those.
 */
export const webhookOf = (
  hook: AdmissionHook<unknown>,
  clientConfig: WebhookClientConfig,
  skipNamespaces: ReadonlyArray<string>,
): Either.Either<MutatingWebhook, InvalidInput> =>
  Either.map(registrationOf(hook), (registration) => {
    const given = registration.namespaceSelector?.matchExpressions ?? []
    const namesNamespaces = given.some(({ key, operator }) => key === NAMESPACE_NAME && operator === "In")
    if (skipNamespaces.length === 0 || namesNamespaces || !isBuiltIn(hook.resource.group)) {
      return { ...registration, clientConfig }
    }
    const skip = { key: NAMESPACE_NAME, operator: "NotIn", values: [...skipNamespaces] }
    return { ...registration, clientConfig, namespaceSelector: { matchExpressions: [...given, skip] } }
  })
