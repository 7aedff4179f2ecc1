import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import type { Definition } from "../crd/declaration.js"
import { at, isRecord, type JsonRecord, own } from "../internal/json.js"
import { isBuiltIn } from "../model/groups.js"
import { convertStatus } from "../model/guardedCodec.js"
import { type ClientError, InvalidInput } from "../model/KubeError.js"
import type { KubeObject, Live } from "../model/object.js"
import type { Id, Resource } from "../model/Resource.js"
import { Client } from "../writes/Client.js"
import { checkValues } from "../writes/values.js"
import type { Input } from "./condition.js"
import { recordOf } from "./parts.js"
import { asOwner, type OwnOptions, patchToSet, writeStatus } from "./writeStatus.js"

type StatusOf<A> = "status" extends keyof A ? NonNullable<A["status"]> : JsonRecord

/** What {@link set} takes: some fields of the status of `A`, and conditions as `Conditions.set` takes them. */
export type Update<A> = {
  readonly [Name in keyof StatusOf<A> as Exclude<Name, "conditions">]?: StatusOf<A>[Name] | null | undefined
} & { readonly conditions?: Input | ReadonlyArray<Input> | undefined }

/** The built-in kinds whose status has an `observedGeneration`. A Pod's is the kubelet's, whoever else writes there. */
const OBSERVING =
  /^(DaemonSet|Deployment|HorizontalPodAutoscaler|PodDisruptionBudget|ReplicaSet|ReplicationController|StatefulSet|ValidatingAdmissionPolicy)$/

const hasObservedGeneration = ({ group, kind, definition }: Id & { readonly definition?: Definition }): boolean =>
  definition?.hasObservedGeneration?.() ?? (isBuiltIn(group) && OBSERVING.test(kind))

const pick = (record: JsonRecord, names: ReadonlyArray<string>): JsonRecord =>
  Object.fromEntries(names.flatMap((name) => (own(record, name) == null ? [] : [[name, record[name]]])))

/**
 * Sets some fields of an object's status, and some of its conditions, in one request. It sends nothing if they are
 * already so. The caller owns what it names, and every other field and type of condition is left alone.
 *
 * - A field is replaced whole, so a nested object or map loses the keys that it is not given.
 * - A field that is given as `undefined` or `null` is removed. Leave its name out to keep it.
 * - `observedGeneration` is set to the generation of `object`, if the status has that field and it is not given.
 *
 * `object` gives the identity and the generation, and may be stale. Fails with `NotFound` if it is gone, even if another
 * has taken its name, and with `InvalidInput` if the resource has no status subresource or the server prunes a field.
 *
 * @example
 * yield* Status.set(Database, db, { phase: "Running", conditions: { type: "Ready", status: "True", reason: "Up" } })
 */
export const set = <A extends KubeObject, I extends KubeObject>(
  resource: Resource<A, I>,
  object: Live<NoInfer<A>>,
  status: Update<NoInfer<A>>,
  options?: OwnOptions,
): Effect.Effect<void, ClientError, Client> =>
  Effect.gen(function* () {
    const refuse = (detail: string): InvalidInput => new InvalidInput({ field: resource.kind, detail })
    if (!isRecord(status)) return yield* refuse('expected fields of its status, such as { phase: "Running" }')
    const names = Object.keys(status).filter((name) => name !== "conditions")
    const encode = (from: unknown): Either.Either<JsonRecord, string> =>
      Either.map(convertStatus(resource.codec, "encode", object, pick(recordOf(from), names)), recordOf)
    const encoded = yield* Either.mapLeft(encode(status), refuse)
    yield* checkValues({ status: encoded })
    const { generation } = object.metadata
    const isStamped =
      generation !== undefined && hasObservedGeneration(resource) && !names.includes("observedGeneration")
    const fields = { ...encoded, ...(isStamped && { observedGeneration: generation }) }

    /** A Schema may give a field another name in JSON, which only a stored value shows for one that is to go. */
    const storedNames = (latest: Live): ReadonlyArray<string> => {
      if (Object.values(encoded).filter((value) => value !== undefined).length >= names.length) return []
      const decoded = convertStatus(resource.codec, "decode", latest, at(latest, "status") ?? {})
      return Either.match(Either.flatMap(decoded, encode), { onLeft: () => names, onRight: Object.keys })
    }
    const fieldsFor = (latest: Live): JsonRecord => ({
      ...Object.fromEntries(storedNames(latest).map((name) => [name, undefined])),
      ...fields,
    })
    const client = yield* Client
    const patch = yield* patchToSet(object, status.conditions ?? [], options)
    yield* asOwner(patch, options, (owning) => writeStatus(client, resource, object, patch, owning, fieldsFor))
  })
