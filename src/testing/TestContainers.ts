import * as Context from "effect/Context"
import type * as Effect from "effect/Effect"
import type * as Stream from "effect/Stream"
import type { TerminalSize } from "../operations/pods/session.js"

/** Waits while the reader is behind, as a write to a pipe does. */
type Write = (data: string | Uint8Array) => Effect.Effect<void>

/** The other end of one `Pods.exec`, `execStream` or `attach`. */
export interface TestProcess {
  readonly pod: { readonly namespace: string; readonly name: string }
  readonly container: string
  /** Empty for `attach`. */
  readonly command: ReadonlyArray<string>
  readonly tty: boolean
  /** Ends when the caller closes it, and at once if the caller has none. */
  readonly stdin: Stream.Stream<Uint8Array>
  /** The sizes that the caller gives its terminal. */
  readonly sizes: Stream.Stream<TerminalSize>
  readonly stdout: Write
  readonly stderr: Write
}

/** The other end of one `Pods.portForward`. */
export interface TestPortConnection {
  readonly pod: TestProcess["pod"]
  readonly port: number
  readonly read: Stream.Stream<Uint8Array>
  readonly write: Write
}

/**
 * Plays what runs in the in-memory server's Pods. Each script replaces the one before, and is interrupted when its caller
 * leaves. One that fails cuts the connection; a defect is logged too. Without a script, the call fails.
 */
export interface TestContainersService {
  /** Answers `Pods.exec` and `execStream`. The script gives the exit code. */
  readonly onExec: (script: (process: TestProcess) => Effect.Effect<number, unknown>) => Effect.Effect<void>
  /** Answers `Pods.attach`, which ends with the script. */
  readonly onAttach: (script: (process: TestProcess) => Effect.Effect<void, unknown>) => Effect.Effect<void>
  /** Answers `Pods.portForward`. The connection closes when the script ends. */
  readonly onPortForward: (
    script: (connection: TestPortConnection) => Effect.Effect<void, unknown>,
  ) => Effect.Effect<void>
}

/** Supplies the processes and ports of Pods in memory. `TestCluster.layer` provides it. */
export class TestContainers extends Context.Tag("effect-kube/TestContainers")<
  TestContainers,
  TestContainersService
>() {}
