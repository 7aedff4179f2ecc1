import { isRecord } from "../internal/json.js"
import type { ObjectMeta } from "./MetaV1.js"

/** What every Kubernetes object has. A manifest may leave all of it out; see {@link Live} for what a read gives. */
export interface KubeObject {
  readonly apiVersion?: string | undefined
  readonly kind?: string | undefined
  readonly metadata?: ObjectMeta | undefined
}

/** An object as the server returned it, so with its kind and identity filled in. */
export type Live<A = KubeObject> = A & {
  readonly apiVersion: string
  readonly kind: string
  readonly metadata: ObjectMeta & {
    readonly name: string
    readonly uid: string
    readonly resourceVersion: string
    readonly creationTimestamp?: string
  }
}

/** Names one object. The namespace defaults to the connection's, and is ignored for cluster-scoped resources. */
export interface ObjectName {
  readonly name: string
  readonly namespace?: string | undefined
}

/** An object's name, or the object itself. */
export type ObjectRef = ObjectName | { readonly metadata: ObjectName }

export const nameOf = (ref: ObjectRef): ObjectName => ("metadata" in ref ? ref.metadata : ref)

/** The key that caches and queues use: `namespace/name`, or `name` for a cluster-scoped object. */
export const keyOf = (ref: ObjectRef): string => {
  const { name, namespace } = nameOf(ref)
  return namespace ? `${namespace}/${name}` : name
}

export const splitKey = (key: string): ObjectName => {
  const slash = key.indexOf("/")
  return slash < 0 ? { name: key } : { namespace: key.slice(0, slash), name: key.slice(slash + 1) }
}

/** The one place where the server's JSON is taken to have a resource's declared type. */
export const isObject = <A>(value: unknown): value is Live<A> => isRecord(value) && isRecord(value.metadata)
