import { gzipSync } from "node:zlib"
import { expect, it } from "vitest"
import { readCapture } from "../../../src/cli/bench/capture.js"

const event = (type, name, resourceVersion, rest = {}) => ({
  type,
  object: {
    apiVersion: "v1",
    kind: "Secret",
    metadata: { name, namespace: "default", uid: name, resourceVersion },
    data: { password: "hunter2", text: "é}\n{" },
    ...rest,
  },
})
const events = [
  event("ADDED", "b", "10"),
  event("ADDED", "a", "9"),
  event("MODIFIED", "a", "11"),
  event("ADDED", "c", "12"),
]
const linesOf = (values) => values.map((value) => `${JSON.stringify(value)}\n`).join("")
const clean = linesOf(events)
const indented = events.map((value) => `${JSON.stringify(value, null, 2)}\n`).join("")
const refused = linesOf([{ type: "ERROR", object: { kind: "Status", code: 504, message: "Too large\u001b" } }])
const read = (content) => readCapture("events.jsonl", Buffer.from(content))

it("the opening additions become a list as new as the newest of them, and the rest the watch", () => {
  const { list, watch, objects, events: count } = read(clean)
  expect(JSON.parse(list)).toEqual({ metadata: { resourceVersion: "10" }, items: [events[0].object, events[1].object] })
  expect(Buffer.concat(watch.flat()).toString()).toBe(linesOf(events.slice(2)))
  expect([objects, count]).toEqual([2, 2])
})

it("a watch that resumed from a version starts from an empty list", () => {
  expect(read(linesOf(events.slice(2)))).toMatchObject({ objects: 0, events: 2 })
})

it.each([
  ["a byte order mark", `\ufeff${clean}`],
  ["Windows line endings", clean.replaceAll("\n", "\r\n")],
  ["no final newline", clean.trimEnd()],
  ["blank lines", `\n${clean.replaceAll("\n", "\n \n")}`],
  ["a last event cut short", clean + clean.slice(0, 70)],
  ["a last event cut short by Ctrl-C", `${clean}${clean.slice(0, 70)}^C\n`],
  ["indentation from jq", indented],
  ["indentation, cut short", indented + indented.slice(0, 90)],
  ["indentation and Windows line endings", indented.replaceAll("\n", "\r\n")],
  ["kubectl's own messages", `Warning: deprecated\nW0101 10:00:00.0 1 a.go:1] slow\n${clean}error: unexpected EOF\n`],
  ["bookmarks", linesOf(events.flatMap((one) => [one, { type: "BOOKMARK", object: { metadata: {} } }]))],
  ["the server's closing error", clean + linesOf([{ type: "ERROR", object: { kind: "Status", code: 410 } }])],
])("a capture with %s reads like a clean one", (_, content) => {
  expect(read(content)).toEqual(read(clean))
})

it.each([
  ["is empty", "", "events.jsonl holds no events"],
  ["has only kubectl's complaint", "Error from server (Forbidden): no\n", "holds no events"],
  ["has only the server's error", refused, 'holds no events. The server ended the watch with "Too large\\u001b".'],
  ["ended in an error before any change", linesOf(events.slice(0, 2)) + refused, 'ended the watch with "Too large'],
  ["saw nothing change", linesOf(events.slice(0, 2)), "Capture for longer"],
  ["is a list", linesOf([{ kind: "List", items: [] }]), "line 1: this is not a watch event"],
  ["is a table", "NAME READY\nweb 1/1\n", "line 1: this is not JSON"],
  ["is damaged in the middle", `${clean}{"password":"hunter2\n${clean}`, "line 5: this is not JSON"],
  ["is compressed", gzipSync(clean), "UTF-8 text, uncompressed"],
  ["is UTF-16", Buffer.from(`\ufeff${clean}`, "utf16le"), "UTF-8 text"],
  ["mixes kinds", clean + linesOf([event("ADDED", "d", "13", { kind: "Pod" })]), "both Secret and Pod"],
  [
    "lacks a version",
    clean + linesOf([event("ADDED", "d")]),
    "line 5: the event's object has no metadata.resourceVersion",
  ],
])("a capture that %s is refused, and is not quoted", (_, content, message) => {
  expect(() => read(content)).toThrow(message)
  expect(() => read(content)).not.toThrow("hunter2")
})

it.each([
  ["v1", "Endpoints", "", "endpoints"],
  ["networking.k8s.io/v1", "Ingress", "networking.k8s.io", "ingresses"],
  ["networking.k8s.io/v1", "NetworkPolicy", "networking.k8s.io", "networkpolicies"],
  ["example.com/v1", "Gateway", "example.com", "gateways"],
])("hooks are told the resource of %s %s", (apiVersion, kind, group, plural) => {
  const { resource } = read(linesOf([event("MODIFIED", "a", "2", { apiVersion, kind })]))
  expect(resource).toMatchObject({ apiVersion, kind, group, plural, namespaced: true })
})
