import { Effect, Option } from "effect"

export const poll = (fiber) => Effect.sync(() => Option.fromNullishOr(fiber.pollUnsafe()))
export const interruptFork = (fiber) => Effect.sync(() => fiber.interruptUnsafe())
