import * as Either from "effect/Either"
import type { CustomResourceDefinition } from "../kinds/types/ApiextensionsV1.js"
import { refuse } from "../model/input.js"
import { InvalidInput } from "../model/KubeError.js"
import { resourceName } from "../model/resources.js"
import { type Declared, manifest } from "../operations/crd/manifest.js"
import { IN_MANIFESTS_ANNOTATION } from "../webhook/installation.js"
import type { Options } from "./options.js"

/** A definition takes its objects with it, so Helm, Flux and Argo CD are told never to delete it. */
const ANNOTATIONS = {
  "helm.sh/resource-policy": "keep",
  "kustomize.toolkit.fluxcd.io/prune": "disabled",
  "argocd.argoproj.io/sync-options": "Prune=false,Delete=false",
  [IN_MANIFESTS_ANNOTATION]: "true",
}

const definitionOf = (resource: Declared): Either.Either<CustomResourceDefinition, InvalidInput> =>
  Either.mapBoth(manifest(resource), {
    onLeft: ({ field, detail }) => new InvalidInput({ field, detail: `in ${resourceName(resource)}, ${detail}` }),
    // An apply that said nothing of conversion would leave an earlier release's webhook in place.
    onRight: (definition) => ({
      ...definition,
      metadata: { ...definition.metadata, annotations: { ...ANNOTATIONS } },
      spec: { ...definition.spec, conversion: definition.spec.conversion ?? { strategy: "None" } },
    }),
  })

/** The definitions that are listed or converted. A converted one has no `caBundle`, which the webhook server adds. */
export const definitionsOf = (
  { definitions = [], webhooks }: Options,
  namespace: string,
): Either.Either<Array<CustomResourceDefinition>, InvalidInput> =>
  Either.gen(function* () {
    const converted = new Map<string, Declared>()
    for (const hook of webhooks?.hooks ?? []) {
      if (webhooks === undefined || hook.type !== "conversion") continue
      const { name, port = 443 } = webhooks.service
      const service = { name, namespace, port, path: `/${hook.name}` }
      converted.set(resourceName(hook.resource), { ...hook.resource, conversionWebhook: { service } })
    }
    const listed = new Map<string, Declared>()
    for (const [index, resource] of definitions.entries()) {
      const [name, field] = [resourceName(resource), `definitions[${index}]`]
      if (converted.has(name)) continue
      if (listed.has(name))
        return yield* refuse(field, `${name} is listed twice; join its versions with CustomResource.versions`)
      if ((resource.spokes ?? []).length > 0 && resource.conversionWebhook === undefined)
        return yield* refuse(field, `${name} has several versions, so webhooks.hooks needs its Webhook.convert`)
      listed.set(name, resource)
    }
    return yield* Either.all([...listed.values(), ...converted.values()].map(definitionOf))
  })
