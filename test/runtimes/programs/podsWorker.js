import { runOnFetch } from "./pods.js"

export default {
  fetch: (_request, env) =>
    runOnFetch(env).then(
      (report) => Response.json(report),
      (error) => new Response(error.message, { status: 500 }),
    ),
}
