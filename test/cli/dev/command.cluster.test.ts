import { execFileSync } from "node:child_process"
import { cpSync, existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { expect, it } from "@effect/vitest"
import { Effect } from "effect"
import { Client, Kinds } from "effect-kube"
import { ControlPlane } from "effect-kube/control-plane"
import { onTestFailed, onTestFinished } from "vitest"
import { freePorts } from "../../../src/host/control-plane/site.js"
import { root } from "../../docs/pages.js"
import { poll, run, startInTerminal } from "../../package/programs.js"
import { realServer } from "../../support/realServer.js"
import { makeFolder } from "../bench/folder.js"
import { command } from "../types/definitions.js"

// Inside the repository, so that the project finds its packages.
mkdirSync(join(root, ".cache"), { recursive: true })
const { folder, save } = makeFolder(join(root, ".cache"))
save("tsconfig.json", JSON.stringify({ extends: join(root, "tsconfig.json"), include: ["."] }))
save("package.json", '{ "type": "module" }')
const KUBECONFIG = save("current-context", "not: [yaml")

const projectFrom = (example) => {
  cpSync(join(root, "docs/examples", example), join(folder, example), { recursive: true })
  const edit = (file, from, to) => {
    const path = join(folder, example, file)
    writeFileSync(path, readFileSync(path, "utf8").replace(from, to))
  }
  const dev = (options = "") => {
    const line = `exec ${process.execPath} --import tsx ${root}/src/cli/bin.ts dev ${example}/main.ts --deploy ${example}/deploy.ts ${options}`
    const env = { ...process.env, KUBECONFIG, HEALTH_PORT: "0", EFFECT_KUBE_EXPLAIN_PORT: "0" }
    const terminal = startInTerminal(folder, line, env)
    onTestFinished(terminal.interrupt)
    onTestFailed(() => console.log(terminal.output()))
    return terminal
  }
  return { edit, dev }
}

const kubectlWith =
  (kubeconfig) =>
  (...args) =>
    run(
      folder,
      join(process.env.KUBEBUILDER_ASSETS, "kubectl"),
      `--kubeconfig=${kubeconfig}`,
      "--cache-dir=.",
      ...args,
    ).catch(({ message }) => message)

const site = (image) =>
  save(
    "site.json",
    JSON.stringify({ apiVersion: "example.com/v1", kind: "Website", metadata: { name: "blog" }, spec: { image } }),
  )

/** The ids of the process whose command line has a word, and of all that it has started. */
const family = (word) => {
  const rows = execFileSync("ps", ["-A", "-ww", "-o", "pid=,ppid=,args="], { encoding: "utf8" }).split("\n")
  const ids = []
  const add = (row) => {
    const [id] = row.trim().split(/\s+/)
    ids.push(id)
    for (const child of rows) if (child.trim().split(/\s+/)[1] === id) add(child)
  }
  for (const row of rows) if (row.includes(word)) add(row)
  return ids
}

it("dev runs the starter under its role on a local control plane, follows the source, and leaves nothing", async () => {
  const { edit, dev } = projectFrom("starter")
  const { output, interrupt } = dev(`--watch ${folder}/starter`)
  await poll(output).toContain("Serving explanations")
  const [[, kubeconfig], [, port]] = [/export KUBECONFIG=(\S+)/.exec(output()), /Page: +\S+:(\d+)\//.exec(output())]
  expect(output()).toContain(`Serving explanations at http://127.0.0.1:${port}/`)
  const kubectl = kubectlWith(kubeconfig)
  await kubectl("apply", "-f", site("nginx"))
  await poll(() => kubectl("get", "deployment/blog")).toContain("0/1")
  const story = () => fetch(`http://127.0.0.1:${port}/explain.json?key=default/blog`).then((got) => got.text(), String)
  await poll(story).toContain('"verb":"apply"')

  edit("resource.ts", "image: Schema", "color: Schema.optional(Schema.String),\n image: Schema")
  edit("deploy.ts", "leads:", 'rules: [{ apiGroups: [""], resources: ["secrets"], verbs: ["get"] }], leads:')
  edit("controller.ts", "{ Child,", "{ Client, Child,")
  edit("controller.ts", "yield* Child.ready(OwnedDeployment)", "yield* (yield* Client).list(Kinds.Secret)")
  await poll(story).toMatch(/system:serviceaccount:website-system:website.*cannot list/)
  expect(await kubectl("get", "crd/websites.example.com", "-o", "json")).toContain('"color"')
  expect(await kubectl("get", "clusterrole/website-system:website", "-o", "json")).toContain('"secrets"')

  const processes = family(`--watch ${folder}/starter`)
  expect(processes.length).toBeGreaterThanOrEqual(4)
  expect(await interrupt(), output()).toBe(0)
  const alive = () => execFileSync("ps", ["-A", "-o", "pid=,stat="], { encoding: "utf8" })
  await poll(() => processes.filter((id) => new RegExp(`^ *${id} +[^Z ]`, "m").test(alive()))).toEqual([])
  expect(existsSync(kubeconfig)).toBe(false)
})

it.live("on a named context, dev spares an installed copy, serves hooks, and at the end leaves only the data", () =>
  Effect.gen(function* () {
    const [client, { kubeconfig }] = [yield* Client, yield* ControlPlane]
    const kubectl = kubectlWith(kubeconfig)
    const { dev } = projectFrom("website")
    const { apiServer: port } = yield* Effect.promise(freePorts)
    const options = `--context local --kubeconfig ${kubeconfig} --webhook-url https://127.0.0.1:${port}`
    const { result } = yield* Effect.promise(() => command("manifests", join(root, "docs/examples/website/deploy.ts")))
    const installed = save("installed.yaml", result)
    const registered = () =>
      kubectl("get", "validatingwebhookconfigurations,mutatingwebhookconfigurations,crd", "-o", "json")

    yield* Effect.promise(async () => {
      await kubectl("apply", "-f", installed)
      const before = await kubectl("get", "clusterrole/website-system:website", "-o", "json", "--show-managed-fields")
      const refused = dev(`${options} --take-over`)
      expect(await refused.exited).toBe(1)
      expect(refused.output()).toContain("The operator runs in this cluster, as the Deployment website-system/website")
      expect(await kubectl("get", "clusterrole/website-system:website", "-o", "json", "--show-managed-fields")).toBe(
        before,
      )
      await kubectl("delete", "-f", installed, "-l", "app.kubernetes.io/component=operator")

      const { output, interrupt } = dev(options)
      await poll(output).toContain("Serving the webhooks")
      await poll(() => kubectl("apply", "--dry-run=server", "-f", site("nginx:latest"))).toContain("name a version")
      await kubectl("apply", "-f", site("nginx:1"))
      await poll(() => kubectl("get", "deployment/blog")).toContain("0/1")
      expect(await registered()).toContain(`127.0.0.1:${port}`)
      expect(await interrupt(), output()).toBe(0)
      expect(output()).not.toContain("Could not")
      expect(await registered()).not.toContain(`127.0.0.1:${port}`)
      expect(await kubectl("get", "websites.v1.example.com/blog", "-o", "json")).toContain("Welcome to blog")
    })
    const labels = { "app.kubernetes.io/name": "website" }
    for (const kind of [
      Kinds.ServiceAccount,
      Kinds.ClusterRoleBinding,
      Kinds.Role,
      Kinds.ValidatingWebhookConfiguration,
    ])
      expect((yield* client.list(kind, { labels })).items).toEqual([])
  }).pipe(Effect.provide(realServer())),
)
