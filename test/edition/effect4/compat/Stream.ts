import { Array as Arr, Effect, Stream } from "effect"
import { dual } from "effect/Function"

export const mapChunks = dual(2, (self, f) => mapChunksEffect(self, (batch) => Effect.sync(() => f(batch))))
export const mapChunksEffect = dual(2, (self, f) =>
  Stream.chunks(self).pipe(Stream.mapEffect(f), Stream.filter(Arr.isArrayNonEmpty), Stream.flattenArray),
)
export const fromChunks = Stream.fromArrays
export const find = dual(2, (self, holds) => Stream.take(Stream.filter(self, holds), 1))
