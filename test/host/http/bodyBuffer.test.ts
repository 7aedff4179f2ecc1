import { expect, it } from "@effect/vitest"
import { Effect, Option } from "effect"
import { Inbox } from "../../../src/host/http/bodyBuffer.js"

it.effect("stops the socket while too much is unread, and never restarts one that has moved on", () =>
  Effect.gen(function* () {
    const calls = []
    const inbox = new Inbox({ pause: () => calls.push("pause"), resume: () => calls.push("resume") })
    inbox.push(new Uint8Array(2 ** 21))
    expect(calls).toEqual([])
    inbox.push(new Uint8Array(2 ** 21))
    expect(calls).toEqual(["pause"])
    expect((yield* inbox.pull).length).toBe(2)
    expect(calls).toEqual(["pause", "resume"])

    inbox.push(new Uint8Array(1))
    inbox.close(Option.none())
    expect((yield* inbox.pull).length).toBe(1)
    expect(yield* Effect.flip(inbox.pull)).toEqual(Option.none())
    expect(calls).toEqual(["pause", "resume"])
  }),
)
