import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import { clusterOf } from "../client/cluster.js"
import type { RunningController } from "../model/cluster.js"
import { Client } from "../writes/Client.js"
import { type ExplainAnswer, FORMAT, type OverviewAnswer } from "./answers.js"
import { HTML } from "./page/html.js"
import { SCRIPT } from "./page/script.js"
import { STYLE } from "./page/style.js"

export type { ExplainAnswer, OverviewAnswer } from "./answers.js"

/** Options for {@link handler}. */
export interface Options {
  /** Host names under which it may be reached, besides `localhost` and IP addresses. */
  readonly hosts?: ReadonlyArray<string> | undefined
}

const HEADERS = {
  "cache-control": "no-store",
  "content-security-policy":
    "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'",
  "cross-origin-resource-policy": "same-origin",
  "referrer-policy": "no-referrer",
  "x-content-type-options": "nosniff",
}

const reply = (status: number, type: string, body: string, headers: Record<string, string> = {}): Response =>
  new Response(body, { status, headers: { ...HEADERS, ...headers, "content-type": `${type}; charset=utf-8` } })

const json = (body: OverviewAnswer | ExplainAnswer): Response => reply(200, "application/json", JSON.stringify(body))

/** A web site can point its own name at 127.0.0.1, and so read what is served there. Its requests then carry that name. */
const isAllowed = (host: string, hosts: ReadonlyArray<string>): boolean => {
  const name = host.toLowerCase().replace(/:\d*$/, "")
  return /^(localhost|\d+(\.\d+){3}|\[[\da-f:.]+\])$/.test(name) || hosts.some((one) => one.toLowerCase() === name)
}

const explain = (controllers: ReadonlyArray<RunningController>, query: URLSearchParams, at: number): Response => {
  const [key, name, resource] = [query.get("key"), query.get("controller"), query.get("resource")]
  if (!key) return reply(400, "text/plain", "Name a key, as in ?key=default/web.\n")
  const explanations = controllers
    .filter((controller) => name === null || controller.name === name)
    .filter(({ sources }) => resource === null || sources[0]?.resourceName === resource)
    .map((controller) => controller.explain(key))
  return json({ format: FORMAT, at, explanations })
}

/**
 * A web handler that explains the controllers on this client's connection. It has no authentication, so serve it on
 * loopback, as `HealthServer.layer` does, or behind your own. It answers only GET, and no other origin can read it.
 *
 * | A path that ends in | Gives |
 * |---|---|
 * | `/` | The page |
 * | `/overview.json` | `Controller.overview` |
 * | `/explain.json?key=default/web` | Each controller's explanation of the key. `controller` or `resource` chooses among them. |
 */
export const handler = ({ hosts = [] }: Options = {}): Effect.Effect<(request: Request) => Response, never, Client> =>
  Effect.zipWith(Client, Clock.clockWith(Effect.succeed), ({ connection }, clock) => (request: Request): Response => {
    const url = new URL(request.url)
    if (!isAllowed(request.headers.get("host") ?? url.host, hosts))
      return reply(403, "text/plain", "This host name is not allowed. Use localhost, or list the name in hosts.\n")
    if (request.method !== "GET") return reply(405, "text/plain", "Only GET is allowed.\n", { allow: "GET" })
    const controllers = [...clusterOf(connection).controllers]
    const at = clock.unsafeCurrentTimeMillis()
    switch (url.pathname.split("/").at(-1)) {
      case "":
        return reply(200, "text/html", HTML)
      case "page.js":
        return reply(200, "text/javascript", SCRIPT)
      case "page.css":
        return reply(200, "text/css", STYLE)
      case "overview.json":
        return json({
          format: FORMAT,
          server: new URL(connection.server).origin,
          at,
          controllers: controllers.map((controller) => controller.overview()),
        })
      case "explain.json":
        return explain(controllers, url.searchParams, at)
      default:
        return reply(404, "text/plain", "Not found. Try /, /overview.json or /explain.json?key=default/web.\n")
    }
  })
