// The Durable Object example, with ways for a test to see its passes and to evict it. The test puts it beside the example.
import example, { Operator as Example } from "./worker.js"

const send = globalThis.fetch

export class Operator extends Example {
  constructor(state, env) {
    super(state, env)
    this.state = state
    this.instance = crypto.randomUUID()
  }

  async note(entry) {
    const { storage } = this.state
    await storage.put("test/log", [...((await storage.get("test/log")) ?? []), { instance: this.instance, ...entry }])
  }

  async runPass() {
    const { storage } = this.state
    // Evicts the object once the server has stored this request, before its answer is read.
    globalThis.fetch = async (url, init) => {
      const response = await send(url, init)
      const last = await storage.get("test/evict-after")
      if (last !== undefined && init.method === "PATCH" && new URL(url).pathname.endsWith(last)) {
        await storage.delete("test/evict-after")
        await this.note({ evicted: true })
        await storage.sync()
        this.state.abort("evicted")
      }
      return response
    }
    const result = await super.runPass()
    await this.note(result)
    return result
  }

  async fetch(request) {
    const { pathname, search } = new URL(request.url)
    if (pathname === "/") return super.fetch(request)
    if (pathname === "/evict") this.state.abort("evicted")
    if (pathname === "/evict-after") await this.state.storage.put("test/evict-after", search.slice(1))
    return Response.json({
      log: (await this.state.storage.get("test/log")) ?? [],
      alarm: await this.state.storage.getAlarm(),
    })
  }
}

export default {
  ...example,
  fetch: (request, env) =>
    env.OPERATOR.get(env.OPERATOR.idFromName("operator"))
      .fetch(request.url)
      .catch((error) => new Response(error.message, { status: 500 })),
}
