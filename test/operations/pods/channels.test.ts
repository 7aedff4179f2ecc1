import { Effect } from "effect"
import { expect, it } from "vitest"
import { COMMAND, sendOn, V5 } from "../../../src/operations/pods/channels.js"

/** The writes that `sendOn` makes, each as the channels and lengths of its messages. */
const writesOf = (length, options) => {
  const writes = []
  const describe = (message) => `${message[0]}:${message.length - 1}`
  const send = (...messages) => Effect.sync(() => writes.push(messages.map(describe).join(" ")) > 0)
  Effect.runSync(sendOn({ protocol: V5, send }, COMMAND.stdin, new Uint8Array(length), options))
  return writes
}

it("stdin is closed in the same write as its last piece, so the close cannot come after the process has ended", () => {
  expect(writesOf(5, { close: true })).toEqual(["0:5 255:1"])
  expect(writesOf(2 ** 16, { close: true })).toEqual(["0:32768", "0:32768 255:1"])
  expect(writesOf(0, { close: true })).toEqual(["255:1"])
})

it("a channel that stays open gets only its data", () => {
  expect(writesOf(2 ** 15 + 1)).toEqual(["0:32768", "0:1"])
  expect(writesOf(0)).toEqual([])
})
