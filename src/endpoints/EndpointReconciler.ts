import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import type * as Layer from "effect/Layer"
import type { ClientService } from "../client/service.js"
import { layerPerCluster } from "../edition/effect3/runtime.js"
import { runShutdownStep } from "../internal/stopping.js"
import { sleep, stopwatch } from "../internal/time.js"
import { type ClientError, type Invalid, type InvalidInput, TransportError } from "../model/KubeError.js"
import { Client } from "../writes/Client.js"
import { type EndpointMember, type EndpointRunOptions, memberOf, timingOf } from "./member.js"
import { leave, type NoLiveMembers, pass } from "./pass.js"

/** Lets several processes keep one Endpoints and its EndpointSlice, with no leader and no repeated writes. */
export interface EndpointReconcilerService {
  /** One pass, which writes only what is wrong. Gives the ready addresses. */
  readonly reconcile: (member: EndpointMember) => Effect.Effect<ReadonlyArray<string>, ClientError | NoLiveMembers>
  /** Takes the member's address out, and its Lease if it has one. Succeeds if they are gone already. */
  readonly leave: (member: EndpointMember) => Effect.Effect<void, ClientError>
  /**
   * Passes at once and then at intervals. When interrupted, it lets the current pass end, and then leaves.
   * A failed pass is logged and the next one tries again, unless the member's options were refused.
   */
  readonly run: (member: EndpointMember, options?: EndpointRunOptions) => Effect.Effect<never, InvalidInput | Invalid>
}

const make = (client: ClientService): EndpointReconcilerService => {
  const checked = (options: EndpointMember) => Effect.suspend(() => memberOf(options, client.connection.namespace))

  const run: EndpointReconcilerService["run"] = (options, runOptions) =>
    Effect.gen(function* () {
      const member = yield* checked(options)
      const { interval, timeout } = yield* timingOf(member, runOptions)
      const { namespace, name, ip } = member
      const now = yield* stopwatch
      const operation = { verb: "update", resource: member.sliceOnly ? "endpointslices" : "endpoints", namespace, name }
      const overdue = (): TransportError =>
        new TransportError({ operation, detail: `gave up after ${timeout / 1000} s` })

      // Only the timeout cuts a step short. A write abandoned in flight could land after the removal, and undo it.
      const step = <A, E>(effect: Effect.Effect<A, E>): Effect.Effect<Either.Either<A, E | TransportError>> =>
        Effect.either(Effect.flatMap(runShutdownStep(effect, timeout), (done) => Either.fromOption(done, overdue)))
      const warn = (what: string, error: Error): Effect.Effect<void> =>
        Effect.logWarning(`Member ${ip} of ${namespace}/${name} ${what}: ${error.message}`)

      const passes = Effect.gen(function* () {
        let { enforcePorts } = member
        while (true) {
          const started = now()
          const outcome = yield* step(pass(client, { ...member, enforcePorts }))
          if (Either.isRight(outcome)) enforcePorts = options.enforcePorts ?? false
          else if (outcome.left._tag === "InvalidInput" || outcome.left._tag === "Invalid") return yield* outcome.left
          else yield* warn("failed a pass", outcome.left)
          yield* sleep(Math.max(0, started + interval - now()))
        }
      })
      const farewell = Effect.flatMap(step(leave(client, member)), (outcome) =>
        Either.isLeft(outcome) ? warn("could not leave", outcome.left) : Effect.void,
      )
      return yield* Effect.ensuring(passes, farewell)
    })

  return {
    reconcile: (options) => Effect.flatMap(checked(options), (member) => pass(client, member)),
    leave: (options) => Effect.flatMap(checked(options), (member) => leave(client, member)),
    run,
  }
}

/** Publishes this process's address under a Service that has no selector, as the API server does for `kubernetes`. */
export class EndpointReconciler extends Context.Tag("effect-kube/EndpointReconciler")<
  EndpointReconciler,
  EndpointReconcilerService
>() {
  /** The service alone. `Kube.layer` includes it. */
  static readonly layer: Layer.Layer<EndpointReconciler, never, Client> = layerPerCluster(
    EndpointReconciler,
    Effect.map(Client, make),
  )
}
