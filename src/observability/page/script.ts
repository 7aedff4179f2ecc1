/**
 * The page's script. It is text, because an operator's bundler would rewrite a function and leave a file behind.
 * It makes only elements and text nodes, and the Content-Security-Policy refuses every way to parse a string as markup.
 */
export const SCRIPT = `
const TONES = {
  succeeded: "good", watching: "good", idle: "good", requeued: "good",
  failed: "bad", terminal: "bad", failing: "bad", stopped: "bad",
  waiting: "warn", delayed: "warn", held: "warn", starting: "warn", interrupted: "warn",
  running: "busy", queued: "busy",
}
const byId = (id) => document.getElementById(id)
const form = byId("lookup")

/** h("p.faint", "text", child): whatever is not a node becomes text. */
const h = (selector, ...children) => {
  const [tag, ...classes] = selector.split(".")
  const element = document.createElement(tag)
  element.classList.add(...classes.filter(Boolean))
  element.append(...children.flat(Infinity).filter(Boolean))
  return element
}

/** Changes only what differs, so that a selection, the focus and a click survive an update. */
const update = (parent, wanted) => {
  wanted.forEach((node, index) => {
    const old = parent.childNodes[index]
    if (!old) return parent.append(node)
    if (old.isEqualNode(node)) return
    if (node.nodeType === Node.TEXT_NODE || !old.cloneNode().isEqualNode(node.cloneNode())) return old.replaceWith(node)
    update(old, [...node.childNodes])
  })
  while (parent.childNodes.length > wanted.length) parent.lastChild.remove()
}

const span = (millis) =>
  millis < 1000 ? Math.max(0, Math.round(millis)) + " ms"
  : millis < 120e3 ? Math.round(millis / 1000) + " s"
  : millis < 7200e3 ? Math.round(millis / 60e3) + " min"
  : Math.round(millis / 3600e3) + " h"
const clock = (at) => new Date(at).toLocaleTimeString([], { hourCycle: "h23" })
const count = (number, noun) => number + " " + noun + (number === 1 ? "" : "s")
const toned = (selector, state) => selector + "." + (TONES[state] ?? "")
const badge = (state) => h(toned("span.badge", state), state)
const error = (text) => text && h("code.error", text)
const list = (title, items) => items.length > 0 && [h("h3", title), h("ul.rows", items)]
const fact = (label, text) => h("div.fact", h("span", label), h("code", text))

const hashOf = (controller, key) => "#" + new URLSearchParams({ controller, key })
const chosen = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)))
const link = (controller, key) => {
  const anchor = h("a", h("code", key))
  anchor.href = hashOf(controller, key)
  if (anchor.hash === location.hash) anchor.setAttribute("aria-current", "true")
  return anchor
}

const warningsOf = (controller, warnings) => warnings.length > 0 && [
  h("h3", "Warnings"),
  warnings.toReversed().map(({ type, key, message, at }) =>
    h("div.warning", h("div.line", h("b", type), link(controller, key), h("span.end", clock(at))), h("p", message))),
]

const informerRows = ({ name, state, objects, error: failure, silentSeconds, namespaces = [] }) => [
  h("li",
    h("div.line", h("code", name), badge(state),
      h("span.end", count(objects, "object"), silentSeconds >= 60 && ", silent for " + span(silentSeconds * 1000))),
    error(failure)),
  namespaces.filter((part) => part.state !== "watching").map(informerRows),
]

const controllerCard = (controller, now) => {
  const { name, counts, sharding } = controller
  const keys = (title, statuses, detail, more = () => undefined) =>
    list(title, statuses.map((status) =>
      h("li", h("div.line", link(name, status.key), h("span.end", detail(status))), more(status))))
  const due = ({ state, dueAt }) => (state === "delayed" && dueAt ? "runs in " + span(dueAt - now) : state)
  return h("section",
    h("div.line", h("h2", name), controller.state === "starting" && badge("starting"),
      h("span.end", controller.for?.resource)),
    sharding && h("p.faint",
      "This replica, one of " + sharding.members + ", holds " + sharding.held.length + " of " + count(sharding.shards, "shard") + "."),
    h("ul.counts", ["failing", "running", "queued", "delayed"].map((state) =>
      h(counts[state] > 0 ? toned("li", state) : "li", h("b", String(counts[state])), state))),
    warningsOf(name, controller.warnings),
    keys("Failing", controller.failing, (key) => count(key.failures, "failure") + ", " + due(key), (key) => error(key.error)),
    keys("Running", controller.running, ({ runningSince = now }) => "for " + span(now - runningSince)),
    keys("Waiting", controller.waiting, due),
    keys("Busiest", controller.busiest, ({ recentRuns }) => count(recentRuns, "recent run")),
    list("Informers", controller.informers.map(informerRows)))
}

/** The runs to scale, from the first one's start until now. */
const axis = (runs, now) => {
  const from = runs[0].startedAt
  const share = (millis) => (99 * millis) / Math.max(1, now - from) + "%"
  const bars = runs.map(({ startedAt, durationMillis, outcome }) => {
    const bar = h(toned("i", outcome))
    bar.style.left = share(startedAt - from)
    bar.style.width = share(durationMillis)
    bar.title = clock(startedAt) + " " + outcome
    return bar
  })
  return [h("div.axis", bars), h("div.line", h("span.faint", span(now - from) + " ago"), h("span.end", "now"))]
}

const runItem = (run) =>
  h(toned("li", run.outcome),
    h("div.line", h("b", clock(run.startedAt)), badge(run.outcome),
      h("span.end", span(run.durationMillis), run.waitedMillis >= 1 && ", after " + span(run.waitedMillis) + " in the queue")),
    run.causes.map(({ text }) => fact("cause", text)),
    run.writes.map(({ verb, resource, subresource, key, outcome, error }) =>
      fact("write", verb + " " + resource + (subresource ? "/" + subresource : "") + " " + key + ": " + outcome + (error ? " (" + error + ")" : ""))),
    run.moreWrites && fact("write", "and " + run.moreWrites + " more"),
    run.waitingFor && fact("waits for", run.waitingFor),
    run.requeueAfterMillis !== undefined && fact("requeue", "after " + span(run.requeueAfterMillis)),
    run.error && h("div.fact", h("span", "error"), error(run.error)))

const storyCard = ({ controller, resource, key, state, failures, summary, runs, pending, ignored, warnings }, now) =>
  h("section",
    h("div.line", h("h2", key), failures > 0 && badge("failing"), badge(state), h("span.end", controller + " · " + resource)),
    h("p", summary + "."),
    warningsOf(controller, warnings),
    list("Causes of the next run", pending.map(({ text }) => h("li", h("code", text)))),
    runs.length > 0 && [h("h3", "Runs, newest first"), axis(runs, now), h("ol.runs", runs.toReversed().map(runItem))],
    list("Changes that led to no run", ignored.toReversed().map(({ text, reason, at }) =>
      h("li", h("div.line", badge(reason), h("span.end", clock(at))), h("code", text)))))

const hint = (text) => [h("section", h("p.faint", text))]

const storyOf = (story) => {
  if (!story) return hint("Choose a key, or look one up, to see its runs and what caused them.")
  const known = story.explanations.filter(({ state }) => state !== "unknown")
  const shown = known.length > 0 ? known : story.explanations
  return shown.length > 0 ? shown.map((one) => storyCard(one, story.at)) : hint("That controller does not run here.")
}

const show = ({ server, at, controllers }, story) => {
  update(byId("server"), [document.createTextNode(server)])
  update(form.controller, [...new Set(controllers.map(({ name }) => name))].map((name) => new Option(name, name)))
  update(byId("controllers"), controllers.length > 0
    ? controllers.map((controller) => controllerCard(controller, at))
    : hint("No controller runs here. This replica is starting, or another one leads."))
  update(byId("story"), storyOf(story))
}

let lastAnswer
const setLive = (isLive) => {
  if (isLive) lastAnswer = Date.now()
  byId("status").className = isLive ? "badge good" : "badge bad"
  update(byId("status"), [document.createTextNode(isLive ? "Live" : "Disconnected")])
  byId("gone").hidden = isLive
  const since = lastAnswer ? " This is what it said at " + clock(lastAnswer) + "." : ""
  if (!isLive) update(byId("gone"), [document.createTextNode("The operator does not answer." + since + " The page keeps trying.")])
}

const get = async (path) => {
  const response = await fetch(path, { signal: AbortSignal.timeout(5000) })
  if (!response.ok) throw new Error("Status " + response.status)
  return response.json()
}

let [timer, latest] = [undefined, 0]
const refresh = async () => {
  clearTimeout(timer)
  const turn = ++latest
  const answers = await Promise.all([get("overview.json"), chosen().key && get("explain.json?" + new URLSearchParams(chosen()))])
    .catch(() => undefined)
  if (turn !== latest) return
  timer = setTimeout(refresh, 1000)
  setLive(answers !== undefined)
  if (answers) show(...answers)
}

form.addEventListener("submit", (event) => {
  event.preventDefault()
  location.hash = hashOf(form.controller.value, form.key.value.trim())
})
addEventListener("hashchange", refresh)
refresh()
`
