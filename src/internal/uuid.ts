import * as Context from "effect/Context"
import * as Effect from "effect/Effect"

/**
 * Where the bytes of an identity come from. `Random` will not do: its default seed has about 32 bits, so two processes
 * could draw the same identity. A seeded simulation replaces this to replay exactly.
 */
export class Entropy extends Context.Reference<Entropy>()("effect-kube/Entropy", {
  defaultValue:
    () =>
    (length: number): Effect.Effect<Uint8Array> =>
      Effect.sync(() => crypto.getRandomValues(new Uint8Array(length))),
}) {}

const format = (bytes: Uint8Array): string =>
  Array.from(bytes, (byte, at) => (at === 6 ? 0x40 | (byte & 0x0f) : at === 8 ? 0x80 | (byte & 0x3f) : byte))
    .map((byte) => byte.toString(16).padStart(2, "0"))
    .join("")
    .replace(/^(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-")

/** A version 4 UUID. `crypto.randomUUID` is not used because pages served over plain HTTP lack it. */
export const uuid: Effect.Effect<string> = Effect.flatMap(Entropy, (draw) => Effect.map(draw(16), format))
