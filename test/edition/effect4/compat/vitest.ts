import * as Vitest from "@effect/vitest"

// In Effect 4, `it.effect` and `it.live` give a Scope themselves.
const withScoped = (it) =>
  new Proxy(it, {
    get: (target, name) => {
      if (name === "layer") return (...args) => wrapLayer(target.layer(...args))
      return target[{ scoped: "effect", scopedLive: "live" }[name] ?? name]
    },
  })

const wrapLayer =
  (block) =>
  (...args) =>
    block(...args.map((arg) => (typeof arg === "function" ? (it) => arg(withScoped(it)) : arg)))

export const it = withScoped(Vitest.it)
export const layer = (...args) => wrapLayer(Vitest.layer(...args))
