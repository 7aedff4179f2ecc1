import { afterAll, beforeAll, describe, expect, it } from "vitest"
import { makeCases } from "./cases.js"
import { config, execUser, makeHomes, trusted } from "./files.js"
import { buildProbe, deno, expectOutcome, probe, runtimes } from "./runtimes.js"
import { startServers } from "./servers.js"

const servers = await startServers()
const homes = makeHomes()
const cases = makeCases(servers.ports)
const script = await buildProbe("runtimes")
afterAll(() => servers.close().then(homes.remove))

describe.each(Object.entries(runtimes))("on %s, a kubeconfig with", (_, command) => {
  let outcomes = []
  beforeAll(async () => {
    outcomes = await probe(command, script, homes, cases)
  })
  for (const [index, each] of cases.entries()) {
    it(`${each.name} ${each.fails ? "is refused" : "connects"}`, () => expectOutcome(outcomes[index], each))
  }
})

it("on Deno, a missing permission is an error that says what needed it", async () => {
  const cluster = { server: `https://127.0.0.1:${servers.ports.main}`, ...trusted }
  const files = [config(cluster, execUser()), config(cluster)].map((file) => ({ files: { ".kube/config": file } }))
  expect(await probe(deno("--allow-env", "--allow-read"), script, homes, files)).toEqual([
    { error: expect.stringMatching(/users\["u"\]\.exec: .* could not be run \(Deno was not given the permission\)/) },
    { error: expect.stringContaining("--allow-net") },
  ])
})
