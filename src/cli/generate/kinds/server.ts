import { readFileSync } from "node:fs"
import type { IncomingMessage } from "node:http"
import * as https from "node:https"
import { text } from "node:stream/consumers"
import * as Redacted from "effect/Redacted"
import type { ControlPlaneService } from "../../../host/control-plane/ControlPlane.js"
import type { JSONSchemaProps } from "../../../kinds/types/ApiextensionsV1.js"

export interface KindName {
  readonly group: string
  readonly version: string
  readonly kind: string
}

/** A schema of the server's OpenAPI documents. */
export interface ApiSchema extends JSONSchemaProps {
  items?: ApiSchema
  additionalProperties?: ApiSchema
  properties?: Record<string, ApiSchema>
  oneOf?: ReadonlyArray<ApiSchema>
  /** Not the server's: whether the client takes a `Redacted` value here. */
  redactable?: boolean
  "x-kubernetes-group-version-kind"?: ReadonlyArray<KindName>
}

/** By name, such as `io.k8s.api.core.v1.Pod`. */
export type ApiSchemas = Readonly<Record<string, ApiSchema>>

/** A resource or subresource, as discovery lists it. */
export interface Served extends KindName {
  readonly name: string
  readonly namespaced: boolean
  readonly verbs: ReadonlyArray<string>
}

export interface Described {
  readonly release: string
  readonly resources: ReadonlyArray<Served>
  readonly schemas: ApiSchemas
}

/** Reads a control plane's version, every resource and subresource that it serves, and its schemas. */
export const describeServer = async (
  plane: Pick<ControlPlaneService, "server" | "token" | "caFile">,
): Promise<Described> => {
  const agent = new https.Agent({ ca: readFileSync(plane.caFile), keepAlive: true })
  const headers = { authorization: `Bearer ${Redacted.value(plane.token)}`, accept: "application/json" }
  const get = async <A>(path: string): Promise<A> => {
    const response = await new Promise<IncomingMessage>((resolve, reject) =>
      https.get(plane.server + path, { agent, headers }, resolve).on("error", reject),
    )
    const body = await text(response)
    if (response.statusCode !== 200) throw new Error(`GET ${path} answered ${response.statusCode}: ${body}`)
    return JSON.parse(body)
  }
  try {
    const { major, minor } = await get<{ major: string; minor: string }>("/version")
    const { paths } = await get<{ paths: object }>("/openapi/v3")
    const resources: Array<Served> = []
    const schemas: Record<string, ApiSchema> = {}
    for (const path of Object.keys(paths)) {
      const [, group = "", version] = /^(?:api|apis\/(.+))\/(v\d\w*)$/.exec(path) ?? []
      if (version === undefined) continue
      // A subresource may name a group and version of its own.
      for (const resource of (await get<Described>(`/${path}`)).resources)
        resources.push(Object.assign({ group, version }, resource))
      Object.assign(schemas, (await get<{ components: Described }>(`/openapi/v3/${path}`)).components.schemas)
    }
    return { release: `${major}.${minor}`, resources, schemas }
  } finally {
    agent.destroy()
  }
}
