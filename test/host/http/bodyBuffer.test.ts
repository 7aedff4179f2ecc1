import { expect, it } from "@effect/vitest"
import { Effect, Option } from "effect"
import { BodyBuffer } from "../../../src/host/http/bodyBuffer.js"

it.effect("stops the socket while too much is unread, and never restarts one that has moved on", () =>
  Effect.gen(function* () {
    const calls = []
    const body = new BodyBuffer({ pause: () => calls.push("pause"), resume: () => calls.push("resume") })
    body.push(new Uint8Array(2 ** 21))
    expect(calls).toEqual([])
    body.push(new Uint8Array(2 ** 21))
    expect(calls).toEqual(["pause"])
    expect((yield* body.pull()).length).toBe(2)
    expect(calls).toEqual(["pause", "resume"])

    body.push(new Uint8Array(1))
    body.close(Option.none())
    expect((yield* body.pull()).length).toBe(1)
    expect(yield* body.pull()).toBeUndefined()
    expect(calls).toEqual(["pause", "resume"])
  }),
)
