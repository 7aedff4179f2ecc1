// Polls, because `fs.watch` loses a file that an editor saves by renaming, and hears nothing on some mounted folders.
import { readdirSync, statSync } from "node:fs"
import { join } from "node:path"
import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import { sleep } from "../../internal/time.js"

const POLL_MILLIS = 250
const SOURCE = /\.([cm]?[jt]sx?|json|ya?ml)$/

/** A file may go while it is being looked at. */
const orNothing = <A>(read: () => Array<A>): Array<A> => Either.getOrElse(Either.try(read), () => [])

const stampsIn = (folder: string): Array<string> =>
  orNothing(() => readdirSync(folder, { withFileTypes: true }))
    .filter(({ name }) => !name.startsWith(".") && name !== "node_modules")
    .flatMap((entry) => {
      const path = join(folder, entry.name)
      if (entry.isDirectory()) return stampsIn(path)
      return SOURCE.test(path) ? orNothing(() => [`${path} ${statSync(path).ctimeMs}`]) : []
    })

/** Looks at the source files in some folders. Gives an Effect that ends once they have changed, and have come to rest. */
export const nextChange = (folders: ReadonlyArray<string>): Effect.Effect<Effect.Effect<void>> =>
  Effect.sync(() => {
    const look = (): string => folders.flatMap(stampsIn).join("\n")
    const first = look()
    return Effect.gen(function* () {
      let [before, now] = [first, first]
      while (now === first || now !== before) {
        yield* sleep(POLL_MILLIS)
        ;[before, now] = [now, look()]
      }
    })
  })
