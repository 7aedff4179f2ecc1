import { Schedule } from "effect"

export const upTo = (duration) => Schedule.upTo({ duration })
