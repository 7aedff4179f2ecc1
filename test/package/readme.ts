// The README's operator is only defined there, so this starts it.
const startOperator = (name) => `
import * as Sdk from "effect-kube"
import { Kubeconfig } from "effect-kube/kubeconfig"
Effect.gen(function* () {
  yield* Sdk.Crd.install(Website)
  yield* (yield* Sdk.Client).create(Website, { metadata: { name: "${name}" }, spec: { image: "nginx:${name}" } })
  return yield* operator
}).pipe(Effect.provide(Sdk.Kube.layer()), Effect.provide(Kubeconfig.layer()), Effect.runPromise)`

/** A README's programs by file name, and `operator.ts`, which runs its operator on a new Website of the given name. */
export const programsOf = (blocks, name) => {
  const examples = blocks.filter(({ language }) => language === "ts").map(({ code }) => code.join("\n"))
  return {
    ...Object.fromEntries(examples.map((code, index) => [`example-${index}.ts`, code])),
    "operator.ts": examples.find((code) => code.includes("const operator")) + startOperator(name),
  }
}
