import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import type * as Scope from "effect/Scope"
import type { ClientError } from "../../model/KubeError.js"
import type { KubeObject } from "../../model/object.js"
import type { NotServed } from "../../operations/crd/Crd.js"
import type { AdmissionHook, Hook, ServicesOf } from "../../webhook/hook.js"
import type { Client } from "../../writes/Client.js"
import { type ReviewOptions, review, type Verdict } from "./review.js"

/** Has the in-memory server call hooks. */
export interface TestWebhooksService {
  /** What `TestWebhooks.layer` does, for as long as the scope lasts. Converters stay after that. */
  readonly serve: <R>(
    hooks: ReadonlyArray<Hook<R>>,
  ) => Effect.Effect<void, ClientError | NotServed, R | Client | Scope.Scope>
}

/** Tests admission and conversion hooks without a cluster. `TestCluster.layer` provides the service. */
export class TestWebhooks extends Context.Tag("effect-kube/TestWebhooks")<TestWebhooks, TestWebhooksService>() {
  /**
   * Stands in for `WebhookServer.layer`: the in-memory server calls these hooks, and the definitions that they convert
   * are installed. A hook sees the name of the caller's connection as its user.
   */
  static layer<H extends Hook<unknown>>(
    hooks: ReadonlyArray<H>,
  ): Layer.Layer<never, ClientError | NotServed, TestWebhooks | Client | ServicesOf<H>>
  static layer<R>(hooks: ReadonlyArray<Hook<R>>): Layer.Layer<never, ClientError | NotServed, unknown> {
    return Layer.scopedDiscard(Effect.flatMap(TestWebhooks, ({ serve }) => serve(hooks)))
  }

  /**
   * Sends one hook one review, with no server. The hook's selectors and `operations` are not consulted. A denial is a
   * verdict, and any other failure of the hook is this effect's failure.
   *
   * @example
   * const { denial } = yield* TestWebhooks.review(rules, { object: { metadata: { name: "a" }, spec: { image: "x" } } })
   */
  static review<A extends KubeObject, R>(
    hook: AdmissionHook<R>,
    options: ReviewOptions<A>,
  ): Effect.Effect<Verdict<A>, unknown, R> {
    return review(hook, options)
  }
}
