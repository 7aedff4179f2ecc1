/** One field that would change. A side on which it is absent is `undefined`, and a Secret's value is `"<hidden>"`. */
export interface PlannedField {
  /** Such as `spec.template.spec.containers[0].image`. Conditions go by type, as in `status.conditions.Ready.reason`. */
  readonly path: string
  readonly old: unknown
  readonly new: unknown
}

/** What a release would do to one object. */
export interface PlannedChange {
  readonly verb: "create" | "update" | "delete"
  /** Such as `deployments.apps`. */
  readonly resource: string
  readonly kind: string
  /** `namespace/name`, or `name` for a cluster-scoped object. */
  readonly key: string
  /** The paths of `fields`. */
  readonly paths: ReadonlyArray<string>
  /** The fields that would change. A new object has all its fields, defaults included, and a deletion none. */
  readonly fields: ReadonlyArray<PlannedField>
  /** How many Pods a Deployment, StatefulSet or DaemonSet would replace, if it would roll. */
  readonly rolledPods?: number
}

/** A key whose run did not get to its end, so that its later steps are not in the plan. */
export interface Unplanned {
  readonly key: string
  readonly message: string
}

/** What a controller would change in a cluster. */
export interface Plan {
  /** In order of resource and key. */
  readonly changes: ReadonlyArray<PlannedChange>
  /** The keys that wait for a child, or whose object is being deleted and would be cleaned up. */
  readonly waiting: ReadonlyArray<Unplanned>
  /** The keys whose reconcile failed, as on a write that the server would refuse. */
  readonly failed: ReadonlyArray<Unplanned>
}
