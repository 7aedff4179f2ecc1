import { afterAll, beforeAll, describe, expect, it, onTestFinished } from "vitest"
import { makeCases } from "./cases.js"
import { config, execUser, makeHomes, trusted } from "./files.js"
import { filesOf, rotatingServer } from "./rotation.js"
import { buildProbe, deno, expectOutcome, probe, runtimes } from "./runtimes.js"
import { authority, mirror, startServers, stranger } from "./servers.js"

const servers = await startServers()
const oldServers = await startServers("HTTP/1.1")
const homes = makeHomes()
const script = await buildProbe("runtimes")
afterAll(() => Promise.all([servers.close(), oldServers.close()]).then(homes.remove))

describe.each([
  ["Node", "HTTP/2", servers],
  ["Node", "HTTP/1.1", oldServers],
  // These are offered HTTP/2, and must not take it.
  ["Bun", "HTTP/1.1", servers],
  ["Deno", "HTTP/1.1", servers],
])("on %s over %s, a kubeconfig with", (runtime, version, { ports, spoken }) => {
  const cases = makeCases(ports)
  let outcomes = []
  beforeAll(async () => {
    spoken.clear()
    outcomes = await probe(runtimes[runtime], script, homes, cases)
    expect([...spoken]).toEqual([version])
  })
  for (const [index, each] of cases.entries()) {
    it(`${each.name} ${each.fails ? "is refused" : "connects"}`, () => expectOutcome(outcomes[index], each))
  }
})

it.each(Object.keys(runtimes))("on %s, a read outlasts a cut, a new authority and 4,096 warnings", async (runtime) => {
  const folder = homes.make(filesOf(authority, "alice"))
  const warnings = Array.from({ length: 4096 }, (_, i) => `299 - "${i}"`)
  let requests = 0
  const server = await rotatingServer("HTTP/1.1", (request, response) =>
    requests++ === 0
      ? server.moveTo(stranger, folder, filesOf(stranger, "bob"))
      : mirror()(request, response.setHeader("warning", warnings)),
  )
  onTestFinished(server.close)
  const cluster = { server: `https://127.0.0.1:${server.port}`, "certificate-authority": `${folder}/ca.crt` }
  const pair = { "client-certificate": `${folder}/cert`, "client-key": `${folder}/key` }
  const outcomes = await probe(runtimes[runtime], script, homes, [{ files: { ".kube/config": config(cluster, pair) } }])
  expect(outcomes).toMatchObject([{ seen: { user: "bob" } }])
})

it("on Deno, a missing permission is an error that says what needed it", async () => {
  const cluster = { server: `https://127.0.0.1:${servers.ports.main}`, ...trusted }
  const files = [config(cluster, execUser()), config(cluster)].map((file) => ({ files: { ".kube/config": file } }))
  expect(await probe(deno("--allow-env", "--allow-read"), script, homes, files)).toEqual([
    { error: expect.stringMatching(/users\["u"\]\.exec: .* could not be run \(Deno was not given the permission\)/) },
    { error: expect.stringContaining("--allow-net") },
  ])
})
