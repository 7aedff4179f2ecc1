import { afterEach, describe, expect, it, vi } from "@effect/vitest"
import { Effect, Either, Fiber, ParseResult } from "effect"
import { Simulation } from "effect-kube/testing"
import * as encode from "../../../src/client/encode.js"
import * as renewal from "../../../src/client/renewal.js"
import * as wakes from "../../../src/controller/explain/wake.js"
import * as finalizers from "../../../src/controller/finalizers.js"
import * as echo from "../../../src/controller/own/echo.js"
import { Ledger } from "../../../src/controller/own/ledger.js"
import * as issues from "../../../src/crd/edition/effect3/issues.js"
import { InformerSource } from "../../../src/informer/source.js"
import { UndecodableObjects } from "../../../src/informer/undecodable.js"
import * as respelling from "../../../src/internal/respell.js"
import * as changedPaths from "../../../src/model/changedPaths.js"
import * as decoder from "../../../src/store/decoder.js"
import { MemoryStore } from "../../../src/store/memory.js"
import { HighWaterMark } from "../../../src/watch/highWaterMark.js"
import * as identity from "../../../src/writes/identity.js"
import * as integers from "../../../src/writes/integers.js"
import * as ownership from "../../../src/writes/ownership.js"
import * as redaction from "../../../src/writes/redaction.js"
import { PARTS, scenario } from "./scenario.js"

afterEach(() => vi.restoreAllMocks())

/** Sends status patches without the version that they were merged against. */
const blindMerge = {
  name: "blind-merge",
  aroundRequest: (request, next) =>
    next(request.subresource === "status" ? { ...request, body: { status: request.body.status } } : request),
}

const CAUSES = "the causes of each reconcile"

const SABOTAGE = [
  {
    what: "the time-travel guard",
    invariant: "no-time-travel",
    options: { faults: ["reorder", "replay"], opaqueVersions: false },
    // Every event passes, whatever its version.
    apply: () => vi.spyOn(HighWaterMark.prototype, "accept").mockReturnValue(true),
  },
  {
    what: "the relist diff",
    invariant: "faithful-changes",
    options: { faults: ["expiry", "garbage"] },
    // A list starts from an empty store, so all that it holds is news.
    apply: () => {
      const { apply } = MemoryStore.prototype
      vi.spyOn(MemoryStore.prototype, "apply").mockImplementation(function (event, emit) {
        if (event._tag === "SnapshotStart")
          for (const { key } of this.replay()) apply.call(this, { _tag: "Deleted", item: { key } }, () => {})
        apply.call(this, event, emit)
      })
    },
  },
  {
    what: "the relist diff's deletions",
    invariant: "caches-converge",
    adjust: () => ({ unchecked: ["faithful-changes"] }),
    options: { faults: ["expiry", "garbage"] },
    apply: () => {
      const { apply } = MemoryStore.prototype
      vi.spyOn(MemoryStore.prototype, "apply").mockImplementation(function (event, emit) {
        apply.call(this, event, (change) => (change._tag === "Deleted" && change.fromSnapshot) || emit(change))
      })
    },
  },
  {
    what: "the own-write window",
    invariant: "a reason for each reconcile",
    options: { faults: ["lag"], ownWrites: "versions", opaqueVersions: false },
    // A write still claims its version, but no event waits for its response.
    apply: () => {
      const { begin } = Ledger.prototype
      vi.spyOn(Ledger.prototype, "begin").mockImplementation(function (key, base) {
        const ticket = begin.call(this, key, base)
        this.end(ticket, undefined)
        return ticket
      })
    },
  },
  {
    what: "the merge's precondition",
    invariant: "conditions-kept",
    options: { faults: ["lag"] },
    adjust: ({ rivals: { auditor, prober, editor } }) => ({ rivals: { auditor, prober, editor } }),
    plugins: [blindMerge],
  },
]

/** A renewal that runs on a child of whoever asked first, and which the others join. */
const joinedRenewal = (renew) =>
  Effect.map(Effect.scope, (scope) => {
    let running = { unsafePoll: () => "ended" }
    return Effect.gen(function* () {
      if (running.unsafePoll()) running = yield* Effect.forkIn(Effect.interruptible(renew), scope)
      return yield* Fiber.join(running)
    })
  })

/** Replaces a function by one that is made from it. */
const wrap = (holder, name, change) => {
  const changed = change(holder[name])
  vi.spyOn(holder, name).mockImplementation(changed)
}

/** These need no faults, only the right neighbours. */
const NEIGHBOURS = [
  {
    what: "the merging of causes",
    invariant: CAUSES,
    detail: "no cause says",
    options: { cpu: true, seconds: 15 },
    apply: () => vi.spyOn(wakes, "mergeWakes").mockImplementation((_, later) => later),
  },
  {
    what: "the right object in a cause",
    invariant: CAUSES,
    detail: "the audit has not seen",
    apply: () =>
      wrap(
        wakes,
        "wakeOfChange",
        (wakeOf) =>
          (via, source, change, ...rest) =>
            wakeOf(via, source, { ...change, key: "default/other" }, ...rest),
      ),
  },
  {
    what: "every changed path in a cause",
    invariant: CAUSES,
    detail: "was updated at",
    apply: () => wrap(changedPaths, "changedFields", (find) => (before, after) => find(before, after, 1)),
  },
  {
    what: "a renewal that passes nothing between callers",
    invariant: "only what was meant changes",
    options: { tokens: true, painter: true },
    apply: () => vi.spyOn(renewal, "shareRenewal").mockImplementation(joinedRenewal),
  },
  {
    what: "exact integers",
    invariant: "only what was meant changes",
    options: { mark: "update" },
    apply: () => vi.spyOn(integers, "findRounded").mockReturnValue(undefined),
  },
  {
    what: "the server's spelling in an update",
    invariant: "only what was meant changes",
    options: { mark: "update", schema: true },
    apply: () => vi.spyOn(respelling, "respell").mockImplementation((_original, _before, after) => after),
  },
  {
    what: "the escapes in an apply",
    invariant: "every widget is built",
    options: { style: "apply" },
    apply: () => wrap(encode, "encodeBody", (encodeBody) => (body) => encodeBody(body, "application/json")),
  },
  {
    what: "the server's spelling in the comparison before an apply",
    invariant: "no needless apply",
    options: { painter: true, schema: true, ownWrites: "versions", informers: { managedFields: "keep" } },
    apply: () =>
      vi.spyOn(InformerSource.prototype, "toServerJson").mockImplementation(function (object) {
        return Either.getOrUndefined(this.resource.codec.encode(object))
      }),
  },
  {
    what: "the search of an echo for a webhook's changes",
    invariant: "every widget is built",
    options: { webhook: true, mark: "update", ownWrites: "versions" },
    apply: () => vi.spyOn(echo, "isOnlyWhatWasSent").mockReturnValue(true),
  },
  {
    what: "the failure over a stripped finalizer",
    invariant: "every widget is built",
    options: { webhook: true, finalizer: true },
    apply: () =>
      wrap(finalizers, "makeFinalizer", (make) => (...args) => {
        const finalizer = make(...args)
        return {
          ...finalizer,
          add: (object) => Effect.catchTag(finalizer.add(object), "InvalidInput", () => Effect.void),
        }
      }),
  },
  {
    what: "the comparison of content in a relist",
    invariant: "caches-converge",
    options: { upgrade: true, schema: true },
    apply: () =>
      wrap(decoder, "makeDecoder", (make) => (...args) => ({ ...make(...args), cameFrom: () => true })),
  },
  {
    what: "the record of objects that do not decode",
    invariant: "no reconcile of an outdated copy",
    options: { schema: true, undecodable: true, finalizer: false },
    apply: () => vi.spyOn(UndecodableObjects.prototype, "note").mockReturnValue(undefined),
  },
  {
    what: "the check of a child's controller",
    invariant: "no child changes hands",
    options: { painter: true },
    apply: () =>
      wrap(ownership, "decideOwnership", (decide) => (write, child, states) => {
        // Every other controller is taken to be gone.
        const gone = child?.metadata.ownerReferences?.map(({ uid }) => [uid, "gone"]) ?? []
        return decide(write, child, new Map([...states, ...gone]))
      }),
  },
  {
    what: "the refusal of children during a deletion in the foreground",
    invariant: "writes-cease",
    options: { foreground: true, finalizer: false },
    adjust: () => ({ patience: "30 seconds" }),
    apply: () =>
      wrap(ownership, "decideOwnership", (decide) => (write, ...rest) => {
        const deletion = write.deletion?.filter((finalizer) => finalizer !== "foregroundDeletion")
        return decide({ ...write, deletion }, ...rest)
      }),
  },
  ...[
    [
      "the uid of an object that was read",
      (identityOf) =>
        (kind, request, _ref, ...rest) =>
          identityOf(kind, request, {}, ...rest),
    ],
    [
      "the uid of a handler's own object",
      (identityOf) => (kind, request, ref, cluster) => identityOf(kind, request, ref, cluster),
    ],
  ].map(([what, change]) => ({
    what,
    invariant: "no-write-to-successor",
    options: { vault: true },
    apply: () => wrap(identity, "identityOf", change),
  })),
  {
    what: "the uid in a delete",
    invariant: "no-write-to-successor",
    detail: "deleted vaults",
    options: { vault: true },
    apply: () =>
      wrap(
        identity,
        "identityOf",
        (identityOf) =>
          (kind, ...rest) =>
            kind === "delete" ? undefined : identityOf(kind, ...rest),
      ),
  },
  {
    what: "the version that guards a custom resource's status",
    invariant: "no-write-to-successor",
    detail: "changed vaults",
    options: { vault: true },
    apply: () => vi.spyOn(identity, "ignoresUid").mockReturnValue(false),
  },
  {
    what: "the redaction of the server's refusals",
    invariant: "no-secret-told",
    detail: "in Secret vault",
    options: { vault: true },
    apply: () => vi.spyOn(redaction, "redact").mockImplementation((_, text) => text),
  },
  {
    what: "our own words for a value that fails its Schema",
    invariant: "no-secret-told",
    detail: "secrets[1]",
    options: { vault: true },
    apply: () =>
      vi.spyOn(issues, "issuesOf").mockImplementation((_, issue) => ParseResult.ArrayFormatter.formatIssueSync(issue)),
  },
].map((sabotage) => ({
  ...sabotage,
  options: { faults: [], seconds: 6, opaqueVersions: false, ...sabotage.options },
  starts: [1],
}))

/** Each sabotage adds only the parts of the world that it needs. */
const PLAIN = {
  replicas: 1,
  members: 0,
  seconds: 15,
  mark: "none",
  ...Object.fromEntries(PARTS.map((part) => [part, false])),
}

const firstFailure = (cast, from) =>
  Effect.flip(Effect.forEach(Array(200).keys(), (at) => Simulation.run(cast, { seed: from + at })))

describe.each([...SABOTAGE, ...NEIGHBOURS])(
  "without $what",
  ({ invariant, detail = "", options, apply, adjust, plugins = [], starts = [1, 1001] }) => {
    const drawn = scenario({ ...PLAIN, ...options })
    const sound = Effect.map(drawn, (cast) => ({ ...cast, ...adjust?.(cast) }))
    // A run without a reason has a wrong cause too, and each check is to be seen failing by itself.
    const aside = invariant === CAUSES ? [] : [CAUSES]
    const sabotaged = Effect.map(sound, (cast) => ({
      ...cast,
      plugins: [...cast.plugins, ...plugins],
      unchecked: [...(cast.unchecked ?? []), ...aside],
    }))

    it.live(`a seed soon breaks "${invariant}", and the same seed is clean with it`, () =>
      Effect.gen(function* () {
        for (const from of starts) {
          apply?.()
          const failure = yield* firstFailure(sabotaged, from)
          vi.restoreAllMocks()
          yield* Simulation.run(sound, { seed: failure.seed })
          expect(failure.invariant, failure.message).toBe(invariant)
          expect(failure.detail).toContain(detail)
        }
      }),
    )
  },
)
