import { createServer } from "node:net"
import { dirname } from "node:path"
import process from "node:process"
import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import * as Layer from "effect/Layer"
import type * as Scope from "effect/Scope"
import { HEALTH_PORT } from "../../deploy/workload.js"
import { ControlPlane } from "../../host/control-plane/ControlPlane.js"
import { locate } from "../../host/control-plane/program.js"
import { discover, thisMachine } from "../../host/kubeconfig/discover.js"
import * as Kubeconfig from "../../host/kubeconfig/Kubeconfig.js"
import { DEV_URL_VARIABLE } from "../../host/webhook-server/development.js"
import { firstToEnd } from "../../internal/race.js"
import * as Kube from "../../Kube.js"
import { EXPLAIN_PORT, EXPLAIN_PORT_VARIABLE } from "../../observability/answers.js"
import { Client } from "../../writes/Client.js"
import { UsageError } from "../error.js"
import { kubeconfigFor } from "./account.js"
import { nextChange } from "./changes.js"
import { hasWebhooks, Installation, type InstallationOptions, Refused } from "./installation.js"
import { readManifests, startNode } from "./processes.js"

export interface Session extends InstallationOptions {
  readonly main: string
  readonly deploy: string
  readonly watch: ReadonlyArray<string>
  /** Without one, a local control plane is started. */
  readonly context: string | undefined
  readonly kubeconfig: string | undefined
  readonly webhookUrl: string | undefined
  readonly explainPort: number | undefined
}

type Failure = { readonly message: string }

/** The port itself if it is free on loopback, and otherwise one that is. */
const freePort = (wanted: number): Effect.Effect<number> =>
  Effect.async((resume) => {
    const server = createServer()
    server.on("error", (error) => resume(wanted === 0 ? Effect.die(error) : freePort(0)))
    server.listen(wanted, "127.0.0.1", () => {
      const address = server.address()
      server.close(() => resume(Effect.succeed(typeof address === "object" && address ? address.port : wanted)))
    })
  })

/** Gives the path of its administrator's kubeconfig. */
const startControlPlane = (note: Session["note"]): Effect.Effect<string, Failure, Scope.Scope> =>
  Effect.gen(function* () {
    yield* Effect.mapError(
      Effect.forEach(["etcd", "kube-apiserver"], locate),
      ({ message }) =>
        new UsageError({ message: `${message}\nOr use a cluster of yours: npm run dev -- --context NAME` }),
    )
    const controllerManager = Either.isRight(yield* Effect.either(locate("kube-controller-manager")))
    const lacks = controllerManager ? "" : " Without kube-controller-manager, children outlive their owners."
    note(`Starting a local control plane. It has no nodes, so no Pod runs, and its data goes when you stop.${lacks}`)
    const services = yield* Layer.build(ControlPlane.layer({ controllerManager }))
    return (yield* Effect.provide(ControlPlane, services)).kubeconfig
  })

/** Runs the operator, and again after each change, until it is interrupted. */
export const develop = (session: Session): Effect.Effect<never, Failure, Scope.Scope> =>
  Effect.gen(function* () {
    const { main, deploy, context, note } = session
    const isLocal = context === undefined
    const target = { context, path: isLocal ? yield* startControlPlane(note) : session.kubeconfig }
    const { cluster } = yield* discover(target, thisMachine())
    const services = yield* Layer.build(Layer.provide(Kube.layer(), Kubeconfig.layer(target)))
    const installation = new Installation(yield* Effect.provide(Client, services), session)
    // A local control plane is about to go, and Ctrl-C has reached it too.
    if (!isLocal) yield* Effect.addFinalizer(() => Effect.zipRight(installation.unregister(), installation.remove()))

    const explainPort = yield* freePort(session.explainPort ?? EXPLAIN_PORT)
    const webhookUrl = session.webhookUrl ?? (isLocal ? `https://127.0.0.1:${yield* freePort(0)}` : "")
    const { HEALTH_HOST = "127.0.0.1", HEALTH_PORT: healthPort } = process.env
    const env = {
      HEALTH_HOST,
      HEALTH_PORT: healthPort ?? String(yield* freePort(HEALTH_PORT)),
      [EXPLAIN_PORT_VARIABLE]: String(explainPort),
      [DEV_URL_VARIABLE]: webhookUrl,
    }
    const kubeconfigFlag = target.path === undefined ? "" : ` --kubeconfig ${target.path}`
    const directions = [
      `  Page:     http://127.0.0.1:${explainPort}/`,
      `  kubectl:  ${isLocal ? `export KUBECONFIG=${target.path}` : `kubectl --context ${context}${kubeconfigFlag}`}`,
      `  Explain:  npx effect-kube explain KIND/NAME${explainPort === EXPLAIN_PORT ? "" : ` --port ${explainPort}`}`,
    ]

    const runOnce = Effect.gen(function* () {
      const objects = yield* readManifests(deploy)
      if (hasWebhooks(objects) && webhookUrl === "") {
        const message = `The operator has webhooks, so the API server of ${context} must reach this machine. Say where, as in: --webhook-url https://host.docker.internal:9443`
        return yield* new Refused({ message })
      }
      const account = yield* installation.apply(objects)
      const KUBECONFIG = yield* kubeconfigFor(account, cluster)
      const role = `the ServiceAccount ${account.namespace}/${account.name}`
      note([`Running ${main} on ${cluster.server}, as ${role}.`, ...directions].join("\n"))
      const options = { env: { ...env, KUBECONFIG, POD_NAMESPACE: account.namespace } }
      return `The operator has ended, with ${yield* Effect.flatten(startNode(main, [main], options))}.`
    }).pipe(
      Effect.scoped,
      Effect.catchAll((error) => (error instanceof Refused ? Effect.fail(error) : Effect.succeed(error.message))),
      Effect.tap(() => installation.unregister()),
      Effect.flatMap((outcome) => Effect.sync(() => note(`${outcome}\nWaiting for a change.`))),
      Effect.provide(services),
    )

    const folders = [...new Set([dirname(main), dirname(deploy), ...session.watch])]
    return yield* Effect.forever(
      Effect.gen(function* () {
        const changed = yield* nextChange(folders)
        yield* firstToEnd(Effect.zipRight(runOnce, Effect.never), changed)
        yield* installation.unregister()
        note("The source has changed. Restarting.")
      }),
    )
  })
