import { at, stringAt } from "../../internal/json.js"
import * as Kinds from "../../kinds/Kinds.js"
import { keyOf } from "../../model/object.js"
import * as Fault from "../Fault.js"
import type { LoggedRequest } from "../requests.js"
import { isRead } from "../requests.js"
import { Catalog } from "../server/catalog.js"
import type { Exclusion } from "./exclusion.js"
import type { Life, Processes } from "./processes.js"
import { LEASES, OBSERVER } from "./wire.js"
import type { Witness } from "./witness.js"
import type { World } from "./world.js"

/** An informer that is ahead of the restored server, and has not listed since. */
interface Unaware {
  readonly life: Life
  readonly witness: Witness
  readonly snapshots: number
}

/** A field of the metadata that a write sets as its precondition, in a JSON patch as in any other body. */
const preconditionIn = (body: unknown, field: "uid" | "resourceVersion"): string | undefined =>
  Array.isArray(body)
    ? stringAt(
        body.findLast((step) => at(step, "path") === `/metadata/${field}`),
        "value",
      )
    : stringAt(body, "metadata", field)

/** Restores the server from backups, but only in ways that a client could find out about. */
export class Restores {
  readonly #world: World
  readonly #processes: Processes
  readonly #exclusion: Exclusion
  #unaware: ReadonlyArray<Unaware> = []
  /** The highest version that a restore has undone. */
  #undone = 0
  /** Each state of an object that a restore has undone, as its resource, key and version. */
  readonly #undoneStates = new Set<string>()

  constructor(world: World, processes: Processes, exclusion: Exclusion) {
    this.#world = world
    this.#processes = processes
    this.#exclusion = exclusion
    const { wire, journal } = world
    // Once the server has caught up with an informer, nothing shows that it was ever behind. So writes are refused
    // one version short of that. If a cascade of deletions gets there all the same, the process is restarted.
    wire.inject(
      Fault.fail(503, { message: "the restored server takes no more writes until its clients have noticed" }),
      {
        verb: "write",
        times: Number.POSITIVE_INFINITY,
        where: ({ client }) => client !== OBSERVER && this.#reachedBy(wire.server.storage.version + 1).length > 0,
      },
    )
    wire.inject(Fault.fail(409, { message: "the write may rest on a version that a restore has undone" }), {
      verb: "write",
      times: Number.POSITIVE_INFINITY,
      where: (request) => this.#mayRestOnUndoneState(request),
    })
    wire.listeners.push(({ version }) => {
      for (const { life } of this.#reachedBy(version)) {
        journal.note(life.actor, "is killed, since the restored server has caught up with it")
        life.crash()
      }
    })
  }

  /** Takes a backup, and gives the way to restore it. That gives false, and does nothing, while it could go unnoticed. */
  backUp(): () => boolean {
    const { wire, journal } = this.#world
    const { storage } = wire.server
    const { version } = storage
    const undone = this.#undone
    const restore = wire.server.backup()
    return () => {
      const { lives } = this.#processes
      // A controller none of whose informers has seen past the backup could have lost writes and never know.
      const blind = lives
        .flatMap(({ controllers }) => controllers)
        .some(({ sources }) => sources.every((source) => storage.parse(source.versionIn(undefined)) <= version))
      // Only one version is followed for each informer, and one with `namespaces` has several.
      if (lives.some(({ witnesses }) => witnesses.some(({ source }) => source.namespaces))) return false
      if (blind || storage.version <= version || this.#undone !== undone) return false
      journal.struck("rollback", "server", `restored from @${storage.version} to @${version}`)
      this.#undone = Math.max(undone + 1, storage.version)
      // The answer to a write may still be on its way.
      for (const exchange of wire.open) {
        const { verb, status } = exchange.request
        if (status === undefined || isRead(verb)) wire.sever(exchange)
      }
      for (const commit of storage.since(version)) {
        this.#undoneStates.add(`${commit.resource} ${commit.key} ${storage.format(commit.version)}`)
      }
      restore()
      this.#exclusion.restored()
      this.#unaware = lives.flatMap((life) =>
        life.witnesses
          .filter(({ cursor }) => cursor > version)
          .map((witness) => ({ life, witness, snapshots: witness.snapshots })),
      )
      return true
    }
  }

  /** Says which informer has yet to notice a restore, if one has. */
  get pending(): string | undefined {
    const [first] = this.#reachedBy(Number.POSITIVE_INFINITY)
    return first && `${first.life.actor} has not noticed that ${first.witness.source.resourceName} were restored`
  }

  /** A real cluster never stops writing, so its version passes the undone ones in time, and bookmarks say so. */
  moveOn(): boolean {
    const { wire, journal } = this.#world
    const { storage } = wire.server
    const served = new Catalog([]).find(Kinds.Lease.apiVersion, Kinds.Lease.plural)
    if (this.#undone === 0 || served === undefined) return false
    const metadata = { name: "apiserver", namespace: "kube-system", uid: storage.newUid() }
    do storage.put(served, { metadata })
    while (storage.version <= this.#undone)
    this.#undone = 0
    journal.note("server", `moves on to @${storage.version}, and sends bookmarks`)
    wire.bookmark()
    return true
  }

  /**
   * A version that has been used twice for one object is no precondition. So it is not taken from a process that has
   * yet to list again, or that has a reconcile running from before it did. Nor does it stand in for the uid of a
   * custom resource whose status is patched, where the server looks at nothing else.
   */
  #mayRestOnUndoneState({ client, resource, namespace, name = "", subresource, body }: LoggedRequest): boolean {
    const key = keyOf({ name, namespace })
    const version = preconditionIn(body, "resourceVersion")
    if (!this.#undoneStates.has(`${resource} ${key} ${version}`) || resource === LEASES) return false
    const stored = this.#world.wire.server.storage.get(resource, key)
    const uid = preconditionIn(body, "uid")
    if (subresource !== undefined && stored?.served.custom && uid !== undefined && uid !== stored.uid) return true
    const life = this.#processes.lives.find(({ actor }) => actor === client)
    if (life === undefined) return false
    const unaware = this.#reachedBy(Number.POSITIVE_INFINITY).some((informer) => informer.life === life)
    return unaware || this.#exclusion.isRunningSince(life, life.relistedAt)
  }

  #reachedBy(version: number): ReadonlyArray<Unaware> {
    return this.#unaware.filter(
      ({ life, witness, snapshots }) =>
        life.state !== "crashed" &&
        !witness.source.exit &&
        witness.snapshots === snapshots &&
        witness.cursor <= version,
    )
  }
}
