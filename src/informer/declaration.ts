import type { Id } from "../model/Resource.js"
import type { Namespaces } from "../model/source.js"

/** What an informer will watch. It is known before the informer starts, so that permissions can follow from it. */
export interface Declaration {
  readonly resource: Id
  readonly namespace?: string | undefined
  readonly namespaces?: Namespaces | undefined
}

/** An informer's tag, or an Effect that gives an informer. Any other Effect that is made from one lacks the member. */
export interface Declared {
  readonly declaration?: Declaration | undefined
}

export const declaring = (resource: Id, { namespace, namespaces }: Omit<Declaration, "resource">): Declared => ({
  declaration: { resource, namespace, namespaces },
})

export const declarationOf = (informer: object & Declared): Declaration | undefined => informer.declaration
