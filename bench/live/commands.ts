import process from "node:process"
import { createInterface } from "node:readline"

/** What a worker can be told to do. Arguments and results travel as JSON. */
export type Commands = Record<string, (...args: Array<never>) => unknown>

/** What this worker was started for. It holds a token, and so is not on the command line. */
export const readJob = <Job>(): Job => JSON.parse(process.env.BENCH_JOB ?? "")

/** Carries out the commands on standard input. The process ends when that closes, so it cannot outlive its parent. */
export const serve = async (start: () => Promise<Commands>): Promise<void> => {
  const input = createInterface({ input: process.stdin }).on("close", () => process.exit(0))
  const send = (reply: unknown): void => console.log(JSON.stringify({ reply: reply ?? null }))
  const commands = await start()
  input.on("line", async (line) => {
    const { command, args }: { command: string; args: Array<never> } = JSON.parse(line)
    send(await commands[command]?.(...args))
  })
  send("started")
}
