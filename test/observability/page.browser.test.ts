import { expect, it } from "@effect/vitest"
import { Effect, Exit, Scope } from "effect"
import { Client, Controller, Kinds } from "effect-kube"
import { openPage } from "../runtimes/chromium.js"
import { change, copier, inMemory, serve } from "./operator.js"

const MARKUP = `<img src=x onerror="document.title='run'"></code><script>document.title='run'</script>`

it.scopedLive("the page follows an operator live, keeps the cluster's text as text, and says when it has gone", () =>
  Effect.gen(function* () {
    const server = yield* Scope.make()
    yield* Effect.addFinalizer((exit) => Scope.close(server, exit))
    const { explanations } = yield* Scope.extend(serve(), server)
    const origin = `http://127.0.0.1:${explanations.port}/`
    const page = yield* Effect.promise(() => openPage("about:blank"))
    const [complaints, requests] = [[], []]
    page.on("pageerror", (error) => complaints.push(error.message))
    page.on("console", (message) => complaints.push(message.text()))
    page.on("request", (request) => requests.push(request.url()))
    const act = Effect.promise
    const shows = (selector, text) =>
      act(() => expect.poll(() => page.textContent(selector), { timeout: 30_000 }).toContain(text))

    yield* act(() => page.goto(origin))
    yield* shows("#controllers", "No controller runs here")
    yield* Effect.forkScoped(copier())
    yield* change("web", { color: "red" })
    yield* change("broken", { fail: MARKUP })
    yield* shows("#controllers h2", "copier")
    yield* shows("#controllers .error", MARKUP)
    yield* shows("#controllers", "watching")

    yield* act(() => page.click("a:has-text('default/web')"))
    yield* shows("#story .runs", "apply secrets default/web: sent")
    yield* change("web", { color: "blue" }, { fieldManager: MARKUP })
    yield* shows("#story .runs > li", "data.color")
    expect(yield* act(() => page.locator("#story .axis i").count())).toBe(2)

    yield* act(() => page.reload())
    yield* shows("#story h2", "default/web")
    for (const [key, text] of [
      ["default/broken", MARKUP],
      [MARKUP, "is not among the configmaps"],
    ]) {
      yield* act(() => page.fill("input", key).then(() => page.press("input", "Enter")))
      yield* shows("#story", text)
    }

    // A role may have almost any name.
    const name = `<img src=x onerror="document.title='run'">&key=a+b#?`
    yield* (yield* Client).create(Kinds.ClusterRole, { metadata: { name } })
    yield* Effect.forkScoped(Controller.run({ name: "roles", for: Kinds.ClusterRole, reconcile: () => Effect.void }))
    yield* act(() => page.locator("#controllers a", { hasText: name }).first().click())
    yield* shows("#story p", `${name} waits for a change`)
    expect(yield* act(() => page.textContent("#story h2"))).toBe(name)
    expect(yield* act(() => page.locator("main :is(img, script), main h2 *").count())).toBe(0)
    expect(yield* act(() => page.title())).toBe("effect-kube")
    expect(complaints).toEqual([])
    expect(requests.filter((url) => !url.startsWith(origin))).toEqual([])

    yield* Scope.close(server, Exit.void)
    yield* shows("#status", "Disconnected")
    expect(yield* act(() => page.isVisible("#gone"))).toBe(true)
    yield* shows("#controllers", "default/broken")
  }).pipe(Effect.provide(inMemory())),
)
