import * as Either from "effect/Either"
import { guardedCodec } from "./guardedCodec.js"
import { isObject, type KubeObject, keyOf, type Live } from "./object.js"
import type { Id, Resource } from "./Resource.js"

/** What the transforms of an informer or a wait show of a resource. An `update` must not take what they hide for deleted. */
export interface View {
  readonly resource: Id
  /** The plugins and the function that transform. Two views of one resource with the same ones show the same. */
  readonly transformers: ReadonlyArray<unknown>
  /** The JSON of what a reader is shown, or `undefined` if a reader would be shown nothing. It may change `json`. */
  show(json: Live): Live | undefined
  /** The very object that it has given out for this version of an object, if that is still at hand. */
  given(json: Live): Live | undefined
  /** The JSON of such an object. */
  encode(object: Live): Live | undefined
}

/** An object can outlive the informer that it came from, so this many different views of stopped informers and waits are kept. */
const MOST_CLOSED = 256

const isAlike = (one: View, other: View): boolean =>
  one.resource.plural === other.resource.plural &&
  one.resource.apiVersion === other.resource.apiVersion &&
  one.transformers.length === other.transformers.length &&
  one.transformers.every((transformer, i) => transformer === other.transformers[i])

/** The views through which a program has read from one cluster. */
export class Views {
  readonly #open = new Set<View>()
  readonly #closed = new Set<View>()

  open(view: View): void {
    this.#open.add(view)
  }

  /** Its reader has ended, or is a wait, which may end at any moment. */
  close(view: View): void {
    this.#open.delete(view)
    for (const other of this.#closed) if (isAlike(view, other)) this.#closed.delete(other)
    this.#closed.add(view)
    const [oldest] = this.#closed
    if (this.#closed.size > MOST_CLOSED && oldest !== undefined) this.#closed.delete(oldest)
  }

  of({ apiVersion, plural }: Id): Array<View> {
    return [...this.#open, ...this.#closed].filter(
      ({ resource }) => resource.plural === plural && resource.apiVersion === apiVersion,
    )
  }
}

/** The view of a reader that makes an object of the server's JSON with `decode`. */
export const viewOf = <A extends KubeObject, I extends KubeObject>(
  resource: Resource<A, I>,
  transformers: ReadonlyArray<unknown>,
  decode: (json: Live) => Either.Either<Live<A>, unknown>,
  get: (key: string) => Live<A> | undefined,
): View => {
  const encode = (object: unknown): Live | undefined => {
    const json = isObject<A>(object) ? Either.getOrUndefined(guardedCodec(resource.codec).encode(object)) : undefined
    return isObject<KubeObject>(json) ? json : undefined
  }
  return {
    resource,
    transformers,
    encode,
    show: (json) => encode(Either.getOrUndefined(decode(json))),
    given: ({ metadata }) => {
      const object = get(keyOf(metadata))
      const isIt = object?.metadata.uid === metadata.uid && object.metadata.resourceVersion === metadata.resourceVersion
      return isIt ? object : undefined
    },
  }
}
