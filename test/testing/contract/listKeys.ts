import { expect } from "@effect/vitest"
import { Effect } from "effect"
import { Kinds } from "effect-kube"
import { container, plain, sample, template } from "./builtIns.js"

const inPod = (spec) => sample("Deployment", { template: template(spec) })
const podOf = ({ spec }) => spec.template.spec

export const listKeys = {
  *"two managers share a keyed list, and the second replaces an atomic one"({ client }) {
    const spread = (topologyKey) => ({ topologyKey, maxSkew: 1, whenUnsatisfiable: "DoNotSchedule" })
    const cases = [
      ["secrets", 2, (name) => plain("ServiceAccount", { secrets: [{ name }] }), (it) => it.secrets],
      [
        "imagePullSecrets",
        1,
        (name) => plain("ServiceAccount", { imagePullSecrets: [{ name }] }),
        (it) => it.imagePullSecrets,
      ],
      [
        "a Pod's imagePullSecrets",
        2,
        (name) => inPod({ imagePullSecrets: [{ name }] }),
        (it) => podOf(it).imagePullSecrets,
      ],
      [
        "spread",
        2,
        (key) => inPod({ topologySpreadConstraints: [spread(key)] }),
        (it) => podOf(it).topologySpreadConstraints,
      ],
      ["tolerations", 1, (key) => inPod({ tolerations: [{ key }] }), (it) => podOf(it).tolerations],
      ["args", 1, (arg) => inPod({ containers: [container({ args: [arg] })] }), (it) => podOf(it).containers[0].args],
      [
        "a Service's selector",
        1,
        (key) => sample("Service", { selector: { [key]: "a" } }),
        (it) => Object.keys(it.spec.selector),
      ],
      [
        "a policy's selector",
        1,
        (key) => sample("NetworkPolicy", { podSelector: { matchLabels: { [key]: "a" } } }),
        (it) => Object.keys(it.spec.podSelector.matchLabels),
      ],
    ]
    for (const [name, count, make, read] of cases) {
      const [, second] = yield* Effect.forEach(["one", "two"], (fieldManager) =>
        client.apply(...make(fieldManager), { fieldManager, force: true }),
      )
      expect([name, read(second).length]).toEqual([name, count])
    }
  },

  *"a strategic patch merges a ServiceAccount's secrets, and replaces its imagePullSecrets"({ client }) {
    const lists = (name) => ({ secrets: [{ name }], imagePullSecrets: [{ name }] })
    const created = yield* client.create(...plain("ServiceAccount", lists("a")))
    const patched = yield* client.patch(Kinds.ServiceAccount, created, { type: "strategic", body: lists("b") })
    expect([patched.secrets, patched.imagePullSecrets]).toEqual([[{ name: "b" }, { name: "a" }], [{ name: "b" }]])
  },
}
