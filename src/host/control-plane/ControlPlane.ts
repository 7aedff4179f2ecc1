import { mkdtempSync, rmSync } from "node:fs"
import { cp, mkdtemp, rename, rm } from "node:fs/promises"
import { tmpdir } from "node:os"
import { basename, join } from "node:path"
import process from "node:process"
import type { HttpClient } from "@effect/platform/HttpClient"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as ExecutionStrategy from "effect/ExecutionStrategy"
import * as Layer from "effect/Layer"
import * as Redacted from "effect/Redacted"
import * as Scope from "effect/Scope"
import type { Connection } from "../../client/Connection.js"
import { liveClock } from "../../edition/effect3/runtime.js"
import { describeThrown } from "../../internal/thrown.js"
import type { InvalidInput } from "../../model/KubeError.js"
import * as Kubeconfig from "../kubeconfig/Kubeconfig.js"
import { ControlPlaneError } from "./error.js"
import { apiServerFlags, checkFlags, controllerManagerFlags, etcdFlags, override } from "./flags.js"
import { locate, Program } from "./program.js"
import { answers, freePorts, writeCredentials } from "./site.js"

/** Options for `ControlPlane.layer`. */
export interface ControlPlaneOptions {
  /** Also runs kube-controller-manager: garbage collection, namespace deletion, Deployments and ReplicaSets. */
  readonly controllerManager?: boolean | undefined
  /** Such as `--watch-cache=false`. Each replaces the default of the same name. */
  readonly apiServerFlags?: ReadonlyArray<string> | undefined
  /** The same for kube-controller-manager. */
  readonly controllerManagerFlags?: ReadonlyArray<string> | undefined
}

/** A copy of etcd's data, which lasts as long as its control plane. */
export interface EtcdSnapshot {
  /** Kills everything and starts it again on the copy, as often as you like. Objects and versions go back in time. */
  readonly rollBack: Effect.Effect<void, ControlPlaneError>
}

/** A running control plane. Its operations take turns, and each may be repeated. */
export interface ControlPlaneService {
  /** Such as `https://127.0.0.1:40123`. The certificate also covers `localhost` and `::1`. */
  readonly server: string
  /** The path of an administrator's kubeconfig, with the CA and a client certificate inline. */
  readonly kubeconfig: string
  /** The path of the CA's certificate. */
  readonly caFile: string
  /** An administrator's bearer token. */
  readonly token: Redacted.Redacted
  /** Kills the API server with SIGKILL, as a crash would. */
  readonly stopApiServer: Effect.Effect<void>
  /** Starts the API server on the same port and data, and waits until it is ready. */
  readonly startApiServer: Effect.Effect<void, ControlPlaneError>
  /** Kills kube-controller-manager with SIGKILL, so it leaves its Lease to expire. */
  readonly stopControllerManager: Effect.Effect<void>
  /** Starts kube-controller-manager, whether or not the options asked for it. It may not be leading yet on return. */
  readonly startControllerManager: Effect.Effect<void, ControlPlaneError>
  /** Copies etcd's data. Requests wait while it does. */
  readonly snapshot: Effect.Effect<EtcdSnapshot, ControlPlaneError>
}

const failure = (thrown: unknown): ControlPlaneError => new ControlPlaneError({ detail: describeThrown(thrown) })
const attempt = <A>(run: () => Promise<A>): Effect.Effect<A, ControlPlaneError> =>
  Effect.uninterruptible(Effect.tryPromise({ try: run, catch: failure }))

/** A temporary folder. It and the programs go when the scope closes, or failing that when this process exits. */
const workspace = (programs: ReadonlyArray<Program>): Effect.Effect<string, ControlPlaneError, Scope.Scope> =>
  Effect.gen(function* () {
    const folder = yield* Effect.try({ try: () => mkdtempSync(join(tmpdir(), "effect-kube-")), catch: failure })
    const sweep = (): void => {
      for (const program of programs) program.signal("SIGKILL")
      rmSync(folder, { recursive: true, force: true, maxRetries: 5 })
      process.off("exit", sweep)
    }
    process.on("exit", sweep)
    yield* Effect.addFinalizer(() =>
      Effect.zipRight(
        Effect.forEach(programs, (program) => program.stop),
        Effect.sync(sweep),
      ),
    )
    return folder
  }).pipe(Effect.uninterruptible)

const boot = (
  options: ControlPlaneOptions,
): Effect.Effect<ControlPlaneService, ControlPlaneError | InvalidInput, Scope.Scope> =>
  Effect.gen(function* () {
    const forApiServer = yield* checkFlags("apiServerFlags", options.apiServerFlags)
    const forManager = yield* checkFlags("controllerManagerFlags", options.controllerManagerFlags)
    let managed = options.controllerManager ?? false
    yield* Effect.forEach(["etcd", "kube-apiserver", ...(managed ? ["kube-controller-manager"] : [])], locate)

    // Real processes live in real time, also under a TestClock.
    const clock = liveClock()
    const turn = yield* Effect.makeSemaphore(1)
    const inTurn = <A, E>(effect: Effect.Effect<A, E>): Effect.Effect<A, E> =>
      turn.withPermits(1)(Effect.withClock(effect, clock))

    const programs: Array<Program> = []
    const folder = yield* workspace(programs)
    const ports = yield* attempt(freePorts)
    const site = { folder, ports }
    const { ca, token } = yield* Effect.try({
      try: () => writeCredentials(site, clock.unsafeCurrentTimeMillis()),
      catch: failure,
    })
    const server = `https://127.0.0.1:${ports.apiServer}`
    const admin = { ca, headers: { authorization: `Bearer ${token}` } }

    // The member's name and the private CA tell our servers from a stranger that took the port first.
    const member = basename(folder)
    const etcd = new Program(
      "etcd",
      folder,
      etcdFlags(site, member),
      answers(`http://127.0.0.1:${ports.etcd}/v3/cluster/member/list`, { method: "POST" }, member),
    )
    const apiServer = new Program(
      "kube-apiserver",
      folder,
      override(apiServerFlags(site), forApiServer),
      Effect.every(["/readyz", "/api/v1/namespaces/default"], (path) => answers(server + path, admin)),
    )
    const manager = new Program(
      "kube-controller-manager",
      folder,
      override(controllerManagerFlags(site), forManager),
      answers(`https://127.0.0.1:${ports.controllerManager}/healthz`, { ca }),
    )
    programs.push(manager, apiServer, etcd)

    // The controller manager exits when an outage costs it its Lease, so it comes back with the API server.
    const start = Effect.all(
      [etcd.start, apiServer.start, Effect.suspend(() => (managed ? manager.start : Effect.void))],
      {
        discard: true,
      },
    )
    const manage = (wanted: boolean): Effect.Effect<void> =>
      Effect.sync(() => {
        managed = wanted
      })
    const data = join(folder, "etcd")
    const copy = async (from: string): Promise<string> => {
      const to = await mkdtemp(join(folder, "snapshot-"))
      await cp(from, to, { recursive: true, filter: (path) => !path.endsWith(".tmp") })
      return to
    }

    const restore = (snapshot: string): Effect.Effect<void, ControlPlaneError> =>
      inTurn(
        Effect.gen(function* () {
          // Copied first, so that a snapshot that cannot be read costs nothing.
          const staged = yield* attempt(() => copy(snapshot))
          for (const program of programs) yield* program.stop
          yield* attempt(() => rm(data, { recursive: true, force: true }).then(() => rename(staged, data)))
          yield* start
        }),
      )

    yield* inTurn(start)
    return {
      server,
      kubeconfig: join(folder, "kubeconfig"),
      caFile: join(folder, "ca.crt"),
      token: Redacted.make(token),
      stopApiServer: inTurn(apiServer.stop),
      startApiServer: inTurn(start),
      stopControllerManager: inTurn(Effect.zipRight(manage(false), manager.stop)),
      startControllerManager: inTurn(Effect.zipRight(manager.start, manage(true))),
      // The files of a paused etcd are what a crash would leave, which it recovers from. This needs no etcdctl.
      snapshot: inTurn(
        attempt(async () => {
          etcd.signal("SIGSTOP")
          return { rollBack: restore(await copy(data).finally(() => etcd.signal("SIGCONT"))) }
        }),
      ),
    }
  })

/** Another process can take a port between our choosing it and the program's binding it. Then we begin again. */
const make = (
  options: ControlPlaneOptions,
): Effect.Effect<ControlPlaneService, ControlPlaneError | InvalidInput, Scope.Scope> =>
  Effect.flatMap(Effect.scope, (outer) =>
    Effect.flatMap(Scope.fork(outer, ExecutionStrategy.sequential), (scope) =>
      Effect.onExit(Scope.extend(boot(options), scope), (exit) =>
        exit._tag === "Failure" ? Scope.close(scope, exit) : Effect.void,
      ),
    ),
  ).pipe(Effect.retry({ times: 2, while: (error) => error.message.includes("address already in use") }))

/** A real etcd and kube-apiserver on loopback, for tests. There are no nodes, so no Pod ever runs. */
export class ControlPlane extends Context.Tag("effect-kube/ControlPlane")<ControlPlane, ControlPlaneService>() {
  /**
   * Starts a control plane from the programs in `KUBEBUILDER_ASSETS` or on the `PATH`, and connects to it as an
   * administrator. Closing the layer's scope kills the processes and removes their data.
   */
  static layer(
    options: ControlPlaneOptions = {},
  ): Layer.Layer<ControlPlane | Connection | HttpClient, ControlPlaneError | InvalidInput> {
    const connect = Effect.map(ControlPlane, (plane) =>
      Layer.mapError(Kubeconfig.layer({ path: plane.kubeconfig }), failure),
    )
    return Layer.provideMerge(Layer.unwrapEffect(connect), Layer.scoped(ControlPlane, make(options)))
  }
}
