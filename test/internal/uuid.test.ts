import { expect, it } from "@effect/vitest"
import { Effect, Random } from "effect"
import { Entropy, uuid } from "../../src/internal/uuid.js"

it.effect("identities differ even where Random is seeded alike", () =>
  Effect.gen(function* () {
    const draw = () => Effect.withRandom(uuid, Random.make(1))
    expect(yield* draw()).not.toBe(yield* draw())
  }),
)

it.effect("a simulation can supply the bytes of a version 4 UUID", () =>
  Effect.gen(function* () {
    const counting = (length) => Effect.succeed(Uint8Array.from({ length }, (_, i) => i))
    expect(yield* Effect.provideService(uuid, Entropy, counting)).toBe("00010203-0405-4607-8809-0a0b0c0d0e0f")
  }),
)
