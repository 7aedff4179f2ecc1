import { spawn } from "node:child_process"
import { once } from "node:events"
import { mkdirSync, readFileSync, realpathSync, symlinkSync, writeFileSync } from "node:fs"
import { dirname, join } from "node:path"
import { Effect } from "effect"
import { Kinds, Resource } from "effect-kube"
import { beforeAll, expect, it, onTestFinished } from "vitest"
import { parse, stringify } from "yaml"
import { read, root } from "../docs/pages.js"
import { kubectl } from "../examples/processes.js"
import { programsOf } from "../package/readme.js"
import { adopt, app, bun, deno, execute, node } from "../runtimes/app.js"
import { startPlane } from "../runtimes/plane.js"
import { startWorker } from "../runtimes/workerd.js"
import { fixtures, readFixture } from "./release.js"

const { server, token, ca, kubeconfig, run, client, addPod, setStatus } = await startPlane({
  apiServerFlags: ["--enable-admission-plugins=OwnerReferencesPermissionEnforcement"],
})
const folder = adopt(`${fixtures}/examples`)
const Website = Resource.make({ group: "example.com", version: "v1", kind: "Website", plural: "websites" })

/** Gives the compiler's complaints. */
const tsc = (...args) =>
  execute(node, [join(root, "node_modules/typescript/bin/tsc"), ...args]).catch((error) => error.stdout || error)

let complaints = ""
beforeAll(async () => {
  // The application's copy of the package was built without its declarations.
  const dist = join(app, "node_modules/effect-kube/dist")
  expect(await tsc("-p", join(root, "tsconfig.build.json"), "--outDir", dist, "--noCheck")).toBe("")
  for (const name of ["@effect/platform-node", "@types/node"]) {
    const link = join(folder, "node_modules", name)
    mkdirSync(dirname(link), { recursive: true })
    symlinkSync(realpathSync(join(root, "node_modules", name)), link)
  }
  const compilerOptions = {
    strict: true,
    exactOptionalPropertyTypes: true,
    noUncheckedIndexedAccess: true,
    verbatimModuleSyntax: true,
    skipLibCheck: true,
    target: "ES2022",
    lib: ["ES2023", "DOM", "DOM.Iterable"],
    module: "NodeNext",
    types: ["node"],
  }
  const files = {
    ...programsOf(read(`${fixtures}/README.md`).blocks, "readme"),
    "planted.ts": 'import { Kinds } from "effect-kube"\nconst n: number = Kinds.Pod.kind',
    "tsconfig.json": JSON.stringify({ compilerOptions }),
  }
  for (const [file, text] of Object.entries(files)) writeFileSync(join(folder, file), text)
  complaints = await tsc("-p", folder)
})

/** Runs a program until the test ends. */
const start = ([command, ...flags], [file, ...args], config = kubeconfig) => {
  const env = { HOME: app, KUBECONFIG: config, DO_NOT_TRACK: "1" }
  const child = spawn(command, [...flags, join(folder, file), ...args], { cwd: app, env })
  const closed = once(child, "close")
  onTestFinished(async () => {
    child.kill("SIGKILL")
    await closed
  })
  let output = ""
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (text) => (output += text))
  return { child, closed, output: () => output }
}
const poll = (probe) => expect.poll(probe, { timeout: 40_000, interval: 100 })
/** Polls an object. While it is missing, the program's output stands in for it, and so shows in a failure. */
const pollObject = (resource, name, output) =>
  poll(() => run(Effect.orElseSucceed(client.get(resource, { name }), output)))

it("the release's examples and README programs type-check against the built package", () => {
  // The planted mistake shows that the package's types were found.
  expect(complaints).toMatch(
    /^\S*planted\.ts\(2,7\): error TS2322: Type 'string' is not assignable to type 'number'\.\n$/,
  )
})

it("the demo prints what it printed on the release", async () => {
  const unnamed = (text) => text.replace(/effect-kube-demo-\w+/, "")
  expect(unnamed(await execute(node, [join(folder, "demo/main.js")]))).toBe(unnamed(readFixture("demo.txt")))
})

it("the tutorial's operator runs without a cluster", async () => {
  expect(await execute(node, [join(folder, "website/try.js")])).toContain("Ready is False: 0 of 1 replicas are ready")
})

it("the Website operator needs no more rights than the release's RBAC gives it", async () => {
  await run(kubectl(["apply", "-f", join(folder, "website/rbac.yaml")]))
  const user = { token: (await run(kubectl(["create", "token", "website"]))).trim() }
  const config = parse(readFileSync(kubeconfig, "utf8"))
  writeFileSync(`${kubeconfig}.website`, stringify({ ...config, users: [{ name: config.users[0].name, user }] }))
  const { child, closed, output } = start(node, ["website/main.js"], `${kubeconfig}.website`)

  const site = { metadata: { name: "limited" }, spec: { image: "nginx" } }
  await poll(() => run(Effect.orElseSucceed(client.create(Website, site), output))).toMatchObject(site)
  await pollObject(Website, "limited", output).toMatchObject({ status: { conditions: [{ reason: "Starting" }] } })
  await run(client.delete(Website, site))
  await pollObject(Website, "limited", () => "gone").toBe("gone")
  child.kill("SIGTERM")
  expect(await closed).toEqual([0, null])
  expect(output()).not.toMatch(/WARN|ERROR/)
  expect((await run(client.get(Kinds.Lease, { name: "website" }))).spec.holderIdentity).toBe("")
  expect(await run(kubectl(["get", "events"]))).toContain("TakenDown")
})

it("the README's operator makes a Website's Deployment, and sets its condition", async () => {
  const { output } = start(node, ["operator.js"])
  const template = { spec: { containers: [{ image: "nginx:readme" }] } }
  await pollObject(Kinds.Deployment, "readme", output).toMatchObject({ spec: { template } })
  await pollObject(Website, "readme", output).toMatchObject({ status: { conditions: [{ reason: "Applied" }] } })
})

it("the README's informer lists and then watches", async () => {
  await addPod({ name: "listed" }, { phase: "Running" })
  const { output } = start(node, ["example-0.js"])
  await poll(output).toBe("1 Pods\nAdded default/listed\n")
  await addPod({ name: "watched" }, { phase: "Running" })
  await poll(output).toContain("Added default/watched\n")
})

it("the Deno script prints the Pods that are in trouble", async () => {
  await addPod({ name: "evicted" }, { phase: "Failed", reason: "Evicted" })
  const command = deno("--allow-env", "--allow-read", "--allow-net")
  const output = await execute(command, [join(adopt(`${fixtures}/examples/deno`), "main.ts")], {
    KUBECONFIG: kubeconfig,
  })
  expect(output).toBe("default/evicted: Evicted\n")
})

it("the Bun script follows a Pod until it has finished", async () => {
  const pod = await addPod({ name: "job" })
  const { closed, output } = start(bun, ["bun/main.ts", "job"])
  await poll(output).toBe("job: Pending\n")
  await setStatus(pod, { phase: "Succeeded" })
  expect(await closed).toEqual([0, null])
  expect(output()).toBe("job: Pending\njob: Succeeded\n")
})

it("the worker keeps its summary, and streams Pods", async () => {
  const namespace = "worker"
  await run(client.create(Kinds.Namespace, { metadata: { name: namespace } }))
  await addPod({ namespace, name: "web" })
  const { url, scheduled } = await startWorker(join(folder, "worker/worker.ts"), {
    bindings: { KUBE_SERVER: server, KUBE_TOKEN: token, KUBE_NAMESPACE: namespace },
    trustedCertificates: [ca],
  })
  expect((await scheduled()).outcome).toBe("ok")
  const { data } = await run(client.get(Kinds.ConfigMap, { namespace, name: "pod-summary" }))
  expect(data).toEqual({ Pending: "1", Running: "0", Succeeded: "0", Failed: "0" })

  let streamed = ""
  for await (const text of (await fetch(url, { signal: AbortSignal.timeout(30_000) })).body.pipeThrough(
    new TextDecoderStream(),
  )) {
    streamed += text
    if (/event: Added\n.*\n/.test(streamed)) break
  }
  expect(streamed).toContain('event: Added\ndata: {"name":"web","phase":"Pending"}\n')
})
