import * as Either from "effect/Either"
import type { InvalidInput } from "../model/KubeError.js"
import type { KubeObject } from "../model/object.js"
import type { Id } from "../model/Resource.js"
import type { CustomResource, Definition } from "./declaration.js"
import { refuse } from "./paths.js"

/** JSON of which any field, at any depth, may be missing. It is what a converter takes and gives. */
export type PartialJson<A> =
  A extends ReadonlyArray<infer Item>
    ? ReadonlyArray<PartialJson<Item>>
    : A extends object
      ? { readonly [K in keyof A]?: PartialJson<A[K]> | undefined }
      : A

/**
 * A version other than the hub, with its converters. They are pure functions of JSON that has been neither decoded nor
 * defaulted, and in which any field may be missing. What they do not return is lost. `apiVersion` is set for them, and
 * of the metadata they may change only labels and annotations.
 */
export interface Spoke<Json = KubeObject, HubJson = KubeObject> {
  /** What `CustomResource.make` gives for this version. */
  readonly resource: Id & {
    readonly definition: Definition
    readonly codec: {
      decode(json: unknown): Either.Either<unknown, string>
      encode(object: unknown): Either.Either<Json, string>
    }
  }
  toHub(object: PartialJson<NoInfer<Json>>): PartialJson<HubJson>
  fromHub(object: PartialJson<HubJson>): PartialJson<NoInfer<Json>>
  /** With false, clients cannot use this version, but objects stored in it can still be read. Defaults to true. */
  readonly served?: boolean | undefined
  /** Has the server warn the clients of this version, with your own text if it is a string. Defaults to false. */
  readonly deprecated?: boolean | string | undefined
}

/** A resource with several versions. Everything but `Crd` and `Webhook.convert` treats it as its hub. */
export interface Versioned<A extends KubeObject, I extends KubeObject = A> extends CustomResource<A, I> {
  readonly spokes: ReadonlyArray<Spoke>
}

/**
 * Joins the versions of one resource. The hub is the version that is stored and that controllers use, and each spoke
 * converts to and from it. Serve the converters with `Webhook.convert`.
 */
export const versions = <A extends KubeObject, I extends KubeObject, Jsons extends ReadonlyArray<KubeObject>>(options: {
  readonly hub: CustomResource<A, I>
  readonly spokes: { readonly [K in keyof Jsons]: Spoke<Jsons[K], NoInfer<I>> }
}): Versioned<A, I> => ({ ...options.hub, spokes: [...options.spokes] })

const SHARED_NAMES = ["group", "kind", "plural", "namespaced"] as const

/** The server's limit for a `deprecationWarning`, in bytes. */
const LONGEST_WARNING = 256

/** Checks that the spokes are other versions of the hub's resource, each declared once. */
export const checkSpokes = (hub: Id, spokes: ReadonlyArray<Spoke>): Either.Either<void, InvalidInput> => {
  const seen = new Set([hub.version])
  for (const [index, { resource, deprecated }] of spokes.entries()) {
    const path = `spokes[${index}]`
    const name = SHARED_NAMES.find((shared) => resource[shared] !== hub[shared])
    if (name === "namespaced") return refuse(`${path}.resource`, "its scope differs from the hub's")
    if (name !== undefined) {
      return refuse(`${path}.resource`, `its ${name} is "${resource[name]}", but the hub's is "${hub[name]}"`)
    }
    if (seen.has(resource.version)) return refuse(`${path}.resource`, `version ${resource.version} is declared twice`)
    seen.add(resource.version)
    if (typeof deprecated !== "string") continue
    if (
      deprecated === "" ||
      new TextEncoder().encode(deprecated).length > LONGEST_WARNING ||
      /\p{C}/u.test(deprecated)
    ) {
      return refuse(`${path}.deprecated`, `a warning is one line of 1 to ${LONGEST_WARNING} bytes`)
    }
  }
  return Either.void
}
