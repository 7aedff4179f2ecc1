import * as Either from "effect/Either"
import type { Definition } from "../../crd/declaration.js"
import { checkFieldPaths } from "../../crd/fieldPaths.js"
import { checkPrinterColumns } from "../../crd/printerColumns.js"
import { checkSpokes, type Spoke } from "../../crd/versions.js"
import type {
  CustomResourceDefinition,
  CustomResourceDefinitionVersion,
  WebhookClientConfig,
} from "../../kinds/types/ApiextensionsV1.js"
import { refuse } from "../../model/input.js"
import { InvalidInput } from "../../model/KubeError.js"
import type { Id } from "../../model/Resource.js"
import { resourceName } from "../../model/resources.js"

/** What `CustomResource.make` or `CustomResource.versions` gives, with either Schema library. */
export interface Declared extends Id {
  readonly definition: Definition
  /** The other versions, from `CustomResource.versions`. */
  readonly spokes?: ReadonlyArray<Spoke> | undefined
  /**
   * Where the API server calls the converters: a `url` or a `service`, with the hook's path, and a `caBundle` of PEM
   * in base64. `WebhookServer.layer` sets it. With a server of your own, pass `{ ...resource, conversionWebhook }`.
   */
  readonly conversionWebhook?: WebhookClientConfig | undefined
}

const versionOf = ({ version, definition }: Declared): Either.Either<CustomResourceDefinitionVersion, InvalidInput> =>
  Either.gen(function* () {
    const { printerColumns, hasStatus, selectableFields = [], scale } = definition
    const openAPIV3Schema = yield* definition.schema()
    yield* checkFieldPaths(definition, openAPIV3Schema)
    yield* checkPrinterColumns(printerColumns, openAPIV3Schema)
    const columns = printerColumns.map(({ description, priority, ...column }) => ({
      ...column,
      ...(description === undefined ? {} : { description }),
      ...(priority === undefined ? {} : { priority }),
    }))
    const subresources = {
      ...(hasStatus && { status: {} }),
      ...(scale && {
        scale: {
          specReplicasPath: scale.specReplicasPath,
          statusReplicasPath: scale.statusReplicasPath,
          ...(scale.labelSelectorPath !== undefined && { labelSelectorPath: scale.labelSelectorPath }),
        },
      }),
    }
    return {
      name: version,
      served: true,
      storage: true,
      schema: { openAPIV3Schema },
      ...((hasStatus || scale) && { subresources }),
      ...(columns.length > 0 && { additionalPrinterColumns: columns }),
      ...(selectableFields.length > 0 && { selectableFields: selectableFields.map((jsonPath) => ({ jsonPath })) }),
    }
  })

const spokeVersionOf = ({
  resource,
  served = true,
  deprecated = false,
}: Spoke): Either.Either<CustomResourceDefinitionVersion, InvalidInput> =>
  Either.mapBoth(versionOf(resource), {
    onLeft: ({ field, detail }) => new InvalidInput({ field, detail: `in version ${resource.version}, ${detail}` }),
    onRight: (version) => ({
      ...version,
      served,
      storage: false,
      ...(deprecated !== false && { deprecated: true }),
      ...(typeof deprecated === "string" && { deprecationWarning: deprecated }),
    }),
  })

const checkWebhook = ({ url, service, caBundle }: WebhookClientConfig): Either.Either<void, InvalidInput> => {
  if ((url === undefined) === (service === undefined)) {
    return refuse("conversionWebhook", "expected either a url or a service")
  }
  // The URL is left out of the message, since it may hold a password.
  if (url !== undefined && !/^https:\/\/[^/?#@]+(\/[^?#]*)?$/.test(url)) {
    return refuse("conversionWebhook.url", "expected an https URL without a user, a query or a fragment")
  }
  return caBundle !== undefined && /[^A-Za-z0-9+/=\r\n]/.test(caBundle)
    ? refuse("conversionWebhook.caBundle", "expected PEM certificates, encoded again in base64")
    : Either.void
}

/**
 * The resource's CustomResourceDefinition, as plain JSON. With several versions the hub is stored, and `spec.conversion`
 * comes from the resource's `conversionWebhook`.
 * A Schema that Kubernetes cannot express gives an `InvalidInput` whose `field` is the path, such as `spec.ports[*].name`.
 */
export const manifest = (resource: Declared): Either.Either<CustomResourceDefinition, InvalidInput> =>
  Either.gen(function* () {
    const { definition, spokes = [], conversionWebhook: clientConfig } = resource
    const { shortNames, categories } = definition
    yield* checkSpokes(resource, spokes)
    if (clientConfig !== undefined) yield* checkWebhook(clientConfig)
    const versions = yield* Either.all([versionOf(resource), ...spokes.map(spokeVersionOf)])
    return {
      apiVersion: "apiextensions.k8s.io/v1",
      kind: "CustomResourceDefinition",
      metadata: { name: resourceName(resource) },
      spec: {
        group: resource.group,
        scope: resource.namespaced ? "Namespaced" : "Cluster",
        names: {
          kind: resource.kind,
          listKind: `${resource.kind}List`,
          plural: resource.plural,
          singular: resource.kind.toLowerCase(),
          ...(shortNames.length > 0 ? { shortNames: [...shortNames] } : {}),
          ...(categories.length > 0 ? { categories: [...categories] } : {}),
        },
        versions,
        ...(clientConfig && {
          conversion: { strategy: "Webhook", webhook: { clientConfig, conversionReviewVersions: ["v1"] } },
        }),
      },
    } satisfies CustomResourceDefinition
  })
