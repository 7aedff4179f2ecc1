import { readFileSync, writeFileSync } from "node:fs"
import { expect, it } from "@effect/vitest"
import { Effect, Layer, Logger } from "effect"
import { Client, Health, Informer, Kinds, Kube, Resource } from "effect-kube"
import { ControlPlane } from "effect-kube/control-plane"
import { Kubeconfig } from "effect-kube/kubeconfig"
import { parse, stringify } from "yaml"
import { until } from "../support/until.js"

const group = "rbac.authorization.k8s.io"
const rbac = (kind, plural) => Resource.make({ group, version: "v1", kind, plural, scope: "Namespaced" })

it.scopedLive("a missing RBAC rule is logged once, with its verb and resource, and the watch recovers", () =>
  Effect.gen(function* () {
    const admin = yield* Client
    const { kubeconfig } = yield* ControlPlane
    const grant = (verb) =>
      Effect.all([
        admin.create(rbac("Role", "roles"), {
          metadata: { name: verb },
          rules: [{ apiGroups: [""], resources: ["configmaps"], verbs: [verb] }],
        }),
        admin.create(rbac("RoleBinding", "rolebindings"), {
          metadata: { name: verb },
          roleRef: { apiGroup: group, kind: "Role", name: verb },
          subjects: [{ apiGroup: group, kind: "User", name: "newcomer" }],
        }),
      ])
    const config = parse(readFileSync(kubeconfig, "utf8"))
    config.users[0].user.as = "newcomer"
    const path = `${kubeconfig}-newcomer`
    writeFileSync(path, stringify(config))

    const log = []
    const refused = { list: 0, watch: 0 }
    const logger = Logger.make(({ logLevel, message }) => log.push(`${logLevel.label} ${message}`))
    const onLifecycle = ({ error }) => Effect.sync(() => error?._tag === "Forbidden" && refused[error.operation.verb]++)
    const newcomer = Layer.provide(Kube.layer({ plugins: [{ name: "spy", onLifecycle }] }), Kubeconfig.layer({ path }))
    const refusedOften = (verb) =>
      until(
        `${verb} is refused again and again`,
        Effect.sync(() => refused[verb] >= 5),
      )
    const warning = (verb) =>
      expect.stringMatching(`^WARN Cannot ${verb} configmaps in namespace "default".*"newcomer".*403`)

    yield* Effect.gen(function* () {
      const backoff = { initial: 20, max: 50 }
      const informer = yield* Informer.make(Kinds.ConfigMap, { namespace: "default", wait: false, backoff })
      const handler = yield* Health.handler
      const probes = () => ["livez", "readyz"].map((probe) => handler(new Request(`http://pod/${probe}`)).status)

      yield* refusedOften("list")
      expect(log).toEqual([warning("list")])
      expect(probes()).toEqual([200, 503])

      yield* grant("list")
      yield* refusedOften("watch")
      expect(log).toEqual([warning("list"), warning("watch")])
      expect(probes()).toEqual([200, 503])

      yield* admin.create(Kinds.ConfigMap, { metadata: { name: "meanwhile" } })
      yield* grant("watch")
      yield* until("the change arrives", Effect.flatten(informer.get("meanwhile")))
      yield* until(
        "the recovery is logged",
        Effect.sync(() => log.length > 2),
      )
      expect(log).toEqual([warning("list"), warning("watch"), "INFO Watching configmaps again"])
      expect(probes()).toEqual([200, 200])
    }).pipe(Effect.scoped, Effect.provide([newcomer, Logger.replace(Logger.defaultLogger, logger)]))
  }).pipe(Effect.provide(Layer.provideMerge(Kube.layer(), ControlPlane.layer()))),
)
