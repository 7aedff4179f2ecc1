import { Tracer } from "effect"

/** Effect 4's tracer needs no `context`. */
export const make = ({ span }) => Tracer.make({ span })
