import { HttpClient, HttpClientResponse } from "@effect/platform"
import { describe, expect, it } from "@effect/vitest"
import { Effect, Fiber, Layer, Schema, TestClock } from "effect"
import { Client, Connection, CustomResource } from "effect-kube"
import * as Crd from "../../../src/operations/crd/Crd.js"

const names = { group: "example.com", version: "v1", kind: "Widget", plural: "widgets" }
const Widget = CustomResource.make({ ...names, spec: Schema.Struct({}) })
const definition = Crd.manifest(Widget).right

const stored = (conditions, acceptedNames = definition.spec.names) => ({
  ...definition,
  status: { conditions, acceptedNames },
})
const established = stored([{ type: "Established", status: "True" }])
const refusal = (code) => ({ kind: "Status", code, message: `refused with ${code}` })
const clash = (name) =>
  stored([{ type: "NamesAccepted", status: "False", message: `"${name}" is already in use` }], { kind: "", plural: "" })

/** Installs against a server that has no definition at first, gives these answers in turn, and then repeats the last. */
const install = ({ resource = Widget, reads = [established], lists = [{ items: [] }], options }) =>
  Effect.gen(function* () {
    const requests = []
    const next = (answers) => (answers.length > 1 ? answers.shift() : answers[0])
    const http = HttpClient.make((request, url) => {
      const step = request.method === "PATCH" ? "apply" : url.pathname.endsWith("/widgets") ? "list" : "read"
      requests.push({ step, query: Object.fromEntries(url.searchParams) })
      const body =
        step === "apply" ? definition : requests.length === 1 ? refusal(404) : next(step === "list" ? lists : reads)
      if (body === "silence") return Effect.never
      return Effect.succeed(HttpClientResponse.fromWeb(request, Response.json(body, { status: body.code ?? 200 })))
    })
    const layer = Layer.provide(Client.layer, [
      Connection.layer({ server: "https://cluster.invalid" }),
      Layer.succeed(HttpClient.HttpClient, http),
    ])
    const fiber = yield* Crd.install(resource, options).pipe(Effect.provide(layer), Effect.either, Effect.fork)
    while (!fiber.unsafePoll()) yield* TestClock.adjust("100 millis")
    const result = yield* Fiber.join(fiber)
    return { error: result.left, requests, steps: requests.map(({ step }) => step) }
  })

describe("installing a definition", () => {
  it.effect("waits until it is established, and then until a list works", () =>
    Effect.gen(function* () {
      const { error, steps } = yield* install({
        reads: [stored([]), refusal(503), established],
        lists: [refusal(404), { items: [] }],
      })
      expect(error).toBeUndefined()
      expect(steps).toEqual(["read", "apply", "read", "read", "read", "list", "read", "list"])
    }),
  )

  it.effect("applies under the given field manager, by force only if asked", () =>
    Effect.gen(function* () {
      expect((yield* install({})).requests[1].query).toEqual({ fieldManager: "effect-kube" })
      const { requests } = yield* install({ options: { fieldManager: "me", force: true } })
      expect(requests[1].query).toEqual({ fieldManager: "me", force: "true" })
    }),
  )

  it.effect("looks past a verdict on a name that the definition no longer has", () =>
    Effect.map(install({ reads: [clash("old"), established] }), ({ error }) => expect(error).toBeUndefined()),
  )

  const options = { timeout: "2 seconds" }
  const deleting = { ...established, metadata: { deletionTimestamp: "2025-01-02T03:04:05Z" } }
  it.effect.each([
    ["a name is taken", { reads: [clash("Widget")] }, "NamesNotAccepted", '"Widget" is already in use'],
    ["it is being deleted", { reads: [deleting] }, "Terminating", "being deleted"],
    [
      "it is never established",
      { reads: [stored([])], options },
      "Timeout",
      "after 2s, its definition is not established",
    ],
    ["lists keep failing", { lists: [refusal(404)], options }, "Timeout", "refused with 404"],
    ["the server goes silent", { reads: ["silence"], options }, "Timeout", "has not answered"],
  ])("fails when %s", ([, script, reason, text]) =>
    Effect.map(install(script), ({ error }) => {
      expect(error).toMatchObject({ _tag: "NotServed", resource: "widgets.example.com", reason })
      expect(error.message).toContain(text)
    }),
  )

  it.effect("fails at once when it may not list", () =>
    Effect.map(install({ lists: [refusal(403)] }), ({ error, steps }) => {
      expect(error._tag).toBe("Forbidden")
      expect(steps).toEqual(["read", "apply", "read", "list"])
    }),
  )

  it.effect.each([
    [
      "spec.pair",
      { resource: CustomResource.make({ ...names, spec: Schema.Struct({ pair: Schema.Tuple(Schema.Int) }) }) },
    ],
    ["timeout", { options: { timeout: 0 } }],
    ["timeout", { options: { timeout: "soon" } }],
  ])("sends nothing when %s is refused", ([field, script]) =>
    Effect.map(install(script), ({ error, steps }) => {
      expect(error).toMatchObject({ _tag: "InvalidInput", field })
      expect(steps).toEqual([])
    }),
  )
})
