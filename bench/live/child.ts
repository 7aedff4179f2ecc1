import { spawn } from "node:child_process"
import { join } from "node:path"
import { createInterface } from "node:readline"
import type { Runtime } from "../plan.js"
import { programOf, type Site } from "../site.js"
import type { Cluster } from "./cluster.js"
import type { Commands } from "./commands.js"
import type { Access } from "./job.js"

/** A worker that carries out commands, one at a time. */
export interface Child<C extends Commands> {
  readonly call: <Name extends keyof C & string>(
    name: Name,
    ...args: Parameters<C[Name]>
  ) => Promise<Awaited<ReturnType<C[Name]>>>
  readonly stop: () => Promise<void>
}

interface ChildOptions {
  /** Names it in errors. */
  readonly name: string
  readonly runtime: Runtime
  readonly script: "watcher" | "writer" | "controller" | "webhook" | "pass" | "replica"
  readonly job: Access
}

const TIMEOUT_MILLIS = 20 * 60_000

// None of these may change how the heap is sized, since resident memory is measured.
const FLAGS: Record<Runtime, ReadonlyArray<string>> = {
  node: [],
  bun: [],
  deno: ["run", "--allow-read", "--allow-env", "--allow-sys", "--allow-net=127.0.0.1"],
}

/** Starts a worker, and waits until it takes commands. */
export const startChild = async <C extends Commands>(
  site: Site,
  cluster: Cluster,
  { name, runtime, script, job }: ChildOptions,
): Promise<Child<C>> => {
  const { caFile } = cluster.access
  const child = spawn(programOf(runtime, site.node), [...FLAGS[runtime], join(site.folder, `live-${script}.js`)], {
    // No proxy or Node option of the caller's may reach a worker.
    env: {
      PATH: process.env.PATH,
      HOME: site.folder,
      DENO_NO_UPDATE_CHECK: "1",
      DO_NOT_TRACK: "1",
      NODE_EXTRA_CA_CERTS: caFile,
      DENO_CERT: caFile,
      BENCH_JOB: JSON.stringify(job),
    },
    stdio: ["pipe", "pipe", "inherit"],
  })
  const stop = cluster.adopt(child)
  const ending = new Promise<string>((resolve) => {
    child.once("error", (error) => resolve(error.message))
    child.once("exit", (code, signal) => resolve(signal ?? `code ${code}`))
  })
  // A write to a worker that has ended is reported by the missing reply.
  child.stdin.on("error", () => {})
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]()

  const reply = async (command: string): Promise<string> => {
    const timer = setTimeout(stop, TIMEOUT_MILLIS)
    try {
      for (let line = await lines.next(); !line.done; line = await lines.next()) {
        if (line.value.startsWith('{"reply"')) return line.value
        console.error(`${name}: ${line.value}`)
      }
      throw new Error(`${name} ended with ${await ending} during "${command}"`)
    } finally {
      clearTimeout(timer)
    }
  }

  await reply("start")
  return {
    call: async (command, ...args) => {
      child.stdin.write(`${JSON.stringify({ command, args })}\n`)
      return JSON.parse(await reply(command)).reply
    },
    stop,
  }
}
