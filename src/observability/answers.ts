// What the handler of explanations and `effect-kube explain` agree on. The two may be of different releases.
import type { Explanation, Overview } from "../model/explanation.js"

/** The loopback port on which `HealthServer.layer` serves explanations, and on which the command looks for them. */
export const EXPLAIN_PORT = 18_081

/** The environment variable that names another port, for both. */
export const EXPLAIN_PORT_VARIABLE = "EFFECT_KUBE_EXPLAIN_PORT"

/** Tells an operator's answer from that of another program on the same port. */
export const FORMAT = "effect-kube/v1"

/** The answer at `overview.json`. */
export interface OverviewAnswer extends Overview {
  readonly format: typeof FORMAT
  /** The API server that the operator is connected to. */
  readonly server: string
}

/** The answer at `explain.json`. It has one explanation from each controller that was asked. */
export interface ExplainAnswer {
  readonly format: typeof FORMAT
  readonly at: number
  readonly explanations: ReadonlyArray<Explanation>
}
