import * as Either from "effect/Either"
import type { CustomResourceDefinition } from "../kinds/types/ApiextensionsV1.js"
import { refuse } from "../model/input.js"
import { InvalidInput } from "../model/KubeError.js"
import { resourceName } from "../model/resources.js"
import { type Declared, manifest } from "../operations/crd/manifest.js"
import { IN_MANIFESTS_ANNOTATION } from "../webhook/installation.js"
import { convertedBy } from "./grants.js"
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

/**
 * The definitions that are listed. A converted one has its converter's versions, and no `caBundle`, which the webhook
 * server adds. It must be listed too, or it would leave the manifests with its converter, and be pruned.
 */
export const definitionsOf = (
  { definitions = [], webhooks }: Options,
  namespace: string,
): Either.Either<Array<CustomResourceDefinition>, InvalidInput> =>
  Either.gen(function* () {
    const listed = new Map<string, Declared>()
    for (const [index, resource] of definitions.entries()) {
      const [name, field] = [resourceName(resource), `definitions[${index}]`]
      const isConverted = convertedBy(webhooks).some((other) => resourceName(other) === name)
      if (listed.has(name) && !isConverted)
        return yield* refuse(field, `${name} is listed twice; join its versions with CustomResource.versions`)
      if ((resource.spokes ?? []).length > 0 && resource.conversionWebhook === undefined && !isConverted)
        return yield* refuse(field, `${name} has several versions, so webhooks.hooks needs its Webhook.convert`)
      listed.set(name, resource)
    }
    for (const hook of webhooks?.hooks ?? []) {
      if (webhooks === undefined || hook.type !== "conversion") continue
      const converted = resourceName(hook.resource)
      if (!listed.has(converted)) {
        const risk =
          "or dropping its converter would take it out of the manifests, and pruning would delete its objects"
        return yield* refuse("definitions", `${converted} is converted, so list it here too, ${risk}`)
      }
      const { name, port = 443 } = webhooks.service
      const service = { name, namespace, port, path: `/${hook.name}` }
      listed.set(converted, { ...hook.resource, conversionWebhook: { service } })
    }
    return yield* Either.all([...listed.values()].map(definitionOf))
  })
