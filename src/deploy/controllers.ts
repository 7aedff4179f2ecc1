// The permissions that follow from a controller's options.
import * as Either from "effect/Either"
import type { Described, Uses } from "../controller/options.js"
import { resourceOf } from "../controller/references/cache.js"
import { type Declaration, declarationOf } from "../informer/declaration.js"
import { isRecord } from "../internal/json.js"
import * as Kinds from "../kinds/Kinds.js"
import { InvalidInput } from "../model/KubeError.js"
import type { Id } from "../model/Resource.js"
import type { Permissions } from "./options.js"

type Namespaces = Permissions["namespaces"]

const isResource = (value: object): value is Id => "plural" in value

/** Where an informer names its namespaces, it needs no others. */
const namespacesOf = ({ namespace, namespaces }: Declaration, otherwise: Namespaces): Namespaces =>
  namespace ? [namespace] : Array.isArray(namespaces) ? namespaces : otherwise

const forInformer = (informer: Declaration, otherwise: Namespaces): Permissions => ({
  namespaces: namespacesOf(informer, otherwise),
  watches: [
    informer.resource,
    ...(isRecord(informer.namespaces) && "labels" in informer.namespaces ? [Kinds.Namespace] : []),
  ],
})

const forController = (uses: Uses, given: Namespaces): Either.Either<Array<Permissions>, InvalidInput> => {
  const { children = [], reads = [], owns = [], watches = [] } = uses
  const primary = isResource(uses.for) ? { resource: uses.for } : declarationOf(uses.for)
  if (primary === undefined) {
    const detail = `the \`for\` of controller ${uses.name} does not say its resource. Give it a resource, a tag, or Informer.make(…) itself`
    return Either.left(new InvalidInput({ field: "permissions.controllers", detail }))
  }
  const owner = primary.resource
  if (isResource(uses.for) && owner.namespaced && given !== undefined) {
    const detail = `controller ${uses.name} watches every namespace, which Roles cannot allow. Give it for: Informer.make(${owner.kind}, { namespaces }), or leave out namespaces here`
    return Either.left(new InvalidInput({ field: "permissions.namespaces", detail }))
  }
  const home = namespacesOf(primary, given)
  // The children and references of a cluster-scoped object are watched everywhere.
  const beside = owner.namespaced ? home : undefined
  const hasFinalizer = uses.cleanup !== undefined || children.some(({ remote }) => remote)
  return Either.right([
    {
      ...forInformer(primary, given),
      finalizes: hasFinalizer ? [owner] : [],
      setsConditions: uses.condition ? [owner] : [],
    },
    ...[...owns, ...watches].flatMap((entry) => declarationOf(entry) ?? []).map((one) => forInformer(one, given)),
    ...children.map(
      ({ resource, remote }): Permissions => ({
        namespaces: remote === true ? undefined : remote || beside,
        watches: [resource],
        applies: [remote ? resource : { resource, owner }],
        deletes: [resource],
      }),
    ),
    ...reads.map(
      (entry): Permissions => ({
        namespaces: "namespaces" in entry ? entry.namespaces : beside,
        watches: [resourceOf(entry)],
        gets: [resourceOf(entry)],
      }),
    ),
  ])
}

const usesOf = (controller: Described | Uses): Uses => ("uses" in controller ? controller.uses : controller)

/** The permissions, each followed by those of its `controllers`. */
export const withControllers = (all: ReadonlyArray<Permissions>): Either.Either<Array<Permissions>, InvalidInput> =>
  Either.map(
    Either.all(
      all.flatMap((one) => [
        Either.right([one]),
        ...(one.controllers ?? []).map((controller) => forController(usesOf(controller), one.namespaces)),
      ]),
    ),
    (lists) => lists.flat(),
  )
