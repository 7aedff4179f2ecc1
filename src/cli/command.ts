import process from "node:process"
import { type ParseArgsConfig, parseArgs } from "node:util"
import { describeThrown } from "../internal/thrown.js"
import { UsageError } from "./error.js"

/** Where a command writes. */
export interface Output {
  readonly result: (text: string) => void
  readonly note: (text: string) => void
}

/** A command throws a `UsageError` for whatever its user can put right. */
export type Command = (args: ReadonlyArray<string>, output: Output) => Promise<void>

/** Parses a command line. A mistake is reported with the command's usage. */
export const parseArguments = <const Options extends NonNullable<ParseArgsConfig["options"]>>(
  args: ReadonlyArray<string>,
  options: Options,
  usage: string,
): ReturnType<typeof parseArgs<{ options: Options; allowPositionals: true }>> => {
  try {
    return parseArgs({ args: [...args], options, allowPositionals: true })
  } catch (thrown) {
    throw new UsageError({ message: `${describeThrown(thrown)}\n\n${usage}` })
  }
}

/** Reads the port that an option or an environment variable names, if it is set. */
export const parsePort = (name: string, text: string | undefined): number | undefined => {
  if (text === undefined) return undefined
  if (/^\d+$/.test(text) && Number(text) <= 65_535) return Number(text)
  throw new UsageError({ message: `${name} takes a port, not ${JSON.stringify(text)}.` })
}

/** Runs a command with the process's arguments, and ends the process: with status 1 if the command failed. */
export const runAndExit = async (command: Command): Promise<void> => {
  process.stdout.on("error", (error: NodeJS.ErrnoException) => {
    // A reader such as `head` may leave early.
    if (error.code === "EPIPE") process.exit()
    console.error(`Cannot write the output: ${error.message}`)
    process.exit(1)
  })
  try {
    await command(process.argv.slice(2), { result: (text) => process.stdout.write(`${text}\n`), note: console.error })
  } catch (thrown) {
    console.error(thrown instanceof UsageError ? thrown.message : thrown)
    process.exitCode = 1
  }
  // A user's module may have left a timer or a connection open.
  process.stdout.write("", (error) => {
    if (!error) process.stderr.write("", () => process.exit())
  })
}
