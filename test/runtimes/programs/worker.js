import { run } from "./portable.js"

export default {
  fetch: async (_request, env) => {
    if ("process" in globalThis || "Buffer" in globalThis) return new Response("Node's globals are on", { status: 500 })
    return run(env).then(
      (report) => Response.json(report),
      (error) => new Response(error.message, { status: 500 }),
    )
  },
}
