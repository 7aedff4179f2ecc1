// The list of kinds, the table of the chosen one, and the health of all.
import { type Informer, type Kinds, keyOf, type Live } from "effect-kube"
import { element, make, write } from "./dom.js"
import { type Kind, kinds, pods, type Tone } from "./kinds.js"
import { openPod } from "./pod.js"

const MAX_ROWS = 500

/** Worst first. */
const STATES: ReadonlyArray<{ state: Informer.Health["state"]; text: string; tone: Tone }> = [
  { state: "stopped", text: "Stopped", tone: "bad" },
  { state: "failing", text: "Reconnecting", tone: "bad" },
  { state: "starting", text: "Connecting", tone: "busy" },
  { state: "watching", text: "Live", tone: "good" },
]

interface View {
  readonly items: ReadonlyArray<Live>
  readonly health: Pick<Informer.Health, "state" | "synced"> & { readonly error?: Error | undefined }
}

const views = new Map<Kind, View>()
const viewOf = (kind: Kind): View => views.get(kind) ?? { items: [], health: { state: "starting", synced: false } }
const chosen = (): Kind => kinds.find(({ resource }) => `#${resource.plural}` === location.hash) ?? pods

const filter = element("filter", HTMLInputElement)
const body = element("rows", HTMLTableSectionElement)
const links = kinds.map((kind) => {
  const count = make("span")
  const link = Object.assign(make("a", kind.title, count), { href: `#${kind.resource.plural}` })
  element("kinds", HTMLElement).append(link)
  return { kind, link, count }
})

const ageOf = ({ metadata }: Live): string => {
  const seconds = Math.max(0, (Date.now() - Date.parse(metadata.creationTimestamp ?? "")) / 1000)
  const [size, unit] =
    seconds < 120 ? [1, "s"] : seconds < 7200 ? [60, "m"] : seconds < 172_800 ? [3600, "h"] : [86_400, "d"]
  return `${Math.floor(seconds / size)}${unit}`
}

const isPod = (object: Live): object is Live<Kinds.Pod> => object.kind === "Pod"

/** An object that has not changed is the same one in each snapshot, so its row is made once. */
const rows = new WeakMap<Live, HTMLTableRowElement>()

const rowOf = (kind: Kind, object: Live): HTMLTableRowElement => {
  let row = rows.get(object)
  if (row === undefined) {
    const { name, namespace = "" } = object.metadata
    const { cells, tone } = kind.row(object)
    const title = isPod(object) ? Object.assign(make("button", name), { onclick: () => openPod(object) }) : name
    row = make("tr", ...[title, namespace, ...cells.map((cell) => `${cell ?? ""}`), ""].map((cell) => make("td", cell)))
    if (tone) row.dataset.tone = tone
    rows.set(object, row)
  }
  if (row.lastElementChild) write(row.lastElementChild, ageOf(object))
  return row
}

const drawTable = (): void => {
  const kind = chosen()
  const { items, health } = viewOf(kind)
  const matches = items.filter((object) => keyOf(object).includes(filter.value.trim()))
  const wanted = new Set<Element>(matches.slice(0, MAX_ROWS).map((object) => rowOf(kind, object)))
  for (const row of [...body.rows]) if (!wanted.has(row)) row.remove()
  let next = body.firstElementChild
  for (const row of wanted) {
    if (row === next) next = row.nextElementSibling
    else body.insertBefore(row, next)
  }
  body.classList.toggle("stale", health.state !== "watching")
  write("count", health.synced ? `${kind.title}: ${wanted.size} of ${items.length}` : "")
}

const drawHealth = (): void => {
  for (const { kind, link, count } of links) {
    const { items, health } = viewOf(kind)
    write(count, health.synced ? `${items.length}` : "")
    link.dataset.tone = STATES.find(({ state }) => state === health.state)?.tone
    link.title = health.error?.message ?? ""
  }
  const healths = [chosen(), ...kinds].map((kind) => viewOf(kind).health)
  const worst = STATES.find(({ state }) => healths.some((health) => health.state === state))
  write("health", worst?.text ?? "")
  element("health", HTMLElement).dataset.tone = worst?.tone
  write("problem", healths.find(({ error }) => error)?.error?.message ?? "")
}

const choose = (): void => {
  const headings = ["Name", "Namespace", ...chosen().columns, "Age"]
  element("headings", HTMLElement).replaceChildren(...headings.map((text) => make("th", text)))
  for (const { kind, link } of links) link.ariaCurrent = kind === chosen() ? "page" : null
  drawHealth()
  drawTable()
}

addEventListener("hashchange", choose)
filter.addEventListener("input", drawTable)
// Ages move while nothing changes.
setInterval(drawTable, 1000)
choose()

export const showSnapshot = (kind: Kind, snapshot: View): void => {
  views.set(kind, snapshot)
  drawHealth()
  if (kind === chosen()) drawTable()
}

export const showFailure = (kind: Kind, error: Error): void => {
  const { items, health } = viewOf(kind)
  showSnapshot(kind, { items, health: { ...health, state: "stopped", error } })
}

export const showScope = (namespace = ""): void => {
  element("namespace", HTMLInputElement).value = namespace
}
