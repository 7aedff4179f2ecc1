import * as Either from "effect/Either"
import * as Option from "effect/Option"
import { describeThrown } from "../internal/thrown.js"
import type { JSONSchemaProps, ValidationRule } from "../kinds/types/ApiextensionsV1.js"
import { InvalidInput } from "../model/KubeError.js"
import type { KubeObject, Live } from "../model/object.js"
import * as Resource from "../model/Resource.js"
import { withRules } from "./cel.js"
import { makeCodec } from "./codec.js"
import { withImmutableFields } from "./immutable.js"
import { parsed, type SchemaLibrary } from "./library.js"
import { child, refuse } from "./paths.js"
import { structural } from "./structural.js"

/** A column of `kubectl get`. */
export interface PrinterColumn {
  readonly name: string
  readonly type: "string" | "integer" | "number" | "boolean" | "date"
  /** Such as `.spec.replicas` or `.status.conditions[?(@.type=="Ready")].status`. */
  readonly jsonPath: string
  readonly description?: string | undefined
  /** Above 0, the column shows only with `-o wide`. */
  readonly priority?: number | undefined
}

/** Where the scale subresource, which `kubectl scale` and autoscalers use, finds its fields. */
export interface ScalePaths {
  /** An integer, such as `.spec.replicas`. */
  readonly specReplicasPath: string
  /** An integer, such as `.status.replicas`. */
  readonly statusReplicasPath: string
  /** A string that selects the Pods, such as `.status.selector`. A HorizontalPodAutoscaler needs it. */
  readonly labelSelectorPath?: string | undefined
}

/** What declares a custom resource. `Spec` and `Status` are the types of its two Schemas. */
export interface Options<Spec, Status> extends Resource.Options {
  readonly spec: Spec
  /** Turns on the status subresource. A status is written in pieces, so each of its own fields becomes optional. */
  readonly status?: Status | undefined
  /** Other names for kubectl, such as `deploy` for Deployments. */
  readonly shortNames?: ReadonlyArray<string> | undefined
  /** Groups that kubectl can list it under, such as `all`. */
  readonly categories?: ReadonlyArray<string> | undefined
  /** Without any, kubectl shows the name and the age. */
  readonly printerColumns?: ReadonlyArray<PrinterColumn> | undefined
  /** What `kubectl explain` says of the kind. */
  readonly description?: string | undefined
  /** Up to eight strings, integers or booleans for field selectors, such as `.spec.color`. Needs Kubernetes 1.31. */
  readonly selectableFields?: ReadonlyArray<string> | undefined
  /** Turns on the scale subresource. */
  readonly scale?: ScalePaths | undefined
  /**
   * CEL rules on the whole object, which see `self.metadata.name`, `self.spec` and `self.status`. Only the server runs
   * them, on writes of the status too. An object has no status at first, so test `has(self.status)`.
   */
  readonly validations?: ReadonlyArray<ValidationRule> | undefined
}

/** What `Crd.manifest` needs beyond a resource's names. */
export interface Definition {
  readonly shortNames: ReadonlyArray<string>
  readonly categories: ReadonlyArray<string>
  readonly printerColumns: ReadonlyArray<PrinterColumn>
  readonly selectableFields?: ReadonlyArray<string> | undefined
  readonly scale?: ScalePaths | undefined
  readonly hasStatus: boolean
  /** Whether the status declares `conditions`, so that an object is not ready without them. */
  readonly hasConditions: () => boolean
  /** Whether the status declares `observedGeneration`, which `Status.set` then stamps. */
  readonly hasObservedGeneration?: (() => boolean) | undefined
  /** Works out the structural schema, which a program that only reads and writes objects never needs. */
  readonly schema: () => Either.Either<JSONSchemaProps, InvalidInput>
}

/** A resource that can also give its CustomResourceDefinition. */
export interface CustomResource<A extends KubeObject, I extends KubeObject = A> extends Resource.Resource<A, I> {
  readonly definition: Definition
}

/** An object of a custom resource, decoded or as JSON. */
export interface CustomObject<Spec, Status> extends KubeObject {
  readonly spec: Spec
  readonly status?: Partial<Status>
}

/** What a read of the resource gives: `type Website = CustomResource.Type<typeof Website>`. */
export type Type<R> = R extends { readonly codec: { readonly encode: (object: infer A) => unknown } } ? Live<A> : never

const schemaOf = <N>(
  library: SchemaLibrary<N>,
  specAst: N,
  statusAst: N | undefined,
  { description, validations = [] }: Options<unknown, unknown>,
): Either.Either<JSONSchemaProps, InvalidInput> =>
  Either.gen(function* () {
    const convert = (ast: N, path: string) =>
      Either.try({
        try: () => library.describe(ast, path),
        catch: (thrown) => new InvalidInput({ field: path, detail: describeThrown(thrown) }),
      }).pipe(Either.flatMap(Either.flatMap((json) => structural(json, path))))

    const spec = yield* convert(specAst, "spec")
    const status = statusAst && (yield* convert(statusAst, "status"))
    const [demanded] = status?.required ?? []
    if (demanded !== undefined) {
      return yield* refuse(child("status", demanded), "a status is written in pieces, so this field must be optional")
    }
    // The server fills in no defaults below a missing parent. A rule might not hold for the empty spec.
    const omissible =
      Option.isSome(parsed(library.decoder(specAst), {})) && spec["x-kubernetes-validations"] === undefined
    const root = {
      type: "object",
      ...(description === undefined ? {} : { description }),
      ...(omissible ? {} : { required: ["spec"] }),
      properties: {
        apiVersion: { type: "string" },
        kind: { type: "string" },
        metadata: { type: "object" },
      },
    }
    return yield* withImmutableFields(withRules(root, validations), omissible ? { ...spec, default: {} } : spec, status)
  })

export const declare = <A extends KubeObject, I extends KubeObject, N>(
  library: SchemaLibrary<N>,
  options: Options<{ readonly ast: N }, { readonly ast: N }>,
): CustomResource<A, I> => {
  const status = options.status && library.partial(options.status.ast)
  return {
    ...Resource.make(options),
    codec: makeCodec(library, options.spec.ast, status),
    definition: {
      shortNames: options.shortNames ?? [],
      categories: options.categories ?? [],
      printerColumns: options.printerColumns ?? [],
      selectableFields: options.selectableFields,
      scale: options.scale,
      hasStatus: status !== undefined,
      hasConditions: () => status !== undefined && library.hasField(status, "conditions"),
      schema: () => schemaOf(library, options.spec.ast, status, options),
      hasObservedGeneration: () => status !== undefined && library.hasField(status, "observedGeneration"),
    },
  }
}
