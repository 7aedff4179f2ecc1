import { once } from "node:events"
import { connect } from "node:tls"
import { Effect, Layer, Logger, LogLevel } from "effect"
import { Kinds } from "effect-kube"
import { describe, expect, it } from "vitest"
import { until } from "../support/until.js"
import { recordingLogger } from "../webhook/stage.js"
import { namespace, replica, webhookServer } from "./programs/replicas.js"
import { LATER_RELEASES } from "./release.js"
import { rule, withRecording } from "./stage.js"

/** The rights that the release's manual asks for, by user. */
const RIGHTS = {
  replica: [
    rule("", ["configmaps"], ["list", "watch"]),
    rule("coordination.k8s.io", ["leases"], ["get", "list", "create", "update", "delete"]),
  ],
  server: [
    rule("", ["secrets"], ["get", "create", "patch"]),
    rule("apiextensions.k8s.io", ["customresourcedefinitions"], ["get", "create", "patch"]),
    rule(
      "admissionregistration.k8s.io",
      ["mutatingwebhookconfigurations", "validatingwebhookconfigurations"],
      ["get", "create", "patch"],
    ),
  ],
}

describe.each(LATER_RELEASES)("what the replicas of release %s stored", async (release) => {
  const { admin, restored, expectUntouched, as } = await withRecording(release, "replicas.jsonl", RIGHTS)
  const all = ({ kind }) => restored.filter((object) => object.kind === kind)

  it("a replica takes the very keys of one that has gone, and leaves the Leases of one that lives", () =>
    as("replica", function* () {
      const keysOf = (identity) =>
        all(Kinds.ConfigMap).flatMap(({ metadata, data }) => (data.replica === identity ? metadata.name : []))
      const leasesOf = (identity) => all(Kinds.Lease).filter(({ spec }) => spec.holderIdentity.startsWith(identity))
      expect(Math.min(keysOf("gone").length, keysOf("alive").length)).toBeGreaterThan(0)

      const ran = []
      yield* Effect.forkScoped(replica("new", "3 seconds", (map) => Effect.sync(() => ran.push(map.metadata.name))))
      yield* until(
        "the keys have run",
        Effect.sync(() => ran.length >= keysOf("gone").length),
      )
      // Long enough for another round, in which a spare shard would be taken.
      yield* Effect.sleep("1500 millis")
      expect(ran.sort()).toEqual(keysOf("gone").sort())

      for (const lease of leasesOf("alive")) yield* expectUntouched(Kinds.Lease, lease.metadata)
      const { items } = yield* admin.list(Kinds.Lease, { namespace })
      const summary = (leases) =>
        leases.map(({ metadata: { name, labels, annotations } }) => [
          name.replace(/-member-.*/, ""),
          labels,
          annotations,
        ])
      expect(summary(items.filter(({ spec }) => !spec.holderIdentity.startsWith("alive")))).toEqual(
        summary(leasesOf("gone")),
      )
    }))

  it("a webhook server serves a certificate that the registered bundle trusts, and changes nothing", () =>
    as("server", function* (seen) {
      const { log, layer } = recordingLogger()
      yield* Layer.build(webhookServer).pipe(Logger.withMinimumLogLevel(LogLevel.Info), Effect.provide(layer))
      expect(log).toEqual([expect.stringMatching(/^INFO Serving the webhooks of crates on port \d+$/)])

      const { caBundle } = all(Kinds.ValidatingWebhookConfiguration)[0].webhooks[0].clientConfig
      const port = Number(/\d+$/.exec(log[0]))
      const socket = connect({ host: "127.0.0.1", port, servername: `crates.${namespace}.svc`, ca: atob(caBundle) })
      yield* Effect.promise(() => once(socket, "secureConnect"))
      const served = socket.getPeerX509Certificate().toString()
      socket.destroy()
      expect(served.trim()).toBe(atob(all(Kinds.Secret)[0].data["tls.crt"]).trim())

      expect(seen.writes.filter((write) => write.includes("secrets"))).toEqual([])
      const { Secret, CustomResourceDefinition, MutatingWebhookConfiguration, ValidatingWebhookConfiguration } = Kinds
      for (const kind of [
        Secret,
        CustomResourceDefinition,
        MutatingWebhookConfiguration,
        ValidatingWebhookConfiguration,
      ]) {
        yield* expectUntouched(kind, all(kind)[0].metadata)
      }
    }))
})
