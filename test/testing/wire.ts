import { Effect, Stream } from "effect"
import { Client } from "effect-kube"
import { advance, ConfigMap } from "../support/watching.js"

/** Opens a watch with nothing between it and the test. `seen` gives its events, and then how it ended. */
export const tap = (query = {}, resource = ConfigMap) =>
  Effect.gen(function* () {
    const { body } = yield* (yield* Client).request({ verb: "watch", resource, query })
    const chunks = []
    const ending = []
    yield* Stream.runForEach(body, (chunk) => Effect.sync(() => chunks.push(chunk))).pipe(
      Effect.match({ onSuccess: () => ending.push("end"), onFailure: ({ _tag }) => ending.push(_tag) }),
      Effect.forkScoped,
    )
    const text = () => Buffer.concat(chunks).toString()
    const describe = (line) => {
      if (!line.endsWith("}\n")) return line
      const { type, object } = JSON.parse(line)
      return object.metadata.name ?? `${type} ${object.code ?? object.metadata.resourceVersion}`
    }
    const lines = () => text().match(/.*\n|.+/g) ?? []
    yield* advance()
    return { chunks, seen: Effect.map(advance(), () => [...lines().map(describe), ...ending]) }
  })
