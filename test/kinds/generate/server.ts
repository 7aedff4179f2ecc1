import { readFileSync } from "node:fs"
import { Redacted } from "effect"
import { Agent, request } from "undici"

/** Reads a control plane's version, every resource and subresource that it serves, and its schemas by name. */
export const describeServer = async ({ server, token, caFile }) => {
  const dispatcher = new Agent({ connect: { ca: readFileSync(caFile) } })
  const headers = { authorization: `Bearer ${Redacted.value(token)}`, accept: "application/json" }
  const get = async (path) => {
    const { statusCode, body } = await request(server + path, { dispatcher, headers })
    if (statusCode !== 200) throw new Error(`GET ${path} answered ${statusCode}: ${await body.text()}`)
    return body.json()
  }
  try {
    const { major, minor } = await get("/version")
    const { groups } = await get("/apis")
    const versions = groups.flatMap(({ name, versions }) => versions.map(({ version }) => [name, version]))
    const resources = []
    const schemas = {}
    for (const [group, version] of [["", "v1"], ...versions]) {
      const path = group === "" ? `/api/${version}` : `/apis/${group}/${version}`
      for (const resource of (await get(path)).resources) resources.push({ group, version, ...resource })
      Object.assign(schemas, (await get(`/openapi/v3${path}`)).components.schemas)
    }
    return { release: `${major}.${minor}`, resources, schemas }
  } finally {
    await dispatcher.close()
  }
}
