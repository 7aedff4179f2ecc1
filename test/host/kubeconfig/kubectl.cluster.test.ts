import { Effect } from "effect"
import { afterAll, describe, expect, it } from "vitest"
import { locate } from "../../../src/host/control-plane/program.js"
import { discover } from "../../../src/host/kubeconfig/discover.js"
import { makeCases } from "./cases.js"
import { makeHomes } from "./files.js"
import { makeRefusals } from "./refusals.js"
import { expectOutcome, install, run } from "./runtimes.js"
import { startServers } from "./servers.js"

const program = await Effect.runPromise(locate("kubectl"))
const servers = await startServers()
const homes = makeHomes()
afterAll(() => servers.close().then(homes.remove))

const kubectl = ({ home, env, options }, ...args) => {
  const flags = [options.path && `--kubeconfig=${options.path}`, options.context && `--context=${options.context}`]
  // Its default server is pointed at ours, and with input at an end it cannot wait for a user name.
  const KUBERNETES_MASTER = `http://127.0.0.1:${servers.ports.plain}`
  const running = run(program, [...flags.filter(Boolean), ...args], { cwd: home, env: { ...env, KUBERNETES_MASTER } })
  running.child.stdin.end()
  return running.then(({ stdout }) => JSON.parse(stdout))
}
const view = (machine) => kubectl(machine, "config", "view", "--minify", "--raw", "--output=json")

/** kubectl asks for a user name over TLS if it has no credentials at all. */
const get = (machine, ...flags) =>
  kubectl(machine, "get", "--raw=/api/v1/namespaces/default/configmaps/x", ...flags).then(
    ({ data }) => ({ seen: data }),
    ({ stderr }) => ({ error: stderr }),
  )

describe.concurrent("kubectl", () => {
  for (const each of makeCases(servers.ports)) {
    it(`agrees about ${each.name}`, async () => {
      const machine = install(homes, each)
      const { clusters, contexts, users } = await view(machine)
      const KUBECONFIG = machine.env.KUBECONFIG?.replace(/[^:]+/g, (file) => `${machine.home}/${file}`)
      const path = machine.options.path && `${machine.home}/${machine.options.path}`
      const here = { env: { KUBECONFIG }, home: () => machine.home, serviceAccount: machine.home }
      const ours = await Effect.runPromise(discover({ ...machine.options, path }, here))
      expect(ours.cluster.server).toContain(clusters[0].cluster.server)
      expect(ours.namespace).toBe(contexts[0].context.namespace ?? "default")

      // `get --raw` takes the whole path from its argument, so only the view above can speak for that.
      const anonymous = Object.keys(users[0].user).every((key) => key.startsWith("as"))
      const { seen, error } = await get(machine, ...(anonymous ? ["--token=none"] : []))
      if (seen?.authorization === "Bearer none") delete seen.authorization
      expectOutcome(seen ? { seen: { ...seen, path: each.seen?.path } } : { error }, each)
    })
  }

  for (const each of makeRefusals(`https://127.0.0.1:${servers.ports.main}`)) {
    it(`also refuses ${each.name}`, async () => {
      expect(await get(install(homes, each))).toEqual({ error: expect.not.stringMatching(/^$|EOF\n$/) })
    })
  }
})
