import { execFile, spawn } from "node:child_process"
import { promisify } from "node:util"
import { Effect } from "effect"
import { ControlPlane } from "effect-kube/control-plane"
import { locate } from "../../src/host/control-plane/program.js"

/** Runs a program to its end, and gives what it printed. */
export const output = (file, args, env = {}, cwd = undefined) =>
  Effect.promise(() => promisify(execFile)(file, args, { cwd, env: { ...process.env, ...env } })).pipe(
    Effect.map(({ stdout }) => stdout),
  )

export const kubectl = (args, env) =>
  Effect.flatMap(Effect.all([locate("kubectl"), ControlPlane]), ([file, { kubeconfig }]) =>
    output(file, ["--kubeconfig", kubeconfig, "--cache-dir", `${kubeconfig}.cache`, ...args], env),
  )

/** Runs a TypeScript file for as long as the scope lasts. */
export const launch = (script, env, cwd) =>
  Effect.acquireRelease(
    Effect.sync(() => {
      const child = spawn(process.execPath, ["--import", "tsx", script], { cwd, env: { ...process.env, ...env } })
      const printed = []
      for (const stream of [child.stdout, child.stderr]) stream.on("data", (data) => printed.push(String(data)))
      const exit = new Promise((resolve) => child.once("close", resolve))
      return { child, printed, exited: Effect.promise(() => exit) }
    }),
    ({ child, exited }) => Effect.suspend(() => (child.kill("SIGKILL") ? exited : Effect.void)),
  )

/** What the demo prints on any server. */
export const DEMO = [
  "Changes announced: 0.",
  "one subscriber was resynced: blue, green, red.",
  "The other, with no period, heard of 0 changes.",
  "The server holds: CertificateReady, DnsReady.",
  "Pass 1 of three members: 3 writes",
  "Pass 2 of three members: 0 writes",
  "Scaled it to 3: its Deployment wants 3, and Ready is False (GenerationNotObserved). Reconciles: 1.",
  "Deleted the Website: cleanup ran, and a read gives NotFound. Reconciles: 1.",
]
