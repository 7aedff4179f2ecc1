import { readFileSync } from "node:fs"
import * as https from "node:https"
import { text } from "node:stream/consumers"
import type { Access } from "./job.js"

/** Plain requests, for all that is not measured. Any status but a success is thrown. */
export interface Api {
  readonly send: (method: string, path: string, body?: unknown, contentType?: string) => Promise<string>
  readonly list: (path: string) => Promise<ReadonlyArray<unknown>>
  readonly close: () => void
}

export const makeApi = ({ server, caFile, token }: Access): Api => {
  const agent = new https.Agent({ ca: readFileSync(caFile), keepAlive: true })
  const send: Api["send"] = (method, path, body, contentType = "application/json") =>
    new Promise((resolve, reject) => {
      const headers = { authorization: `Bearer ${token}`, "content-type": contentType }
      const request = https.request(server + path, { method, agent, headers }, (response) => {
        const status = response.statusCode ?? 0
        text(response).then(
          (answer) =>
            status < 300 ? resolve(answer) : reject(new Error(`${method} ${path} got ${status}: ${answer}`)),
          reject,
        )
      })
      request.on("error", reject).end(JSON.stringify(body))
    })
  return { send, list: async (path) => JSON.parse(await send("GET", path)).items, close: () => agent.destroy() }
}
