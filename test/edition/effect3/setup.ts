import { afterAll, it } from "@effect/vitest"

// `layer` binds these members of the one shared `it` to its own services, and they would stay so for the next file.
const { effect, scoped, layer } = it
afterAll(() => {
  Object.assign(it, { effect, scoped, layer })
})
