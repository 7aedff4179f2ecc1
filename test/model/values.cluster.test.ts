import { expect, layer } from "@effect/vitest"
import { Effect, Either, FastCheck, Stream } from "effect"
import { Client, Kinds, LabelSelector, Quantity } from "effect-kube"
import { onRealServer, realServer } from "../support/realServer.js"
import { BAD_QUANTITIES, BAD_SELECTORS, LABELS, QUANTITIES, SELECTORS } from "./cases.js"

const tryOut = (resource, spec) =>
  Effect.flatMap(Client, (client) => client.create(resource, { metadata: { name: "a" }, spec }, { dryRun: true }))

/** The server rounds resource requests to thousandths, but not a volume's size limit. */
const asStored = (quantities) =>
  Effect.map(
    tryOut(Kinds.Pod, {
      containers: [{ name: "a", image: "a" }],
      volumes: quantities.map((sizeLimit, index) => ({ name: `v${index}`, emptyDir: { sizeLimit } })),
    }),
    ({ spec }) => spec.volumes.map(({ emptyDir }) => emptyDir.sizeLimit),
  )

const read = (text) => Either.getOrThrow(Quantity.parse(text))
const canonical = (text) => Quantity.format(read(text))

layer(realServer(), onRealServer)("on a real server", (it) => {
  const test = (name, body) => it.effect(name, () => Effect.gen(body))

  test("quantities have the server's canonical forms", function* () {
    const texts = QUANTITIES.map(([text]) => text).filter((text) => read(text).nanos >= 0n)
    expect(texts.map(canonical)).toEqual(yield* asStored(texts))
  })

  test("random quantities have the server's amount, and its form unless it keeps their spelling", function* () {
    const digits = FastCheck.stringOf(FastCheck.constantFrom(..."0001245"), { maxLength: 10 })
    const suffix = FastCheck.constantFrom("", ..."n u m k M G T Ki Mi Gi Ti Pi Ei e0 e-7 E+5 e40".split(" "))
    const texts = FastCheck.sample(FastCheck.tuple(digits, digits, suffix), { seed: 12, numRuns: 2000 })
      .map(([whole, fraction, suffix]) => `${whole || 1}${fraction && `.${fraction}`}${suffix}`)
      // The server has no suffix for 10^21, and drops the zeros.
      .filter((text) => text.includes("e") || Quantity.compare(read(text), read("1e21")) < 0)
    const stored = yield* asStored(texts)
    expect(stored.map((text) => read(text).nanos)).toEqual(texts.map((text) => read(text).nanos))
    expect(stored.filter((form, index) => form !== texts[index] && form !== canonical(texts[index]))).toEqual([])
  })

  test("the server refuses the quantities that are refused here", function* () {
    for (const text of BAD_QUANTITIES) expect((yield* Effect.flip(asStored([text]))).message, text).toMatch(/quantit/)
  })

  test("a selector matches what the server lists for it", function* () {
    const client = yield* Client
    for (const [name, labels] of Object.entries(LABELS))
      yield* client.create(Kinds.Secret, { metadata: { name, labels } })
    const { items } = yield* client.list(Kinds.Secret, { namespace: "default" })
    for (const [selector, labelSelector] of SELECTORS) {
      // A bare request, so that the text reaches the server as it is.
      const request = { verb: "list", resource: Kinds.Secret, namespace: "default", query: { labelSelector } }
      const listed = yield* Effect.scoped(
        Effect.flatMap(client.request(request), ({ body }) => Stream.mkString(Stream.decodeText(body))),
      )
      const names = (objects) => objects.map(({ metadata }) => metadata.name)
      const matches = yield* LabelSelector.matcher(selector ?? labelSelector)
      const matched = items.filter(({ metadata }) => matches(metadata.labels))
      expect(names(matched), labelSelector).toEqual(names(JSON.parse(listed).items))
    }
  })

  test("a ReplicaSet is accepted only if its selector is valid and matches its template", function* () {
    const replicaSet = (selector, labels) =>
      tryOut(Kinds.ReplicaSet, {
        selector,
        template: { metadata: { labels }, spec: { containers: [{ name: "a", image: "a" }] } },
      })
    for (const [selector, text] of SELECTORS.filter(([selector, text]) => selector && text.trim())) {
      const matches = yield* LabelSelector.matcher(selector)
      for (const labels of Object.values(LABELS))
        expect(yield* Effect.isSuccess(replicaSet(selector, labels)), text).toBe(matches(labels))
    }
    for (const [selector] of BAD_SELECTORS)
      expect((yield* Effect.flip(replicaSet(selector, LABELS.web))).message).toMatch(/spec\.selector/)
  })
})
