import { Schedule } from "effect"
import { dual } from "effect/Function"

export const upTo = dual(2, (self, duration) => Schedule.upTo(self, { duration }))
