import { Effect } from "effect"
import { Simulation } from "effect-kube/testing"
import { CurrentWorld } from "../../../src/testing/simulation/world.js"
import { decodes } from "./definition.js"
import { storedWidget } from "./server.js"

/** Checks for the last round of reconciles. Caches equal the server by then, so no stale read excuses anything. */
export const lastRound = ({ ownWrites, informers }) => {
  let begun = false
  /** Otherwise a controller cannot tell that an apply would change nothing. */
  const compares = ownWrites !== "off" && informers.managedFields === "keep"

  const checkCopy = ({ metadata: { name } }) =>
    Effect.flatMap(CurrentWorld, (world) =>
      Simulation.check(
        "no reconcile of an outdated copy",
        !begun || decodes(storedWidget(world, name)),
        `${name} does not decode, and was reconciled from its last good copy`,
      ),
    )

  const aroundRequest = (request, next) =>
    begun &&
    compares &&
    request.resource.kind !== "Lease" &&
    request.headers?.["content-type"] === "application/apply-patch+yaml"
      ? Simulation.check(
          "no needless apply",
          false,
          `${request.resource.kind} ${request.name} was applied at rest`,
        ).pipe(Effect.zipRight(next(request)))
      : next(request)

  return {
    plugin: { name: "last-round", aroundRequest },
    checkCopy,
    /** As the last of the scenario's checks, this runs only when all the others have succeeded. */
    begin: Effect.sync(() => {
      begun = true
    }),
  }
}
