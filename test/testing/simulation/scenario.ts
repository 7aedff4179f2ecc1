import { deepStrictEqual } from "node:assert"
import { Effect, Random } from "effect"
import { Client, Conditions, EndpointReconciler, Kinds, LeaderElection } from "effect-kube"
import { Audit, auditor, checkReasons } from "./audit.js"
import { NAMES, operator, STYLES, Widget, wantedData } from "./widgets.js"

/** The SDK's own scenario. Each seed draws its cast and their options. */

const oneOf = (...choices) => Effect.map(Random.nextIntBetween(0, choices.length), (at) => choices[at])
const weighted = (...pairs) => oneOf(...pairs.flatMap(([choice, weight]) => Array(weight).fill(choice)))
const withClient = (use) => Effect.flatMap(Client, use)
const merge = (resource, name, body) =>
  withClient((client) => client.patch(resource, { name }, { type: "merge", body }))
const same = (actual, wanted) => Effect.sync(() => deepStrictEqual(actual, wanted))

const drawOptions = Effect.gen(function* () {
  const ownWrites = yield* oneOf("versions", "versions", "annotation", "annotation", "off")
  return {
    ownWrites,
    opaqueVersions: ownWrites !== "versions" && (yield* oneOf(false, false, true)),
    streamingLists: yield* weighted(["serve", 7], ["refuse", 1], ["fail", 1], ["silent", 1]),
    replicas: yield* weighted([1, 34], [2, 5], [3, 1]),
    members: yield* weighted([0, 18], [2, 1], [3, 1]),
    seconds: yield* weighted([4, 15], [10, 4], [30, 1]),
    memberForm: yield* oneOf("count", "lease"),
    sliceOnly: yield* oneOf(false, true),
    style: yield* oneOf(...STYLES),
    concurrency: yield* oneOf(1, 3),
    finalizer: yield* oneOf(false, true),
    filtered: yield* oneOf(false, false, true),
    informers: {
      decode: yield* oneOf("eager", "lazy"),
      streamingList: yield* oneOf(false, false, true),
      pageSize: yield* oneOf(2, 500),
      managedFields: yield* oneOf("keep", "keep", "drop"),
    },
  }
})

const create = (name) => withClient((client) => client.create(Widget, { metadata: { name }, spec: { size: 0 } }))

const editors = () => {
  let serial = 0
  const onSome = (use) => Effect.flatMap(oneOf(...NAMES), use)
  return {
    editor: onSome((name) =>
      Effect.catchTag(merge(Widget, name, { spec: { size: ++serial } }), "NotFound", () => create(name)),
    ),
    recycler: onSome((name) =>
      Effect.catchTag(create(name), "AlreadyExists", () => withClient((client) => client.delete(Widget, { name }))),
    ),
    vandal: onSome((name) =>
      Effect.flatMap(
        oneOf(
          merge(Kinds.ConfigMap, name, { data: { size: "wrong é✓" } }),
          withClient((client) => client.delete(Kinds.ConfigMap, { name })),
        ),
        (act) => act,
      ),
    ),
    designer: Effect.flatMap(oneOf("true", "true", "false"), (active) =>
      merge(Kinds.Service, "theme", { metadata: { labels: { active }, annotations: { colour: `shade ${++serial}` } } }),
    ),
  }
}

/** Sets a condition of its own on the first widget, while the controller and another such writer set theirs. */
const conditionWriter = (type) => {
  let serial = 0
  return Effect.gen(function* () {
    const widget = yield* withClient((client) => client.get(Widget, { name: NAMES[0] }))
    yield* Conditions.set(Widget, widget, { type, status: "True", reason: "Checked", message: `check ${++serial}` })
  })
}

const widgetsAreBuilt = withClient((client) =>
  Effect.gen(function* () {
    const theme = yield* client.get(Kinds.Service, { name: "theme" })
    const active = theme.metadata.labels?.active === "true" ? theme : undefined
    const { items: widgets } = yield* client.list(Widget)
    const { items: children } = yield* client.list(Kinds.ConfigMap)
    yield* same(
      children.map(({ metadata, data }) => [metadata.ownerReferences?.[0]?.uid, data]),
      widgets.map((widget) => [widget.metadata.uid, wantedData(widget, active)]),
    )
    for (const { metadata, spec, status } of widgets) {
      const ready = status?.conditions?.find(({ type }) => type === "Ready")
      yield* same([metadata.deletionTimestamp, ready?.message], [undefined, `size ${spec.size}`])
    }
  }),
)

const addressesOf = ({ members }) => Array.from({ length: members }, (_, at) => `192.0.2.${at + 1}`)

const member = (ip, { members, memberForm, sliceOnly }) =>
  Effect.flatMap(EndpointReconciler, (endpoints) => {
    const form = memberForm === "count" ? { count: members } : { lease: { duration: "30 seconds" } }
    return endpoints.run({ name: "api", ip, ports: [{ port: 443 }], sliceOnly, ...form }, { interval: "20 seconds" })
  })

const membersAreListed = (options) =>
  withClient((client) =>
    Effect.gen(function* () {
      if (options.members === 0) return
      const slice = yield* client.get(Kinds.EndpointSlice, { name: "api" })
      yield* same(slice.endpoints?.flatMap(({ addresses }) => addresses).sort(), addressesOf(options))
      if (options.sliceOnly) return
      const { subsets } = yield* client.get(Kinds.Endpoints, { name: "api" })
      yield* same(subsets?.[0]?.addresses?.map(({ ip }) => ip).sort(), addressesOf(options))
    }),
  )

const ELECTION = { name: "widget", leaseDuration: "10 seconds", renewDeadline: "7 seconds", retryPeriod: "4 seconds" }

/** `overrides` fixes some of the options that a seed would draw. */
export const scenario = (overrides = {}) =>
  Effect.map(drawOptions, (drawn) => {
    const options = { ...drawn, ...overrides }
    const { replicas, opaqueVersions, streamingLists } = options
    const audits = []
    const replica = Effect.flatMap(Audit.make(options.ownWrites), (audit) => {
      audits.push(audit)
      const elect = replicas > 1 ? LeaderElection.run(ELECTION) : (work) => work
      return Effect.provideService(operator(options, elect), Audit, audit)
    })
    return {
      cluster: { resources: [Widget], opaqueVersions, streamingLists },
      faults: options.faults,
      duration: options.seconds * 1000 + (replicas > 1 ? 8000 : 0),
      plugins: [auditor],
      setup: Effect.all([
        Effect.log(JSON.stringify(options)),
        ...NAMES.slice(0, 2).map(create),
        withClient((client) => client.create(Kinds.Service, { metadata: { name: "theme" } })),
      ]),
      processes: Object.fromEntries([
        ...Array.from({ length: replicas }, (_, at) => [`replica${at + 1}`, replica]),
        ...addressesOf(options).map((ip, at) => [`member${at + 1}`, member(ip, options)]),
      ]),
      rivals: { ...editors(), auditor: conditionWriter("Audited"), prober: conditionWriter("Probed") },
      eventually: {
        "every widget is built": widgetsAreBuilt,
        "every member is listed": membersAreListed(options),
        "a reason for each reconcile": Effect.suspend(() => Effect.forEach(audits, checkReasons)),
      },
    }
  })
