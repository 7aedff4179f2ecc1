import { Context, Effect } from "effect"

export const set = (ref, value) =>
  Effect.withFiberSucceed((fiber) => fiber.setContext(Context.add(fiber.context, ref, value)))
