import { expect, it } from "@effect/vitest"
import { Effect, Option } from "effect"
import { Client, Filter, Informer, Kinds } from "effect-kube"
import { Fault } from "effect-kube/testing"
import { control } from "../controller/stage.js"
import { advance, ConfigMap, onCluster, record, told } from "../support/watching.js"

const WORDS = ["__proto__", "constructor", "toString", "hasOwnProperty"]
const all = (value) => Object.fromEntries(WORDS.map((word) => [word, value]))
const entries = (record) => Object.entries(record).sort()

// A real server allows `__proto__` as a data key, and as a name for some kinds, but in no label. These come off the wire.
it.effect.each(WORDS)("%s is an ordinary name, namespace, label, annotation and index value", (word) =>
  onCluster(function* ({ cluster }) {
    const indexes = { [word]: (object) => Object.keys(object.metadata.labels) }
    const informer = yield* Informer.make(ConfigMap, { indexes })
    const relabelled = yield* record(informer.subscribe({ filter: Filter.labelsChanged }))
    const annotated = yield* record(informer.subscribe({ filter: Filter.annotationsChanged }))
    const { ran } = yield* control({ for: Effect.succeed(informer) })
    const ref = { name: word, namespace: word }
    const send = (type, resourceVersion, labels, annotations) => {
      const object = { metadata: { ...ref, uid: word, resourceVersion, labels, annotations }, data: all("d") }
      return Effect.zipRight(cluster.inject(Fault.raw(`${JSON.stringify({ type, object })}\n`)), ran())
    }
    expect(yield* informer.get(ref)).toEqual(Option.none())
    expect(yield* informer.byIndex(word, word)).toEqual([])

    expect(yield* send("ADDED", "901", {}, {})).toEqual([word])
    expect(yield* send("MODIFIED", "902", { [word]: word }, {})).toEqual([word])
    expect(yield* send("MODIFIED", "903", { [word]: word }, { [word]: word })).toEqual([word])
    const versions = (changes) => changes.map(({ object }) => object.metadata.resourceVersion)
    expect(versions(relabelled)).toEqual(["901", "902"])
    expect(versions(annotated)).toEqual(["901", "903"])
    const stored = Option.getOrThrow(yield* informer.get(ref))
    expect(entries(stored.data)).toEqual(entries(all("d")))
    expect(yield* informer.byIndex(word, word)).toEqual([stored])
    expect(yield* informer.byIndex("namespace", word)).toEqual([stored])

    yield* send("DELETED", "904", {}, {})
    expect(told(relabelled).at(-1)).toBe(`Deleted ${word}`)
    expect(yield* informer.list).toEqual([])
  })(),
)

it.effect.each(["versions", "annotation"])(
  "a controller copies such keys, and writes only on a change (%s)",
  (ownWrites) =>
    onCluster(function* ({ cluster, log }) {
      const client = yield* Client
      const labels = { constructor: "constructor" }
      const metadata = { name: "constructor", labels, annotations: labels }
      const source = yield* client.create(ConfigMap, { metadata, data: all("YQ==") })
      const copies = yield* Informer.make(Kinds.Secret, { labels })
      const reads = []
      const { ran } = yield* control({
        name: "constructor",
        ownWrites,
        owns: [Effect.succeed(copies)],
        reconcile: (owner) =>
          client.apply(Kinds.Secret, { metadata, data: owner.data }, { owner }).pipe(
            Effect.zipRight(copies.get("constructor")),
            Effect.map((copy) => reads.push(entries(Option.getOrThrow(copy).data))),
          ),
      })
      const change = (data) =>
        Effect.zipRight(client.patch(ConfigMap, source, { type: "merge", body: data }), advance())
      yield* change({ metadata: { labels: { toString: "a" } } })
      yield* change({ data: { ["__proto__"]: "Yg==" } })

      const changed = entries({ ...all("YQ=="), ["__proto__"]: "Yg==" })
      expect(yield* ran()).toHaveLength(3)
      expect(reads).toEqual([entries(all("YQ==")), entries(all("YQ==")), changed])
      expect(entries((yield* client.get(Kinds.Secret, metadata)).data)).toEqual(changed)
      const where = ({ query }) => query.dryRun === undefined
      expect(yield* cluster.requests({ verb: "write", resource: Kinds.Secret, where })).toHaveLength(2)
      expect(log).toEqual([])
    })(),
)
