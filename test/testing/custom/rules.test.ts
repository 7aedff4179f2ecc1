import { expect, it } from "@effect/vitest"
import { Effect, Layer } from "effect"
import { Client } from "effect-kube"
import { TestCluster } from "effect-kube/testing"
import { define, versionOf } from "../../support/realServer.js"

const inMemory = Effect.provide(Layer.provide(Client.layer, TestCluster.layer()))

const defineWith = (rule) => {
  const spec = { type: "string", maxLength: 20, "x-kubernetes-validations": [{ rule }] }
  return define("Release", [versionOf("v1", { type: "object", properties: { spec } })])
}

it.effect.each([
  ["isSemver", "isSemver(self)"],
  ["transformMap", "{'a': self}.transformMap(k, v, k).size() == 1"],
  ["format.named", "format.named('uuid').hasValue()"],
  ["optional.unwrap", "optional.unwrap([optional.of(self)]).size() == 1"],
])("a definition that calls %s, which is lacking in memory, is told so by name", ([name, rule]) =>
  Effect.gen(function* () {
    const { _tag, message } = yield* Effect.flip(defineWith(rule))
    expect(_tag).toBe("Invalid")
    expect(message).toContain(
      `${name.replace("optional.", "")} is not declared in Kubernetes' CEL, or the in-memory server lacks it`,
    )
  }).pipe(inMemory),
)

it.effect.each([
  ["'%e'.format([1.5]) != ''", "%e"],
  ["[?optional.of(self)].size() == 1", "[?"],
])("so is one whose rule is %s", ([rule, lacking]) =>
  Effect.gen(function* () {
    const { message } = yield* Effect.flip(defineWith(rule))
    expect(message).toContain(`the in-memory server lacks ${lacking}`)
  }).pipe(inMemory),
)
