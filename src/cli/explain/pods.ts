import * as Effect from "effect/Effect"
import { COMPONENT_LABEL, CONTAINER_NAME } from "../../deploy/workload.js"
import * as Kinds from "../../kinds/Kinds.js"
import type { ClientError } from "../../model/KubeError.js"
import type { Live } from "../../model/object.js"
import { EXPLAIN_PORT, EXPLAIN_PORT_VARIABLE } from "../../observability/answers.js"
import { Client } from "../../writes/Client.js"
import { NoAnswer, type Operator, podOperator } from "./operator.js"

export interface PodSearch {
  readonly selector: string | undefined
  /** The only namespace to look in. */
  readonly namespace: string | undefined
  /** Where to look if the user may not list the Pods of all namespaces. */
  readonly likelyNamespaces: ReadonlyArray<string>
  readonly port: number | undefined
}

const portOf = ({ spec }: Live<Kinds.Pod>): number =>
  Number(spec?.containers.flatMap(({ env = [] }) => env).find(({ name }) => name === EXPLAIN_PORT_VARIABLE)?.value) ||
  EXPLAIN_PORT

/** Operators of other makers carry the same label. */
const isOurs = ({ spec }: Live<Kinds.Pod>): boolean =>
  spec?.containers.some(({ name }) => name === CONTAINER_NAME) === true

/** The running Pods that may be operators. There is at least one. */
export const findPods = (search: PodSearch): Effect.Effect<ReadonlyArray<Operator>, ClientError | NoAnswer, Client> =>
  Effect.gen(function* () {
    const client = yield* Client
    const { selector: labels = Object.entries(COMPONENT_LABEL).flat().join("="), namespace } = search
    const listIn = (namespace: string | undefined): Effect.Effect<ReadonlyArray<Live<Kinds.Pod>>, ClientError> =>
      Effect.map(client.list(Kinds.Pod, { namespace, labels }), ({ items }) => items)
    const pods = yield* Effect.catchTag(listIn(namespace), "Forbidden", (refusal) =>
      Effect.gen(function* () {
        const likely = namespace === undefined ? [...new Set(search.likelyNamespaces)] : []
        const found = (yield* Effect.forEach(likely, (one) => Effect.orElseSucceed(listIn(one), () => []))).flat()
        if (found.length > 0) return found
        const advice = namespace === undefined ? ", so give --operator-namespace" : ""
        return yield* new NoAnswer({ message: `You may not list the operator's Pods${advice}. ${refusal.message}` })
      }),
    )
    const candidates = pods.filter((pod) => search.selector !== undefined || isOurs(pod))
    const running = candidates.filter(({ status }) => status?.phase === "Running")
    if (running.length > 0) return running.map((pod) => podOperator(client, pod.metadata, search.port ?? portOf(pod)))
    const phases = candidates.map(
      ({ metadata, status }) => `${metadata.namespace}/${metadata.name} is ${status?.phase}`,
    )
    const detail = phases.length > 0 ? phases.join(", ") : "--selector names other labels"
    const where = `${client.connection.server}${namespace === undefined ? "" : `, namespace ${namespace}`}`
    return yield* new NoAnswer({ message: `${where}: no running operator Pod has the labels ${labels} (${detail})` })
  })
