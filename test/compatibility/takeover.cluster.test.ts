import { Effect } from "effect"
import { Client, Crd, EndpointReconciler, Kinds } from "effect-kube"
import { describe, expect, it } from "vitest"
import { until } from "../support/until.js"
import {
  applySettings,
  controller,
  elect,
  modes,
  namespace,
  services,
  Website,
  warnTwice,
} from "./programs/workload.js"
import { RELEASES } from "./release.js"
import { WebsiteJson } from "./restore.js"
import { rule, withRecording } from "./stage.js"

const outcomeOf = Effect.match({ onFailure: ({ _tag }) => _tag, onSuccess: () => "Success" })
const managersOf = ({ metadata }) =>
  metadata.managedFields.map(({ manager, operation, subresource }) => [manager, operation, subresource].join()).sort()

/** The rights that the release's manual asks for, by user. */
const RIGHTS = {
  installer: [
    rule("apiextensions.k8s.io", ["customresourcedefinitions"], ["get", "create", "patch"]),
    rule("example.com", ["websites"], ["list"]),
  ],
  controller: [
    rule("example.com", ["websites"], ["get", "list", "watch", "patch"]),
    rule("example.com", ["websites/status"], ["patch"]),
    rule("apps", ["deployments"], ["list", "watch", "create", "patch"]),
    rule("", ["configmaps"], ["list", "watch", "create", "patch"]),
  ],
  applier: [rule("", ["configmaps"], ["create", "patch"])],
  candidate: [rule("coordination.k8s.io", ["leases"], ["get", "create", "update"])],
  member: [
    rule("", ["endpoints"], ["get", "create", "update"]),
    rule("discovery.k8s.io", ["endpointslices"], ["get", "create", "update", "delete"]),
    rule("coordination.k8s.io", ["leases"], ["list", "create", "patch", "delete"]),
  ],
  recorder: [rule("events.k8s.io", ["events"], ["create", "patch"])],
}

describe.each(RELEASES)("what release %s stored", async (release) => {
  const { admin, restored, stored, expectUntouched, as } = await withRecording(release, "objects.jsonl", RIGHTS)

  it("a user has only the rights given here", () =>
    as("candidate", function* () {
      expect(yield* outcomeOf((yield* Client).list(Kinds.Lease))).toBe("Forbidden")
    }))

  it("installing the definition again at most adds constraints, and does that once", () =>
    as("installer", function* () {
      const ref = { name: "websites.example.com" }
      const before = stored(Kinds.CustomResourceDefinition, ref)
      const install = Effect.zipRight(Crd.install(Website), admin.get(Kinds.CustomResourceDefinition, ref))
      const after = yield* install
      const withoutBounds = (key, value) =>
        key === "allOf" || ((key === "minimum" || key === "maximum") && Math.abs(value) === Number.MAX_SAFE_INTEGER)
          ? undefined
          : value
      const [was, is] = [before, after].map(({ spec }) => JSON.parse(JSON.stringify(spec), withoutBounds))
      expect(is).toEqual(was)
      expect(managersOf(after)).toEqual(managersOf(before))
      expect(yield* install).toEqual(after)
    }))

  it("an apply outside a controller still owns its fields", () =>
    as("applier", function* () {
      const before = stored(Kinds.ConfigMap, { namespace, name: "settings" })
      expect(yield* applySettings(before.data)).toEqual(before)
      expect((yield* applySettings({ kept: "yes" })).data).toEqual({ kept: "yes" })
    }))

  describe.each(modes)("a controller with ownWrites: %s", (mode) => {
    const ref = { namespace: mode, name: "blog" }
    const reconciled = (seen, count) =>
      until(
        `there have been ${count} reconciles`,
        Effect.sync(() => seen.reconciles >= count),
      ).pipe(
        // Long enough for a spare reconcile to show, if there were one.
        Effect.zipRight(Effect.sleep("500 millis")),
      )

    it("takes over the object, its children, condition and finalizer without a write", () =>
      as("controller", function* (seen) {
        yield* Effect.forkScoped(controller(mode))
        yield* reconciled(seen, 1)
        expect(seen.writes).toEqual([])
        for (const resource of [WebsiteJson, Kinds.Deployment, Kinds.ConfigMap]) yield* expectUntouched(resource, ref)
      }))

    it("removes fields that the release applied, and keeps its condition, under the same field manager", () =>
      as("controller", function* (seen) {
        const before = stored(Kinds.ConfigMap, ref)
        yield* admin.patch(Website, ref, { type: "merge", body: { spec: { greeting: null } } })
        yield* Effect.forkScoped(controller(mode))
        yield* reconciled(seen, 1)

        const [site, deployment, map] = yield* Effect.forEach(
          [WebsiteJson, Kinds.Deployment, Kinds.ConfigMap],
          (resource) =>
            Effect.tap(admin.get(resource, ref), (object) =>
              expect(managersOf(object)).toEqual(managersOf(stored(resource, ref))),
            ),
        )
        expect(deployment.spec.template.spec.containers[0].env).toBeUndefined()
        expect(map.data).toEqual({ image: "nginx" })
        expect(site.status.conditions).toEqual([
          { ...stored(Website, ref).status.conditions[0], observedGeneration: 2 },
        ])
        const stamp = expect.stringMatching(new RegExp(`^[\\da-f-]{36},${before.metadata.resourceVersion}$`))
        expect(map.metadata.annotations).toEqual(mode === "annotation" ? { "effect-kube/previous": stamp } : undefined)
      }))

    it("cleans up, and then removes the release's finalizer and no other", () =>
      as("controller", function* (seen) {
        const cleaned = []
        yield* admin.delete(Website, ref)
        yield* Effect.forkScoped(controller(mode, (site) => Effect.sync(() => cleaned.push(site.metadata.name))))
        yield* until(
          "a finalizer is removed",
          Effect.map(admin.get(Website, ref), ({ metadata }) => metadata.finalizers.length < 2),
        )
        expect(cleaned).toEqual(["blog"])
        expect((yield* admin.get(Website, ref)).metadata.finalizers).toEqual(["example.com/other"])
        expect(new Set(seen.writes)).toEqual(new Set(["patch websites blog"]))
      }))
  })

  it.each([
    ["released", "at once", (waited) => waited < 3000],
    ["held", "after its duration", (waited) => waited >= 3000],
  ])("a Lease that the release left %s is taken %s, with one write", (name, _, inTime) =>
    as("candidate", function* (seen) {
      const started = performance.now()
      const leading = Effect.suspend(() => {
        expect(performance.now() - started).toSatisfy(inTime)
        expect(seen.writes).toEqual([`update leases ${name}`])
        return admin.get(Kinds.Lease, { namespace, name })
      })
      const lease = yield* elect(name, leading)
      const before = stored(Kinds.Lease, { namespace, name })
      expect(lease.spec).toMatchObject({ holderIdentity: expect.stringMatching(`^${name}_`), leaseTransitions: 1 })
      expect(lease.spec.holderIdentity).not.toBe(before.spec.holderIdentity)
      expect(managersOf(lease)).toEqual(managersOf(before))
    }),
  )

  describe.each(Object.entries(services))("a member of the %s Service", (name, [member, peer]) => {
    const ref = { namespace, name }
    const leaseOf = ({ ip }) =>
      restored.find(({ metadata, spec }) => metadata.name.startsWith(name) && spec?.holderIdentity === ip)

    it("keeps a peer that the release listed, labels the slice once, and else only renews its own Lease", () =>
      as("member", function* (seen) {
        expect(yield* (yield* EndpointReconciler).reconcile(member)).toEqual([member.ip, peer.ip])
        const { metadata, ...content } = stored(Kinds.EndpointSlice, ref)
        const labels = { ...metadata.labels, "endpointslice.kubernetes.io/managed-by": "effect-kube" }
        const mended = yield* admin.get(Kinds.EndpointSlice, ref)
        expect(mended).toEqual({ ...content, metadata: expect.objectContaining({ uid: metadata.uid, labels }) })
        if (!member.sliceOnly) yield* expectUntouched(Kinds.Endpoints, ref)
        yield* (yield* EndpointReconciler).reconcile(member)
        const labelling = `update endpointslices ${name}`
        if (!member.lease) return expect(seen.writes).toEqual([labelling])

        const before = leaseOf(member)
        const renewal = `patch leases ${before.metadata.name}`
        expect(seen.writes).toEqual([renewal, labelling, renewal])
        const renewed = yield* admin.get(Kinds.Lease, before)
        expect(renewed.spec).toEqual({ ...before.spec, renewTime: expect.any(String) })
        expect(renewed.metadata.labels).toMatchObject(before.metadata.labels)
        expect(managersOf(renewed)).toEqual(managersOf(before))
      }))

    it("takes out the address and the Lease that the release wrote for it", () =>
      as("member", function* () {
        const endpoints = yield* EndpointReconciler
        yield* endpoints.leave(member)
        const slice = yield* admin.get(Kinds.EndpointSlice, ref)
        expect(slice.endpoints).toEqual(stored(Kinds.EndpointSlice, ref).endpoints.slice(1))
        expect(yield* endpoints.reconcile(peer)).toEqual([peer.ip])
        if (member.lease) expect(yield* outcomeOf(admin.get(Kinds.Lease, leaseOf(member)))).toBe("NotFound")
      }))
  })

  // A series lives in its recorder's memory, so a new process of any release starts another Event.
  it("the release's Event is left whole, and the same occurrence makes one like it", () =>
    as("recorder", function* () {
      const before = restored.find(({ kind }) => kind === "Event")
      yield* warnTwice(stored(Kinds.ConfigMap, { namespace, name: "settings" }))
      yield* expectUntouched(Kinds.Event, before.metadata)

      const { items } = yield* admin.list(Kinds.Event, { namespace })
      const any = expect.any(String)
      expect(items.filter(({ metadata }) => metadata.uid !== before.metadata.uid)).toMatchObject([
        {
          ...before,
          metadata: { name: expect.stringMatching(/^settings\./) },
          eventTime: any,
          series: { count: 2, lastObservedTime: any },
          regarding: { ...before.regarding, resourceVersion: any },
        },
      ])
    }))
})
