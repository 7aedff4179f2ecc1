// The panel of one Pod: its log as it is written, and a command to run in it.
import * as Effect from "effect/Effect"
import * as FiberHandle from "effect/FiberHandle"
import * as Stream from "effect/Stream"
import { type Client, type Kinds, keyOf, type Live, Pods } from "effect-kube"
import { element, make, write } from "./dom.js"

const MAX_LINES = 2000

const panel = element("pod", HTMLElement)
const containers = element("container", HTMLSelectElement)
const log = element("log", HTMLElement)
const command = element("command", HTMLInputElement)

let onOpen: (pod: Live<Kinds.Pod>) => void = () => {}

export const openPod = (pod: Live<Kinds.Pod>): void => onOpen(pod)

const append = (lines: Iterable<string>): void => {
  const isAtEnd = log.scrollHeight - log.scrollTop - log.clientHeight < 8
  for (const line of lines) log.append(`${line}\n`)
  while (log.childNodes.length > MAX_LINES) log.firstChild?.remove()
  if (isAtEnd) log.scrollTop = log.scrollHeight
}

/** After an outage the log goes on by itself, with no line lost or repeated. */
const followLog = (pod: Live<Kinds.Pod>) =>
  Pods.logs(pod, { container: containers.value, follow: true, tail: 200 }).pipe(
    Stream.chunks,
    Stream.runForEach((lines) => Effect.sync(() => append(lines))),
    Effect.match({ onSuccess: () => "The container has ended.", onFailure: ({ message }) => message }),
    Effect.map((text) => write("log-end", text)),
  )

/** There is no shell. Quotes keep an argument together, as in `sh -c "ls | wc"`. */
const argumentsOf = (text: string): ReadonlyArray<string> =>
  [...text.matchAll(/"([^"]*)"|'([^']*)'|\S+/g)].map(([word, double, single]) => double ?? single ?? word)

const runCommand = (pod: Live<Kinds.Pod>) =>
  Pods.exec(pod, argumentsOf(command.value), { container: containers.value, maxOutputBytes: 2 ** 20 }).pipe(
    Effect.match({
      onSuccess: ({ stdout, stderr, exitCode }) => {
        write("output", stdout + stderr)
        write("result", `Exit code ${exitCode}`)
      },
      onFailure: ({ _tag, message }) =>
        write("result", _tag === "Forbidden" ? `${message} (kubectl proxy needs --reject-paths for this)` : message),
    }),
  )

/** A handle runs one Effect at a time, so choosing another Pod or container ends the log and the command of the last. */
export const runPodPanel = Effect.gen(function* () {
  const startLog = yield* FiberHandle.makeRuntime<Client>()
  const startCommand = yield* FiberHandle.makeRuntime<Client>()
  let current: Live<Kinds.Pod> | undefined

  const show = (pod: Live<Kinds.Pod> | undefined): void => {
    current = pod
    panel.hidden = pod === undefined
    for (const id of ["log", "log-end", "output", "result"]) write(id, "")
    startCommand(Effect.void)
    startLog(pod ? followLog(pod) : Effect.void)
  }
  onOpen = (pod) => {
    const all = [...(pod.spec?.containers ?? []), ...(pod.spec?.initContainers ?? [])]
    containers.replaceChildren(...all.map(({ name }) => make("option", name)))
    write("pod-name", keyOf(pod))
    show(pod)
  }
  containers.onchange = () => show(current)
  element("close", HTMLButtonElement).onclick = () => show(undefined)
  element("run", HTMLFormElement).onsubmit = (event) => {
    event.preventDefault()
    write("output", "")
    write("result", "Running…")
    if (current) startCommand(runCommand(current))
  }
})
