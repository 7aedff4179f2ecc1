import { afterAll, beforeAll, describe, it } from "vitest"
import { makeCases } from "./cases.js"
import { makeHomes } from "./files.js"
import { buildProbe, expectOutcome, probe, runtimes } from "./runtimes.js"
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
