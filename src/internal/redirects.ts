// An HttpClient can follow a redirect in two places, and a wrapper or a copy can hide both from whoever calls it:
// inside `fetch`, and in a wrapper such as `followRedirects`. `guarded`, in each edition's `http.ts`, uses these to stop both.
import * as Context from "effect/Context"
import { isRecord } from "./json.js"

/** Thrown at a 3xx response, before any wrapper of the client sees it. */
export class Redirected extends Error {
  readonly status: number

  constructor(status: number) {
    super(`The server answered ${status}, and redirects are not followed`)
    this.status = status
  }
}

/** Takes the attributes of an HTTP exchange's span. It keeps none, since the headers among them hold credentials. */
export const throwOnRedirect = (key: string, value: unknown): void => {
  if (key === "http.response.status_code" && typeof value === "number" && value >= 300 && value < 400)
    throw new Redirected(value)
}

/** The `fetch` for a guarded request, unless the user has given the client one. No wrapper of the client can hide that. */
export class SpareFetch extends Context.Tag("effect-kube/SpareFetch")<
  SpareFetch,
  (input: RequestInfo | URL, init?: RequestInit) => Promise<Response>
>() {}

/**
 * The services of a context, where a lookup of fetch's options gives them with `redirect: "manual"`.
 * The entries stay as they are, since a fetch layer merges them over its own, and would lose its options to ours.
 */
export class ManualRedirects extends Map<string, unknown> {
  readonly #optionsKey: string
  readonly #fetchKey: string

  constructor(services: ReadonlyMap<string, unknown>, optionsKey: string, fetchKey: string) {
    super(services)
    this.#optionsKey = optionsKey
    this.#fetchKey = fetchKey
  }

  override get(key: string): unknown {
    const service = super.get(key)
    if (key === this.#fetchKey) return service ?? super.get(SpareFetch.key)
    return key === this.#optionsKey ? { ...(isRecord(service) && service), redirect: "manual" } : service
  }
}
