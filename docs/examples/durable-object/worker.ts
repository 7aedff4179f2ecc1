// An operator on a Durable Object. Bind the class `Operator` as OPERATOR, and give the worker a cron trigger.
import * as PlatformError from "@effect/platform/Error"
import * as FetchHttpClient from "@effect/platform/FetchHttpClient"
import * as KeyValueStore from "@effect/platform/KeyValueStore"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Option from "effect/Option"
import { Connection, type Controller, Kube } from "effect-kube"
import { pass } from "./operator.js"

// The parts of Cloudflare's types that are used here.
interface Storage {
  get(key: string): Promise<string | undefined>
  put(key: string, value: string): Promise<void>
  delete(key: string): Promise<boolean>
  deleteAll(): Promise<void>
  list(): Promise<Map<string, unknown>>
  setAlarm(time: number): Promise<void>
}

interface Env {
  readonly KUBE_SERVER: string
  readonly KUBE_TOKEN: string
  readonly KUBE_NAMESPACE: string
  /** How long a change may wait for a pass. Defaults to 60. */
  readonly POLL_SECONDS?: string
  readonly OPERATOR: { idFromName(name: string): unknown; get(id: unknown): { fetch(url: string): Promise<Response> } }
}

const storeOn = (storage: Storage): KeyValueStore.KeyValueStore => {
  const call = <A>(method: string, run: () => Promise<A>) =>
    Effect.tryPromise({
      try: run,
      catch: (cause) => new PlatformError.SystemError({ module: "KeyValueStore", method, reason: "Unknown", cause }),
    })
  return KeyValueStore.makeStringOnly({
    get: (key) => call("get", async () => Option.fromNullable(await storage.get(key))),
    set: (key, value) => call("set", () => storage.put(key, value)),
    remove: (key) => call("remove", () => storage.delete(key)),
    clear: call("clear", () => storage.deleteAll()),
    size: call("size", async () => (await storage.list()).size),
  })
}

/**
 * It keeps nothing in memory, so it can be evicted at any time: the pass after one that was cut off reconciles everything.
 * Its alarms never overlap, and so neither do passes.
 */
export class Operator {
  readonly #storage: Storage
  readonly #env: Env

  constructor(state: { readonly storage: Storage }, env: Env) {
    this.#storage = state.storage
    this.#env = env
  }

  /** Asks for a pass now. */
  async fetch(): Promise<Response> {
    await this.#storage.setAlarm(Date.now())
    return new Response(null, { status: 204 })
  }

  async alarm(): Promise<void> {
    const period = Number(this.#env.POLL_SECONDS ?? 60) * 1000
    // Set first, so that a pass which fails or is cut off is followed by another.
    await this.#storage.setAlarm(Date.now() + period)
    const { nextDue = Number.POSITIVE_INFINITY } = await this.runPass()
    await this.#storage.setAlarm(Math.min(nextDue, Date.now() + period))
  }

  runPass(): Promise<Controller.PassResult> {
    const { KUBE_SERVER: server, KUBE_TOKEN: token, KUBE_NAMESPACE: namespace } = this.#env
    const cluster = Kube.layer().pipe(
      Layer.provide(Connection.layer({ server, token, namespace })),
      Layer.provide(FetchHttpClient.layer),
    )
    return pass(namespace).pipe(
      Effect.provide(cluster),
      Effect.provideService(KeyValueStore.KeyValueStore, storeOn(this.#storage)),
      Effect.runPromise,
    )
  }
}

export default {
  /** Starts the alarms after a deployment, and again should they ever stop. Once an hour is enough. */
  async scheduled(_controller: unknown, env: Env): Promise<void> {
    await env.OPERATOR.get(env.OPERATOR.idFromName("operator")).fetch("https://operator.invalid/")
  },
}
