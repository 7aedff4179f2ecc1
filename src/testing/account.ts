import * as Effect from "effect/Effect"
import * as Deploy from "../deploy/Deploy.js"
import type { InvalidInput } from "../model/KubeError.js"
import type { Account } from "./server/access.js"
import { toDocument } from "./server/document.js"

/** An operator's `Deploy.Options`, or just their `permissions`. */
export type TestPermissions = Deploy.Options | NonNullable<Deploy.Options["permissions"]>

interface Options {
  readonly permissions?: TestPermissions | undefined
  readonly connection?: { readonly namespace?: string | undefined } | undefined
}

/**
 * The service account that `Deploy.manifests` makes, with its roles and bindings. The operator's own namespace is the
 * connection's, as it is in a Pod.
 */
export const accountOf = ({ permissions, connection }: Options): Effect.Effect<Account | undefined, InvalidInput> =>
  Effect.gen(function* () {
    if (permissions === undefined) return undefined
    const deploy: Deploy.Options =
      "image" in permissions ? permissions : { name: "operator", image: "operator", permissions }
    const namespace = connection?.namespace ?? deploy.namespace ?? "default"
    const manifests = yield* Deploy.manifests({ ...deploy, namespace })
    return {
      namespace,
      user: {
        name: `system:serviceaccount:${namespace}:${deploy.name}`,
        groups: ["system:serviceaccounts", `system:serviceaccounts:${namespace}`, "system:authenticated"],
      },
      manifests: manifests.map(toDocument),
    }
  })
