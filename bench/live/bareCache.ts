import type { Access } from "./job.js"

/** The part of an object that the baselines read. */
export interface Stored {
  readonly metadata: Readonly<Record<"name" | "namespace" | "uid" | "resourceVersion", string>>
}

/** The least that a cache can do: fetch, split lines, `JSON.parse`, `Map.set`. Returns once the list is stored. */
export const bareCache = async <A extends Stored>(
  { server, token }: Access,
  path: string,
  onEvent: () => void = () => {},
): Promise<ReadonlyMap<string, A>> => {
  const cache = new Map<string, A>()
  const set = (object: A): unknown => cache.set(`${object.metadata.namespace}/${object.metadata.name}`, object)
  const get = async (query: string): Promise<Response> => {
    const response = await fetch(server + path + query, { headers: { authorization: `Bearer ${token}` } })
    if (!response.ok) throw new Error(`GET ${path}${query} got ${response.status}`)
    return response
  }
  // The server closes a watch that falls behind, as one may on a busy machine.
  const watch = async (version: string): Promise<never> => {
    while (true) {
      const reader = (await get(`?watch=true&resourceVersion=${version}`)).body?.getReader()
      const decoder = new TextDecoder()
      let rest = ""
      for (let read = await reader?.read(); read?.value; read = await reader?.read()) {
        const lines = (rest + decoder.decode(read.value, { stream: true })).split("\n")
        rest = lines.pop() ?? ""
        for (const line of lines) {
          const { type, object } = JSON.parse(line)
          if (type === "ERROR") throw new Error(`the watch of ${path} failed: ${line}`)
          version = object.metadata.resourceVersion
          set(object)
          onEvent()
        }
      }
    }
  }
  const { items, metadata } = await (await get("")).json()
  for (const item of items) set(item)
  void watch(metadata.resourceVersion)
  return cache
}
