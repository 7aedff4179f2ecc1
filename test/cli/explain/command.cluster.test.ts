import { expect, layer } from "@effect/vitest"
import { Effect, Layer } from "effect"
import { Client, Controller, Deploy, Kinds, Kube, LeaderElection, Sharding } from "effect-kube"
import { ControlPlane } from "effect-kube/control-plane"
import { Kubeconfig } from "effect-kube/kubeconfig"
import { serve } from "../../observability/operator.js"
import { kubeconfigOf } from "../../support/accounts.js"
import { mockKubelet } from "../../support/kubelet.js"
import { onRealServer, realServer } from "../../support/realServer.js"
import { until } from "../../support/until.js"
import { recordingLogger } from "../../webhook/stage.js"
import { command } from "../types/definitions.js"

const explainWith = (kubeconfig, ...args) =>
  Effect.promise(() => command("explain", "--kubeconfig", kubeconfig, ...args).catch(({ message }) => ({ message })))
const explain = (...args) => Effect.flatMap(ControlPlane, ({ kubeconfig }) => explainWith(kubeconfig, ...args))

/** Two Pods as the manifests make them, each with a replica that has a connection of its own. */
const deploy = (name, resource, coordinate) =>
  Effect.gen(function* () {
    const [client, kubelet, { kubeconfig }] = [yield* Client, yield* mockKubelet, yield* ControlPlane]
    const namespace = `${name}-system`
    const { metadata, spec } = (yield* Deploy.manifests({ name, image: "x" })).at(-1).spec.template
    yield* client.create(Kinds.Namespace, { metadata: { name: namespace } })
    return yield* Effect.forEach([`${name}-a`, `${name}-b`], (identity) =>
      Effect.gen(function* () {
        const pod = yield* Effect.acquireRelease(
          client.create(Kinds.Pod, {
            metadata: { ...metadata, name: identity, namespace },
            spec: { ...spec, nodeName: kubelet.nodeName },
          }),
          (pod) => Effect.orDie(client.delete(Kinds.Pod, pod, { gracePeriodSeconds: 0 })),
        )
        const body = { status: { phase: "Running" } }
        yield* client.patch(Kinds.Pod, pod, { type: "merge", body }, { subresource: "status" })
        const connection = Layer.provide(Kube.layer(), Kubeconfig.layer({ path: kubeconfig }))
        const own = Effect.provide(yield* Layer.build(Layer.merge(connection, recordingLogger().layer)))
        const listenOn = (port) => kubelet.serve(pod, 18081, port)
        listenOn((yield* own(serve())).explanations.port)
        const controller = Controller.run({ name, for: resource, reconcile: () => Effect.void })
        yield* Effect.forkScoped(own(controller.pipe(coordinate({ name, namespace, identity }))))
        return { name: `Pod ${namespace}/${identity}`, own, listenOn }
      }),
    )
  })

const hasRun = (replica, controller, key) =>
  replica.own(Controller.explain(controller, key)).pipe(
    Effect.map(({ state, runs }) => state === "idle" && runs.length > 0),
    Effect.orElseSucceed(() => false),
  )

layer(realServer(), onRealServer)("explain, through the API server", (it) => {
  it.scoped("finds the leader, by a short name, and says what stands in the way", () =>
    Effect.gen(function* () {
      const client = yield* Client
      expect((yield* explain()).message).toMatch(/Found no operator.*no running operator Pod has the labels/s)
      yield* client.create(Kinds.ConfigMap, { metadata: { name: "web" } })
      const replicas = yield* deploy("configmap", Kinds.ConfigMap, LeaderElection.run)
      const leaders = Effect.filter(replicas, (replica) => hasRun(replica, "configmap", "default/web"))
      const leader = yield* until(
        "one leads",
        Effect.map(leaders, ([first]) => first),
      )
      const standby = replicas.find((replica) => replica !== leader)

      const { result, notes } = yield* explain("cm/web")
      expect(result).toContain(
        `default/web waits for a change.\nController configmap, for configmaps, at ${leader.name}`,
      )
      expect(notes).toBe("")
      const overview = (yield* explain()).result
      expect(overview).toContain(`${standby.name}: no controller runs there`)
      expect(overview).toContain(`${leader.name}, connected to`)
      expect((yield* explain("widgets/web")).message).toContain('The server has no resource "widgets"')
      expect((yield* explain("deploy/web")).message).toContain(`${leader.name}: its controllers are for configmaps`)

      standby.listenOn(undefined)
      expect(yield* explain("cm/web")).toMatchObject({
        result: expect.stringContaining(leader.name),
        notes: expect.stringMatching(new RegExp(`Not asked: ${standby.name}: .*connection refused`)),
      })

      const [account, namespace] = [{ name: "reader", namespace: "default" }, "configmap-system"]
      yield* client.create(Kinds.ServiceAccount, { metadata: account })
      const reader = yield* kubeconfigOf(account)
      const says = (text) => Effect.map(explainWith(reader, "cm/web"), (said) => JSON.stringify(said).includes(text))
      expect(yield* says("You may not list the operator's Pods")).toBe(true)
      const metadata = { name: "reader", namespace }
      const rules = [{ apiGroups: [""], resources: ["pods"], verbs: ["list"] }]
      yield* client.apply(Kinds.Role, { metadata, rules })
      const roleRef = { apiGroup: "rbac.authorization.k8s.io", kind: "Role", name: "reader" }
      yield* client.create(Kinds.RoleBinding, { metadata, roleRef, subjects: [{ kind: "ServiceAccount", ...account }] })
      yield* until("only the port is refused", says("you need the right to get and create pods/portforward"))
      rules.push({ apiGroups: [""], resources: ["pods/portforward"], verbs: ["get", "create"] })
      yield* client.apply(Kinds.Role, { metadata, rules })
      yield* until("those rights suffice", says("default/web waits for a change"))
    }),
  )

  it.scoped("finds the holder of each key's shard", () =>
    Effect.gen(function* () {
      const names = ["a", "b", "c", "d", "e", "f"]
      for (const name of names) yield* (yield* Client).create(Kinds.Secret, { metadata: { name } })
      const replicas = yield* deploy("sharded", Kinds.Secret, (options) => Sharding.run({ ...options, shards: 2 }))
      const holders = Effect.forEach(names, (name) =>
        Effect.map(
          Effect.filter(replicas, (one) => hasRun(one, "sharded", `default/${name}`)),
          ([one]) => one?.name,
        ),
      )
      const areShared = (all) => all.every(Boolean) && new Set(all).size === 2
      const expected = yield* until("both hold keys", Effect.filterOrFail(holders, areShared))
      for (const [index, name] of names.entries()) {
        expect(JSON.parse((yield* explain(`secret/${name}`, "--json")).result)).toMatchObject([
          { operator: expected[index], state: "idle", shard: { isHere: true } },
        ])
      }
    }),
  )
})
