import type * as Redacted from "effect/Redacted"
import type { Live } from "../model/object.js"
import type { Fields, Labels } from "../model/selectors.js"

/** Which objects to list or watch. */
export interface ListOptions {
  /** Leave it out for all namespaces. */
  readonly namespace?: string | undefined
  readonly labels?: Labels | undefined
  readonly fields?: Fields | undefined
  /** Objects per request. Defaults to 500. */
  readonly pageSize?: number | undefined
  /** A list with more objects than this fails with `LimitExceeded`. Defaults to 1,000,000. */
  readonly maxObjects?: number | undefined
  /** So does a list whose JSON is longer than this in all, a character counting as one byte. Defaults to 1 GiB. */
  readonly maxBytes?: number | undefined
}

/** One complete, consistent list. */
export interface ListResult<A> {
  readonly items: ReadonlyArray<Live<A>>
  readonly resourceVersion: string
}

/** Options that every write has. */
export interface WriteOptions {
  /** Has the server check the write and answer as usual, but store nothing. */
  readonly dryRun?: boolean | undefined
  /** Who owns the written fields. Defaults to the controller's name inside a reconcile, else `"effect-kube"`. */
  readonly fieldManager?: string | undefined
}

/** Options for `create`. */
export interface CreateOptions extends WriteOptions {
  /**
   * Makes this object the child's controlling owner, and lends it its namespace. Fails with `InvalidInput` if another
   * live object controls the child, or if it would create a child of an owner that is being deleted in the foreground.
   */
  readonly owner?: Live | undefined
  /**
   * The manifest names `owner` by the labels of a remote child, and gets no owner reference.
   * @internal
   */
  readonly remote?: boolean | undefined
}

/** Options for `update` and `patch`. */
export interface UpdateOptions extends WriteOptions {
  /** Writes the status, and nothing else. */
  readonly subresource?: "status" | undefined
  /**
   * Inside a reconcile: hides this write's echo even though the write has no version precondition.
   * Set it only if the write is sure to change the object, or somebody else's change may be hidden.
   */
  readonly claim?: boolean | undefined
}

/** Options for `apply`. */
export interface ApplyOptions extends CreateOptions, UpdateOptions {
  /** Takes over fields that other managers own. Defaults to true inside a reconcile, else false. */
  readonly force?: boolean | undefined
  /**
   * With `owner`: takes an object that has no controller and that this field manager has never written. Without it,
   * such an object is somebody's own, and the apply fails with `InvalidInput`.
   */
  readonly adopt?: boolean | undefined
}

/** Options for `delete`. */
export interface DeleteOptions {
  /** Fails with `Conflict` unless the object still has these. An object that was read needs no `uid` here. */
  readonly preconditions?:
    | { readonly uid?: string | undefined; readonly resourceVersion?: string | undefined }
    | undefined
  /** What becomes of the object's dependents. */
  readonly propagation?: "Background" | "Foreground" | "Orphan" | undefined
  readonly gracePeriodSeconds?: number | undefined
  /** Has the server check the request, but delete nothing. */
  readonly dryRun?: boolean | undefined
}

/** Any part of `A`. In a merge patch, `null` removes a field. */
export type DeepPartial<A, Extra = never> =
  A extends ReadonlyArray<infer Item>
    ? ReadonlyArray<DeepPartial<Item, Extra>>
    : A extends Redacted.Redacted<unknown>
      ? A
      : A extends object
        ? { readonly [K in keyof A]?: DeepPartial<A[K], Extra> | Extra | undefined }
        : A

/** One step of a JSON Patch (RFC 6902). */
export type JsonPatchOperation =
  | { readonly op: "add" | "replace" | "test"; readonly path: string; readonly value: unknown }
  | { readonly op: "remove"; readonly path: string }
  | { readonly op: "move" | "copy"; readonly path: string; readonly from: string }

/** A patch. Strategic patches work on built-in kinds only, and may hold directives such as `$patch`. */
export type Patch<I> =
  | { readonly type: "merge"; readonly body: DeepPartial<I, null> }
  | { readonly type: "strategic"; readonly body: object }
  | { readonly type: "json"; readonly body: ReadonlyArray<JsonPatchOperation> }
