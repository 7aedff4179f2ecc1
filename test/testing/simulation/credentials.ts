import { Effect, FiberRef } from "effect"
import { shareRenewal } from "../../../src/client/renewal.js"
import { CurrentWorld, currentActor } from "../../../src/testing/simulation/world.js"

const NONE = { expires: 0 }

/** Tokens that expire. Each names the time at which the server stops taking it. Rivals need none. */
export const expiringTokens = () => {
  const byActor = new Map()
  const own = (use) =>
    Effect.flatMap(FiberRef.get(currentActor), (actor) =>
      byActor.has(actor) ? use(byActor.get(actor)) : Effect.succeed(undefined),
    )

  const issue = ({ loop, dice, journal }, actor) =>
    Effect.gen(function* () {
      yield* Effect.sleep(dice.spread(5, 300))
      const lifetime = dice.spread(500, 20_000)
      journal.note(actor, "renews its token")
      // Some are revoked early, which only a 401 reveals.
      const expires = loop.elapsed + (dice.chance(0.3) ? 10 * lifetime : lifetime - 100)
      return { token: `until-${loop.elapsed + lifetime}`, expires }
    })

  return {
    connection: { token: own(({ token }) => token), onUnauthorized: own(({ discard }) => discard) },
    setup: Effect.map(CurrentWorld, ({ wire, loop }) => {
      wire.server.admission.authenticate = ({ authorization }) =>
        authorization === undefined || loop.elapsed < Number(authorization.split("-")[1])
    }),
    /** Gives this process one credential for all its controllers and informers, renewed by the SDK's own code. */
    signIn: Effect.gen(function* () {
      const actor = yield* FiberRef.get(currentActor)
      const world = yield* CurrentWorld
      let held = NONE
      const keep = (credential) =>
        Effect.sync(() => {
          held = credential
        })
      const renewal = yield* shareRenewal(Effect.tap(issue(world, actor), keep))
      const current = Effect.suspend(() => (world.loop.elapsed < held.expires ? Effect.succeed(held) : renewal))
      byActor.set(actor, {
        token: Effect.map(current, ({ token }) => token),
        discard: keep(NONE),
      })
    }),
  }
}
