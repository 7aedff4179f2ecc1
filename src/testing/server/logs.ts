import { at, stringAt } from "../../internal/json.js"
import type { Call } from "./call.js"
import { listOf } from "./document.js"
import { Refusal } from "./refusals.js"
import type { Storage, Stored } from "./storage.js"

/** What a container printed between its start and its exit. */
interface Run {
  readonly lines: Array<{ readonly time: number; readonly text: string }>
  exited: boolean
}

interface Container {
  current: Run
  previous?: Run
}

export const containerName = ({ object, name: pod }: Stored, asked: string | undefined): string => {
  const namesIn = (field: string): ReadonlyArray<string> =>
    listOf(at(object, "spec", field)).map((container) => stringAt(container, "name") ?? "")
  const main = namesIn("containers")
  const all = [...namesIn("initContainers"), ...main, ...namesIn("ephemeralContainers")]
  if (!asked && main.length <= 1) return main[0] ?? ""
  if (asked && all.includes(asked)) return asked
  const problem = asked ? `has no container ${JSON.stringify(asked)}` : "needs a container's name"
  throw new Refusal(400, `the Pod ${JSON.stringify(pod)} ${problem}: choose one of ${all.join(", ")}`)
}

/** One request for a log, and how far it has read. */
export class LogReader {
  private position: number
  private readonly since: number

  constructor(
    private readonly run: Run,
    private readonly query: Call["query"],
    private readonly podExists: () => boolean,
    now: number,
  ) {
    const { tailLines, sinceSeconds, sinceTime } = query
    this.position = tailLines === undefined ? 0 : Math.max(0, run.lines.length - Number(tailLines))
    this.since = sinceTime ? Date.parse(sinceTime) : now - Number(sinceSeconds ?? Number.POSITIVE_INFINITY) * 1000
  }

  /** Whether nothing will follow what `read` gives now. */
  get ended(): boolean {
    return this.query.follow !== "true" || this.run.exited || !this.podExists()
  }

  /** The text that has not been read yet. */
  read(): string {
    const lines = this.run.lines.slice(this.position).filter(({ time }) => time >= this.since)
    this.position = this.run.lines.length
    const prefix = (time: number): string =>
      this.query.timestamps === "true" ? `${new Date(time).toISOString().slice(0, -1)}000000Z ` : ""
    return lines.map(({ time, text }) => `${prefix(time)}${text}\n`).join("")
  }
}

/** What kubelets keep: the log of each container's current run, and of the one before. */
export class ContainerLogs {
  /** By the Pod's uid and the container's name. */
  private readonly containers = new Map<string, Container>()

  constructor(private readonly storage: Storage) {}

  /** A container that has exited is restarted first. */
  write(pod: Stored, name: string | undefined, text: string, time: number): void {
    const container = this.find(pod, name)
    if (container.current.exited) {
      container.previous = container.current
      container.current = { lines: [], exited: false }
    }
    for (const line of text.replace(/\n$/, "").split("\n")) container.current.lines.push({ time, text: line })
  }

  exit(pod: Stored, name: string | undefined): void {
    this.find(pod, name).current.exited = true
  }

  open(pod: Stored, { query }: Call, now: number): LogReader {
    const run = this.find(pod, query.container)[query.previous === "true" ? "previous" : "current"]
    if (run === undefined)
      throw new Refusal(400, `the container of the Pod ${JSON.stringify(pod.name)} has not restarted`)
    return new LogReader(run, query, () => this.storage.withUid(pod.uid) !== undefined, now)
  }

  private find(pod: Stored, name: string | undefined): Container {
    const key = `${pod.uid}/${containerName(pod, name)}`
    const container = this.containers.get(key) ?? { current: { lines: [], exited: false } }
    this.containers.set(key, container)
    return container
  }
}
