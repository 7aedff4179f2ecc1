// What an operator's manifests and its webhook server agree on. Clusters keep these names from release to release.

/** On a webhook configuration: the namespace of the installation that it belongs to. */
export const NAMESPACE_ANNOTATION = "effect-kube/namespace"

/** On a definition that the manifests hold. The webhook server then leaves its versions to them. */
export const IN_MANIFESTS_ANNOTATION = "effect-kube/in-manifests"

/** The configurations' name for an installation that does not have the server's plain `name`. */
export const qualifiedName = (name: string, namespace: string): string => `${name}.${namespace}`

/** The configurations' name in the manifests. Only one namespace of a cluster can get the plain one. */
export const nameInManifests = (name: string, namespace: string): string =>
  namespace === `${name}-system` ? name : qualifiedName(name, namespace)
