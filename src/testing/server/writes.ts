import { sameJson } from "../../internal/json.js"
import { keyOf } from "../../model/object.js"
import type { Access } from "./access.js"
import type { Admission } from "./admission.js"
import { decode } from "./builtIn/decode.js"
import { allocateService } from "./builtIn/services.js"
import type { Call } from "./call.js"
import type { Served } from "./catalog.js"
import { checkApplied } from "./custom/applied.js"
import { asRead, asStored, firstStatus, withDefaults } from "./defaults.js"
import { isFinished } from "./deletion.js"
import { type Document, toDocument, withMetadata } from "./document.js"
import { type Author, apply, trackUpdate } from "./managers.js"
import { jsonPatch, mergePatch, strategicPatch } from "./patches.js"
import { cause, conflict, invalid, notFound, Refusal } from "./refusals.js"
import type { Subject } from "./reviews.js"
import type { Storage, Stored } from "./storage.js"
import { validate } from "./validation.js"

export interface Written {
  readonly created: boolean
  readonly object: Document
}

/** The part of an object whose changes raise its generation. */
const intentOf = (served: Served, { metadata, status, apiVersion: _, ...content }: Document): unknown => [
  content,
  !served.hasStatus && status,
  served.name === "deployments.apps" && metadata.annotations,
  served.name === "endpointslices.discovery.k8s.io" && metadata.labels,
]

const timeless = (object: Document): unknown => ({
  ...object,
  apiVersion: undefined,
  metadata: {
    ...object.metadata,
    managedFields: object.metadata.managedFields?.map((entry) => ({ ...entry, time: undefined })),
  },
})

const subjectOf = (object: Document, live: Stored | undefined): Subject => ({
  operation: live ? "UPDATE" : "CREATE",
  object,
  oldObject: live?.object,
})

/** One create, update or patch, from its body to storage. */
export class Write {
  private readonly author: Author

  constructor(
    private readonly storage: Storage,
    private readonly served: Served,
    private readonly call: Call,
    time: string,
    private readonly mutate: Admission["mutate"],
    private readonly access: Access,
  ) {
    this.author = { served, time, manager: call.query.fieldManager ?? "unknown", subresource: call.subresource }
  }

  create(): Written {
    const given = this.read(this.call.body)
    if (given.metadata.resourceVersion) {
      throw new Refusal(500, "resourceVersion should not be set on objects to be created")
    }
    return this.track(undefined, given)
  }

  update(): Written {
    const { served, call } = this
    const given = this.read(call.body)
    const { name = "", uid, resourceVersion } = given.metadata
    const live = this.find(name)
    if (!live && (!served.createsOnUpdate || call.subresource)) throw notFound(served, name)
    if (uid && uid !== live?.uid) throw conflict(served, name, "the UID in the precondition is not the object's")
    if (live && !resourceVersion && served.needsVersion) {
      throw invalid(served.kind, name, [cause("metadata.resourceVersion", "Invalid", "an update must carry one")])
    }
    return this.track(live, given)
  }

  patch(): Written {
    const { served } = this
    const { name = "", contentType, body } = this.call
    const live = this.find(name)
    if (contentType === "application/apply-patch+yaml") return this.apply(name, live)
    const strategic = contentType === "application/strategic-merge-patch+json" && !served.custom
    const json = contentType === "application/json-patch+json"
    if (!strategic && !json && contentType !== "application/merge-patch+json") {
      throw new Refusal(415, `${served.name} cannot be patched with ${JSON.stringify(contentType)}`)
    }
    if (!live) throw notFound(served, name)
    const target = { ...live.object, apiVersion: served.apiVersion }
    const patch = strategic ? strategicPatch : json ? jsonPatch : mergePatch
    return this.track(live, this.read(patch(target, body, served.shape)))
  }

  private apply(name: string, live: Stored | undefined): Written {
    const { served, call } = this
    if (!call.query.fieldManager) {
      throw invalid("PatchOptions", "", [cause("fieldManager", "Required", "an apply must name its manager")])
    }
    if (!live && call.subresource) throw notFound(served, name)
    const given = this.read(call.body)
    if (!given.kind || !given.apiVersion) throw new Refusal(400, "an applied object must have its kind and apiVersion")
    if (given.metadata.managedFields) throw new Refusal(400, "an applied object may not have metadata.managedFields")
    if (!live && given.metadata.uid)
      throw conflict(served, name, "uid mismatch: it names one, but there is no such object")
    if (call.subresource !== "scale") checkApplied(served, call.body)
    const force = call.query.force === "true"
    const next = apply(this.author, live?.object, given, force, (merged) => this.confine(live, merged, true))
    return this.store(live, next, given)
  }

  private find(name: string): Stored | undefined {
    const stored = this.storage.get(this.served.name, keyOf({ name, namespace: this.call.namespace }))
    return stored && { ...stored, object: asRead(this.served, stored.object) }
  }

  private read(json: unknown): Document {
    const { served, call } = this
    const object = toDocument(decode(served, call, json))
    const agree = (what: string, given: unknown, expected: string | undefined): void => {
      if (given === undefined || given === expected) return
      throw new Refusal(400, `the object's ${what} is ${JSON.stringify(given)}, but the request is for "${expected}"`)
    }
    agree("kind", object.kind, served.kind)
    agree("apiVersion", object.apiVersion, served.apiVersion)
    if (served.namespaced) agree("namespace", object.metadata.namespace, call.namespace)
    if (call.verb !== "create") agree("name", object.metadata.name ?? "", call.name)
    return withMetadata(object, { namespace: call.namespace })
  }

  /** Fills in defaults, and keeps the write to its own side of the status subresource. */
  private confine(live: Stored | undefined, given: Document, isApplied = false): Document {
    const { served } = this
    if (live && this.call.subresource === "status") {
      const object = withDefaults(
        served,
        { ...live.object, status: given.status ?? (served.custom ? undefined : {}) },
        isApplied,
      )
      // A custom resource's status takes all of its metadata from the stored object, so another uid goes unnoticed.
      return served.custom ? object : withMetadata(object, { uid: given.metadata.uid ?? live.uid })
    }
    const object = withDefaults(served, given, isApplied)
    return served.hasStatus ? { ...object, status: live ? live.object.status : firstStatus(served, given) } : object
  }

  private track(live: Stored | undefined, given: Document): Written {
    return this.store(live, trackUpdate(this.author, live?.object, this.confine(live, given)), given)
  }

  private store(live: Stored | undefined, written: Document, given: Document): Written {
    const { served, call } = this
    this.access.authorizeWrite(call, written, live?.object)
    const object = this.mutate && !call.subresource ? this.mutate(written, live?.object, call) : written
    const mutated = call.reviews?.mutate(served, subjectOf(object, live))
    const next = allocateService(
      served,
      mutated ? this.confine(live, mutated) : object,
      live?.object,
      this.storage.version,
    )
    return live
      ? { created: false, object: this.replace(live, next, given.metadata.resourceVersion) }
      : { created: true, object: this.insert(next) }
  }

  private insert(next: Document): Document {
    const { served, storage } = this
    const { reviews } = this.call
    const once = (what: string, make: () => string): string => reviews?.once(what, make) ?? make()
    const { generateName } = next.metadata
    const object = withMetadata(next, {
      name: next.metadata.name ?? (generateName && generateName.slice(0, 58) + once("name", () => storage.newSuffix())),
      uid: once("uid", () => storage.newUid()),
      resourceVersion: undefined,
      generation: served.hasGeneration ? 1 : undefined,
      creationTimestamp: this.author.time,
      deletionTimestamp: undefined,
      deletionGracePeriodSeconds: undefined,
    })
    validate(served, object, undefined)
    reviews?.validate(served, [subjectOf(object, undefined)])
    const { name = "" } = object.metadata
    if (this.find(name)) {
      throw new Refusal(409, `${served.name} ${JSON.stringify(name)} already exists`, { reason: "AlreadyExists" })
    }
    return this.call.query.dryRun ? object : storage.put(served, asStored(served, object)).object
  }

  private replace(live: Stored, next: Document, expected: string | undefined): Document {
    const { served, storage } = this
    const old = live.object.metadata
    if (expected !== undefined && expected !== old.resourceVersion) {
      throw conflict(served, live.name, "the object has been modified since that version")
    }
    const raises = old.generation !== undefined && !sameJson(intentOf(served, live.object), intentOf(served, next))
    const object = withMetadata(next, {
      uid: next.metadata.uid ?? old.uid,
      resourceVersion: old.resourceVersion,
      generation: raises ? old.generation + 1 : old.generation,
      creationTimestamp: old.creationTimestamp,
      deletionTimestamp: old.deletionTimestamp ?? next.metadata.deletionTimestamp,
      deletionGracePeriodSeconds: old.deletionGracePeriodSeconds,
    })
    validate(served, object, live.object, this.call.subresource)
    this.call.reviews?.validate(served, [subjectOf(object, live)])
    // Any write brings an object into the storage version.
    const isOutdated = served.converters && storage.get(served.name, live.key)?.object.apiVersion !== served.storedAs
    if (!isOutdated && sameJson(timeless(object), timeless(live.object))) return live.object
    if (this.call.query.dryRun) return object
    if (!isFinished(object)) return storage.put(served, asStored(served, object)).object
    // The write that removes the last finalizer is never stored, so its answer keeps the old version.
    storage.remove(live)
    return object
  }
}
