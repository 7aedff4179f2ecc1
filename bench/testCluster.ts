// The CPU that the in-memory server takes for a write of a custom resource, beside that of another checkout.
// Run with: npx tsx bench/testCluster.ts OTHER_CHECKOUT. No client runs, so its share does not hide a difference.
import { resolve } from "node:path"
import process from "node:process"
import { pathToFileURL } from "node:url"
import { stringAt } from "../src/internal/json.js"

const ROUNDS = 15
const OBJECTS = 200
const PATH = "/apis/example.com/v1/namespaces/default/databases"
const JSON_TYPE = "application/json"
const MERGE = "application/merge-patch+json"

const text = (more = {}) => ({ type: "string", maxLength: 253, ...more })
const rules = (...all: Array<string>) => ({ "x-kubernetes-validations": all.map((rule) => ({ rule })) })
const object = (properties: object, more = {}) => ({ type: "object", properties, ...more })
const keyed = (key: string, properties: object) => ({
  type: "array",
  maxItems: 32,
  items: object(properties, { required: [key] }),
  "x-kubernetes-list-type": "map",
  "x-kubernetes-list-map-keys": [key],
})

const schema = object({
  spec: object(
    {
      engine: text({ enum: ["postgres", "mysql"], ...rules("self == oldSelf") }),
      version: text({ pattern: "^\\d+\\.\\d+$" }),
      replicas: { type: "integer", minimum: 1, maximum: 9, default: 1 },
      storage: text(rules("!quantity(self).isLessThan(quantity(oldSelf))")),
      settings: { type: "object", additionalProperties: text() },
      users: keyed("name", { name: text({ pattern: "^[a-z][a-z0-9]*$" }), admin: { type: "boolean" } }),
    },
    { required: ["engine"], ...rules("self.replicas % 2 == 1", "self.users.exists(user, user.admin)") },
  ),
  status: object({
    conditions: keyed("type", { type: text(), status: text(), lastTransitionTime: text({ format: "date-time" }) }),
  }),
})

const definition = {
  metadata: { name: "databases.example.com" },
  spec: {
    group: "example.com",
    scope: "Namespaced",
    names: { kind: "Database", plural: "databases" },
    versions: [
      { name: "v1", served: true, storage: true, subresources: { status: {} }, schema: { openAPIV3Schema: schema } },
    ],
  },
}

const database = (name: string, replicas: number) => ({
  apiVersion: "example.com/v1",
  kind: "Database",
  metadata: { name, labels: { app: name } },
  spec: {
    engine: "postgres",
    version: "17.2",
    replicas,
    storage: "10Gi",
    settings: { max_connections: "100", timezone: "UTC" },
    users: ["app", "backup", "root"].map((user) => ({ name: user, admin: user === "root" })),
  },
})

const conditions = ["Ready", "Synced"].map((type) => ({
  type,
  status: "True",
  lastTransitionTime: "2025-01-01T00:00:00Z",
}))

type Request = readonly [method: string, path: string, contentType: string, body: unknown]

const WRITES: Readonly<Record<string, (name: string) => Request>> = {
  create: (name) => ["POST", PATH, JSON_TYPE, database(name, 1)],
  "merge patch": (name) => ["PATCH", `${PATH}/${name}`, MERGE, { spec: { replicas: 3 } }],
  "status patch": (name) => ["PATCH", `${PATH}/${name}/status`, MERGE, { status: { conditions } }],
  apply: (name) => [
    "PATCH",
    `${PATH}/${name}?fieldManager=a&force=true`,
    "application/apply-patch+yaml",
    database(name, 5),
  ],
}

/** Gives a function that makes a new server of a checkout's, and gives the way to send it a request. */
const load = async (checkout: string) => {
  const url = (file: string): string => pathToFileURL(resolve(checkout, "src/testing/server", file)).href
  const { ApiServer }: typeof import("../src/testing/server/apiServer.js") = await import(url("apiServer.ts"))
  const { callOf }: typeof import("../src/testing/server/call.js") = await import(url("call.ts"))
  return () => {
    const server = new ApiServer({}, () => {})
    return (...[method, path, contentType, body]: Request): void => {
      const call = callOf(method, new URL(path, "http://memory"), { "content-type": contentType }, JSON.stringify(body))
      const answer = call && server.handle(call, 0)
      if (!answer || !("json" in answer)) throw new Error(`${method} ${path}: ${stringAt(answer, "message")}`)
    }
  }
}

const [other] = process.argv.slice(2)
if (other === undefined) throw new Error("Name the checkout to compare with, such as one made by git worktree add")
const servers = [await load(other), await load(".")]
const samples = new Map(Object.keys(WRITES).map((write) => [write, servers.map((): Array<number> => [])]))

for (let round = 0; round < ROUNDS; round++) {
  for (const [side, start] of servers.entries()) {
    const send = start()
    send("POST", "/apis/apiextensions.k8s.io/v1/customresourcedefinitions", JSON_TYPE, definition)
    for (const [write, request] of Object.entries(WRITES)) {
      const before = process.cpuUsage()
      for (let index = 0; index < OBJECTS; index++) send(...request(`db-${index}`))
      const { user, system } = process.cpuUsage(before)
      samples.get(write)?.[side]?.push((user + system) / OBJECTS)
    }
  }
}

const median = (all: ReadonlyArray<number> = []): number => all.toSorted((a, b) => a - b)[all.length >> 1] ?? 0

for (const [write, sides] of samples) {
  const [there, here] = [median(sides[0]), median(sides[1])]
  console.log(`${write}: ${here.toFixed(0)} µs here, ${there.toFixed(0)} µs there, ${(here / there).toFixed(2)}×`)
}
