import { expect, it } from "@effect/vitest"
import { Effect, Stream } from "effect"
import { Inbox } from "../../src/client/socket/inbox.js"

it.effect("a socket that cannot be paused is closed once its reader is 64 MiB behind, and the reader is told", () =>
  Effect.gen(function* () {
    let [closes, read] = [0, 0]
    const inbox = new Inbox(() => closes++)
    const part = new Uint8Array(2 ** 20)
    for (let count = 0; count < 100; count++) inbox.push(part)
    const reading = Stream.runForEach(
      inbox.stream((detail) => detail),
      () => Effect.sync(() => read++),
    )
    expect(yield* Effect.flip(reading)).toContain("cannot pause a WebSocket")
    expect({ closes, read }).toEqual({ closes: 1, read: 64 })
  }),
)
