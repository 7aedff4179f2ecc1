import type { Subject } from "../../writes/identity.js"
import type { World } from "./world.js"

/** Checks that a write which was meant for one object never changes, deletes or creates another of that name. */
export const guardSuccessors = ({ wire, journal }: World): void => {
  /** By uid: the resource and the key that it has had. An object only lends its name to a write to another place. */
  const places = new Map<string, string>()
  /** Handlers that have deleted or created an object of their own one's name, and so may mean the new one. */
  const replacing = new WeakSet<Subject>()
  wire.listeners.push(({ resource, key, before, after }, request) => {
    const uid = (before ?? after)?.uid
    if (uid === undefined) return
    const place = `${resource} ${key}`
    places.set(uid, place)
    const aim = wire.aims.get(request)
    // Any other commit of the request is the garbage collector's.
    if (aim === undefined || request.resource !== resource || request.name !== (before ?? after)?.name) return

    const { subject } = aim
    const own = subject && places.get(subject.object.metadata.uid) === place ? subject : undefined
    const named = aim.uids.find((uid) => places.get(uid) === place)
    const meant = named ?? (own && !replacing.has(own) ? own.object.metadata.uid : undefined)
    if (own && (request.verb === "create" || request.verb === "delete")) replacing.add(own)
    if (meant === undefined || meant === uid || request.verb === "create") return
    const what = after ? (before ? "changed" : "created") : "deleted"
    const detail = `${request.client} ${what} ${place} with uid ${uid}, by a write that was meant for uid ${meant}`
    journal.violate("no-write-to-successor", detail)
  })
}
