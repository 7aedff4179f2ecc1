import { liveClock } from "../../../../src/edition/effect4/runtime.js"

export const make = liveClock
