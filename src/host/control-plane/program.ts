import { type ChildProcess, spawn } from "node:child_process"
import { accessSync, closeSync, constants, openSync, readFileSync } from "node:fs"
import { delimiter, join, resolve } from "node:path"
import process from "node:process"
import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import * as Schedule from "effect/Schedule"
import { failAfter } from "../../internal/race.js"
import { ControlPlaneError } from "./error.js"

const START_TIMEOUT = "2 minutes"

/** Finds a program in `KUBEBUILDER_ASSETS`, or else on the `PATH`. */
export const locate = (name: string): Effect.Effect<string, ControlPlaneError> =>
  Effect.suspend(() => {
    const { KUBEBUILDER_ASSETS: assets, PATH = "" } = process.env
    const found = [assets ?? "", ...PATH.split(delimiter)]
      .filter((folder) => folder !== "")
      .map((folder) => resolve(folder, name))
      .find((path) => Either.isRight(Either.try(() => accessSync(path, constants.X_OK))))
    if (found !== undefined) return Effect.succeed(found)
    return new ControlPlaneError({
      detail: [
        `${name} is neither in KUBEBUILDER_ASSETS (${assets || "not set"}) nor on the PATH. Get it with one of:`,
        "  micromamba create -p ~/.kube/assets -c conda-forge kubernetes-server kubernetes-client etcd &&",
        "    export KUBEBUILDER_ASSETS=~/.kube/assets/bin",
        '  export KUBEBUILDER_ASSETS="$(setup-envtest use -p path)"   # has no kube-controller-manager',
      ].join("\n"),
    })
  })

/** One server process, which can be killed and started again. Its output goes to a file, so no pipe can fill up. */
export class Program {
  #child: ChildProcess | undefined
  #ending = "has not started"
  readonly #log: string

  constructor(
    readonly name: string,
    readonly folder: string,
    readonly flags: ReadonlyArray<string>,
    readonly isReady: Effect.Effect<boolean>,
  ) {
    this.#log = join(folder, `${name}.log`)
  }

  get running(): boolean {
    return this.#child !== undefined
  }

  /** Does nothing if the process has ended. */
  signal(signal: NodeJS.Signals): void {
    this.#child?.kill(signal)
  }

  /** Starts the process unless it is running, and waits until it is ready. */
  readonly start: Effect.Effect<void, ControlPlaneError> = Effect.gen(this, function* () {
    if (!this.running) this.#spawn(yield* locate(this.name))
    const poll = Effect.flatMap(this.isReady, (ready) =>
      this.running ? Effect.succeed(ready) : this.#failure(this.#ending),
    )
    yield* Effect.repeat(poll, { until: (ready) => ready, schedule: Schedule.spaced("40 millis") }).pipe(
      Effect.interruptible,
      failAfter({
        duration: START_TIMEOUT,
        onTimeout: () => this.#failure(`was not ready after ${START_TIMEOUT}`),
      }),
    )
  })

  /** Kills the process, and waits until it is gone. */
  readonly stop: Effect.Effect<void> = Effect.async((resume) => {
    const child = this.#child
    if (child === undefined) return resume(Effect.void)
    child.once("close", () => resume(Effect.void))
    child.ref()
    child.kill("SIGKILL")
  })

  #spawn(path: string): void {
    const log = openSync(this.#log, "w")
    // An empty environment, since etcd reads ETCD_* variables and Go honours proxy settings.
    const child = spawn(path, this.flags, { cwd: this.folder, env: {}, stdio: ["ignore", log, log] })
    closeSync(log)
    const ended = (how: string): void => {
      if (this.#child !== child) return
      this.#child = undefined
      this.#ending = how
    }
    child.on("error", (error) => ended(`could not be run: ${error.message}`))
    child.on("close", (code, signal) => ended(`exited with ${signal ?? `code ${code}`} before it was ready`))
    // A scope that is never closed must not keep the parent from exiting.
    child.unref()
    this.#child = child
  }

  #failure(what: string): ControlPlaneError {
    const log = readFileSync(this.#log, "utf8").trimEnd().split("\n").slice(-20).join("\n").slice(-4000)
    return new ControlPlaneError({ detail: `${this.name} ${what}`, log })
  }
}
