// Everything from the cluster goes through `textContent`, so it is never read as markup.
import { type Informer, type Kinds, keyOf, type Live } from "effect-kube"

type Pod = Live<Kinds.Pod>

const element = (id: string): HTMLElement => {
  const found = document.getElementById(id)
  if (found === null) throw new Error(`The page has no #${id}`)
  return found
}

/** Leaves unchanged text alone, so that a selection survives. */
const write = (node: Element, text: string): void => {
  if (node.textContent !== text) node.textContent = text
}

const ageOf = ({ metadata }: Pod, now: number): string => {
  const seconds = Math.max(0, (now - Date.parse(metadata.creationTimestamp ?? "")) / 1000)
  const [size, unit] =
    seconds < 120 ? [1, "s"] : seconds < 7200 ? [60, "m"] : seconds < 172_800 ? [3600, "h"] : [86_400, "d"]
  return `${Math.floor(seconds / size)}${unit}`
}

const statusOf = ({ metadata, status }: Pod): { readonly text: string; readonly tone: string } => {
  if (metadata.deletionTimestamp) return { text: "Terminating", tone: "idle" }
  const phase = status?.phase ?? "Unknown"
  const waiting = status?.containerStatuses?.find(({ state }) => state?.waiting)?.state?.waiting?.reason
  const tones: Record<string, string> = { Running: waiting ? "bad" : "good", Pending: "busy", Succeeded: "idle" }
  return { text: waiting ?? status?.reason ?? phase, tone: tones[phase] ?? "bad" }
}

const fill = (row: HTMLTableRowElement, pod: Pod, now: number): void => {
  const containers = pod.status?.containerStatuses ?? []
  const { text, tone } = statusOf(pod)
  const cells = [
    pod.metadata.name,
    pod.metadata.namespace ?? "",
    text,
    `${containers.filter(({ ready }) => ready).length}/${pod.spec?.containers.length ?? 0}`,
    String(containers.reduce((sum, { restartCount }) => sum + restartCount, 0)),
    ageOf(pod, now),
  ]
  for (const [index, cell] of cells.entries()) write(row.cells[index] ?? row.insertCell(), cell)
  row.dataset.tone = tone
}

let rows = new Map<string, HTMLTableRowElement>()

export const showPods = (pods: ReadonlyArray<Pod>, now: number): void => {
  const body = element("pods")
  const kept = new Map<string, HTMLTableRowElement>()
  for (const pod of pods.toSorted((a, b) => (keyOf(a) < keyOf(b) ? -1 : 1))) {
    const row = rows.get(keyOf(pod)) ?? document.createElement("tr")
    fill(row, pod, now)
    kept.set(keyOf(pod), row)
  }
  for (const [key, row] of rows) if (!kept.has(key)) row.remove()
  let next = body.firstElementChild
  for (const row of kept.values()) {
    if (row === next) next = row.nextElementSibling
    else body.insertBefore(row, next)
  }
  rows = kept
  write(element("count"), pods.length === 1 ? "1 Pod" : `${pods.length} Pods`)
}

const STATES = {
  starting: { text: "Connecting", tone: "busy" },
  watching: { text: "Live", tone: "good" },
  failing: { text: "Reconnecting", tone: "bad" },
  stopped: { text: "Stopped", tone: "bad" },
}

export const showHealth = (health: {
  readonly state: Informer.Health["state"]
  readonly error: Error | undefined
  readonly version?: string | undefined
}): void => {
  const { text, tone } = STATES[health.state]
  write(element("health"), text)
  element("health").dataset.tone = tone
  write(element("problem"), health.error?.message ?? "")
  write(element("version"), health.version ? `as of version ${health.version}` : "")
  document.body.classList.toggle("stale", health.state !== "watching")
}

export const showScope = (scope: string): void => write(element("scope"), scope)
