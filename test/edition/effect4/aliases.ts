// The translator renames a member only when its type says that it is Effect's. A test may have values with no type, so
// Effect 4's values answer to Effect 3's names too.
import { Effect, Result } from "effect"

const alias = (value, getters) => {
  for (const [name, get] of Object.entries(getters)) {
    Object.defineProperty(Object.getPrototypeOf(value), name, {
      configurable: true,
      get() {
        return get(this)
      },
    })
  }
}

alias(Result.fail(0), { left: (result) => result.failure })
alias(Result.succeed(0), { right: (result) => result.success })
alias(Effect.runFork(Effect.void), {
  getFiberRef: (fiber) => (ref) => fiber.getRef(ref),
  unsafeInterruptAsFork: (fiber) => () => fiber.interruptUnsafe(),
  unsafePoll: (fiber) => () => fiber.pollUnsafe() ?? null,
})
