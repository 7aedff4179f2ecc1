import { expect, it } from "@effect/vitest"
import { Chunk, Effect, FastCheck, Order, Stream } from "effect"
import { TimeTravel } from "effect-kube"

it.each([
  [[3, 1, 2], [3]],
  [
    [1, 3, 2, 4],
    [1, 3, 4],
  ],
  [
    [2, 2, 1, 2],
    [2, 2, 2],
  ],
  [[], []],
])("%j gives %j", (values, kept) => {
  expect(TimeTravel.filter(values, Order.number)).toEqual(kept)
})

it("keeps exactly the values that nothing before them exceeds", () => {
  const property = FastCheck.property(FastCheck.array(FastCheck.nat(9)), (values) => {
    const expected = values.filter((value, i) => values.slice(0, i).every((earlier) => earlier <= value))
    expect(TimeTravel.filter(values, Order.number)).toEqual(expected)
  })
  FastCheck.assert(property, { seed: 1 })
})

it.effect("the operator keeps its mark across chunks, and starts afresh on each run", () =>
  Effect.gen(function* () {
    const guarded = Stream.fromChunks(Chunk.make(1, 3), Chunk.make(1), Chunk.make(2, 4)).pipe(
      TimeTravel.guard(Order.number),
    )
    expect([...(yield* Stream.runCollect(guarded))]).toEqual([1, 3, 4])
    expect([...(yield* Stream.runCollect(guarded))]).toEqual([1, 3, 4])
  }),
)

it.effect("the operator takes any order, also data first", () =>
  Effect.gen(function* () {
    const byAge = Order.mapInput(Order.number, ({ age }) => age)
    const guarded = TimeTravel.guard(Stream.make({ age: 3 }, { age: 1 }, { age: 2 }), byAge)
    expect([...(yield* Stream.runCollect(guarded))]).toEqual([{ age: 3 }])
  }),
)
