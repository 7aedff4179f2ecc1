// Starts work that outlasts the response, and remembers which of it finished.
import * as Effect from "effect/Effect"

const finished = []
const work = (name, duration) => Effect.runPromise(Effect.map(Effect.sleep(duration), () => finished.push(name)))

export default {
  fetch: (request, _env, context) => {
    const { pathname } = new URL(request.url)
    if (pathname === "/forked") work("forked", "50 millis")
    if (pathname === "/awaited") context.waitUntil(work("awaited", "500 millis"))
    return Response.json(finished)
  },
}
