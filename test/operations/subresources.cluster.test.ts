import { expect, layer } from "@effect/vitest"
import { Effect, Logger, LogLevel, Redacted, Stream, Tracer } from "effect"
import { Client, Collection, Discovery, Kinds, Pods, Resource, Scale, ServiceAccounts } from "effect-kube"
import { mockKubelet } from "../support/kubelet.js"
import { observed, onRealServer, realServer } from "../support/realServer.js"
import { until } from "../support/until.js"
import { deployment } from "../testing/contract/stage.js"
import { pod } from "../testing/contract/subresources.js"

const TokenReview = Resource.make({
  group: "authentication.k8s.io",
  version: "v1",
  kind: "TokenReview",
  plural: "tokenreviews",
  scope: "Cluster",
})

layer(realServer(), onRealServer)("subresources on a real server", (it) => {
  const test = (name, body) => it.scoped(name, () => Effect.flatMap(Client, (client) => Effect.gen(() => body(client))))

  test("a token proves who its account is, to its audience, and reaches no log or span", function* (client) {
    const account = yield* client.create(Kinds.ServiceAccount, { metadata: { name: "robot" } })
    const spans = []
    const base = yield* Effect.tracer
    const tracer = Tracer.make({ context: base.context, span: (...args) => spans[spans.push(base.span(...args)) - 1] })
    const { issued, log } = yield* observed(function* ({ log }) {
      const issued = yield* ServiceAccounts.token(account, { audiences: ["vault"] })
      yield* Effect.log(JSON.stringify(issued), issued.token)
      return { issued, log }
    }).pipe(Effect.withTracer(tracer), Logger.withMinimumLogLevel(LogLevel.All))
    const token = Redacted.value(issued.token)
    const seen = JSON.stringify([log, spans.map(({ name, attributes }) => [name, ...attributes])])
    expect(seen).toMatch(/<redacted>.*kube create serviceaccounts\/token/)
    expect(seen).not.toContain(token)
    const review = (audience) => client.create(TokenReview, { metadata: {}, spec: { token, audiences: [audience] } })
    expect((yield* review("vault")).status.user.username).toBe("system:serviceaccount:default:robot")
    expect((yield* review("other")).status.authenticated).toBeUndefined()
  })

  test("a Pod whose namespace is being deleted needs no eviction", function* (client) {
    const namespace = yield* client.create(Kinds.Namespace, { metadata: { name: "leaving" } })
    const made = yield* client.create(Kinds.Pod, { ...pod("a"), metadata: { name: "a", namespace: "leaving" } })
    yield* client.delete(Kinds.Namespace, namespace)
    const another = client.create(Kinds.ConfigMap, { metadata: { name: "a", namespace: "leaving" } }, { dryRun: true })
    yield* until(
      "the namespace takes nothing new",
      Effect.map(Effect.flip(another), ({ _tag }) => _tag === "Forbidden"),
    )
    expect(yield* Pods.evict(made)).toBeUndefined()
  })

  test("each call passes through plugins, and needs only its own right", function* (client) {
    const { nodeName } = yield* mockKubelet
    const web = yield* client.create(Kinds.Pod, pod("web", { nodeName }))
    yield* client.create(Kinds.Deployment, deployment("web"))
    yield* client.create(Kinds.ServiceAccount, { metadata: { name: "web" } })
    const calls = [
      ["get", "", "pods/log", Stream.runDrain(Pods.logs(web))],
      ["create", "", "pods/eviction", Pods.evict(web)],
      ["get", "apps", "deployments/scale", Scale.get(Kinds.Deployment, web)],
      ["patch", "apps", "deployments/scale", Scale.set(Kinds.Deployment, web, 2)],
      ["create", "", "serviceaccounts/token", ServiceAccounts.token(web)],
      ["deletecollection", "", "secrets", Collection.delete(Kinds.Secret, { all: true })],
    ]
    const as = (user, call) => {
      const aroundRequest = (request, next) =>
        next({ ...request, headers: { ...request.headers, "impersonate-user": user } })
      return observed(
        function* () {
          return yield* call
        },
        [{ name: "impersonate", aroundRequest }],
      )
    }
    for (const [i, [verb, group, resource, call]] of calls.entries()) {
      const name = `user-${i}`
      const { _tag, operation } = yield* Effect.flip(as(name, call))
      expect([_tag, operation.verb]).toEqual(["Forbidden", verb])
      const rules = [{ apiGroups: [group], resources: [resource], verbs: [verb] }]
      yield* client.create(Kinds.Role, { metadata: { name }, rules })
      yield* client.create(Kinds.RoleBinding, {
        metadata: { name },
        roleRef: { kind: "Role", name },
        subjects: [{ kind: "User", name }],
      })
      yield* until(`${verb} ${resource} is allowed`, Effect.as(as(name, call), true))
    }
    expect((yield* as("nobody", Discovery.refresh)).failed).toEqual([])
  })

  test("a reader that stops following a log closes it at the kubelet", function* (client) {
    const { nodeName, write, followers } = yield* mockKubelet
    const chatty = yield* client.create(Kinds.Pod, pod("chatty", { nodeName }))
    const lines = Array.from({ length: 5000 }, (_, i) => `żółć ${i}`)
    yield* write(chatty, lines.join("\n"))
    const open = []
    const read = Pods.logs(chatty, { follow: true }).pipe(
      Stream.tap((line) =>
        line === lines[4000] ? Effect.map(followers(chatty), (count) => open.push(count)) : Effect.void,
      ),
      Stream.take(5000),
    )
    expect([[...(yield* Stream.runCollect(read))], open]).toEqual([lines, [1]])
    yield* until(
      "the log is closed",
      Effect.map(followers(chatty), (count) => count === 0),
    )
  })

  test("a Pod that is on no node has an empty log", function* (client) {
    const waiting = yield* client.create(Kinds.Pod, pod("waiting"))
    expect(yield* Stream.runCount(Pods.logs(waiting, { follow: true }))).toBe(0)
  })
})
