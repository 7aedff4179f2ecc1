import type { Pod } from "effect-kube/kinds"
import { PODS, type Start } from "../job.js"

/** The least that a cache can do: split lines, `JSON.parse`, `Map.set`. */
export class Baseline {
  readonly pods = new Map<string, Pod>()
  private readonly decoder = new TextDecoder()
  private rest = ""

  set(pod: Pod): void {
    this.pods.set(`${pod.metadata?.namespace}/${pod.metadata?.name}`, pod)
  }

  push(bytes: Uint8Array, onUpdate: () => void): void {
    const lines = (this.rest + this.decoder.decode(bytes, { stream: true })).split("\n")
    this.rest = lines.pop() ?? ""
    for (const line of lines) {
      this.set(JSON.parse(line).object)
      onUpdate()
    }
  }
}

/** One unpaged list and one watch, through fetch. */
export const baseline: Start = async ({ server }, onUpdate) => {
  const cache = new Baseline()
  const url = server + PODS
  const list = async (): Promise<string> => {
    const { items, metadata } = await (await fetch(url)).json()
    for (const pod of items) cache.set(pod)
    return metadata.resourceVersion
  }
  const watch = async (version: string): Promise<void> => {
    const reader = (await fetch(`${url}?watch=true&resourceVersion=${version}`)).body?.getReader()
    for (let read = await reader?.read(); read?.value; read = await reader?.read()) cache.push(read.value, onUpdate)
  }
  void watch(await list())
  return { list: async () => [...cache.pods.values()] }
}
