import { cpSync, mkdirSync, readdirSync, readFileSync } from "node:fs"
import { basename, join } from "node:path"
import { expect, it, onTestFinished } from "vitest"
import { isFor, read } from "../docs/pages.js"
import { kubectl } from "../examples/processes.js"
import { kubeconfigOf } from "../support/accounts.js"
import { poll, run, startInTerminal, startNode } from "./programs.js"

const SHELL_LINES = ["tutorial", "deploying"]
  .flatMap((name) => read(`docs/${name}.md`).blocks)
  .filter(({ language }) => language === "sh")
  .flatMap(({ code }) => code.map((line) => line.replace(/ +#.*/, "").trim()))

/** The README's operator already has the kind Website on this server, so the tutorial's project has another. */
const renamed = (text) => text.replaceAll("Website", "Shop").replaceAll("website", "shop")

const metricsOf = async (output) => {
  const [, port] = /metrics on port (\d+)/.exec(output())
  expect((await fetch(`http://127.0.0.1:${port}/readyz`)).status).toBe(200)
  return (await fetch(`http://127.0.0.1:${port}/metrics`)).text()
}

export const followsTheTutorial = (temp, { run: perform, kubeconfig }, tarball, edition) =>
  it("the tutorial gives an operator that passes its test, runs here and as its account, and can be uninstalled", async () => {
    const project = join(temp, "operator")
    const probes = { HEALTH_HOST: "127.0.0.1", HEALTH_PORT: "0" }
    const PATH = [process.env.KUBEBUILDER_ASSETS, process.env.PATH].filter(Boolean).join(":")
    const shell = { ...process.env, ...probes, PATH, KUBECONFIG: kubeconfig, IMAGE: "registry.example.com/shop:1" }
    const asWritten = (line) => {
      expect(SHELL_LINES).toContain(line)
      return renamed(line)
    }
    const type = async (line, env = shell) => {
      const { output, exited } = startInTerminal(project, asWritten(line), env)
      expect(await exited, output()).toBe(0)
      return output()
    }
    const get = (...names) => perform(kubectl(["get", "--ignore-not-found", ...names]))

    mkdirSync(project)
    await run(project, "npx", "--yes", "--package", tarball, "effect-kube", "init", "--kind", "Shop")
    const shown = read("docs/tutorial.md").blocks.filter(isFor(edition))
    for (const { copyOf, code } of shown.filter(({ copyOf }) => copyOf))
      expect(readFileSync(join(project, "src", basename(copyOf)), "utf8")).toBe(renamed(`${code.join("\n")}\n`))
    await run(project, "npm", "install", "--no-audit", "--no-fund", "--strict-peer-deps")
    expect(await run(project, "npm", "test")).toMatch(/1 passed/)
    await run(project, "npx", "--no", "--", "tsc", "--declaration")

    // Develop it.
    const dev = startInTerminal(project, asWritten("npm run dev"), { ...shell, EFFECT_KUBE_EXPLAIN_PORT: "0" })
    onTestFinished(dev.interrupt)
    await poll(dev.output).toContain("acquired")
    const [, EFFECT_KUBE_EXPLAIN_PORT] = /explanations at \S+:(\d+)/.exec(dev.output())
    const beside = { ...shell, EFFECT_KUBE_EXPLAIN_PORT, KUBECONFIG: /export KUBECONFIG=(\S+)/.exec(dev.output())[1] }
    await type("kubectl apply -f sample.yaml", beside)
    await poll(() => type("npx effect-kube explain website/sample", beside)).toContain("apply deployments.apps")
    await dev.interrupt()

    // Run it.
    await type("npm run -s manifests -- --definitions | kubectl apply -f -")
    await perform(kubectl(["wait", "--for=condition=Established", "crd/shops.example.com"]))
    const local = startInTerminal(project, asWritten("npm start"), shell)
    await type("kubectl apply -f sample.yaml")
    await poll(() => type("kubectl get websites,deployments")).toMatch(/sample +False.*deployment.apps\/sample/s)
    await type("kubectl delete deployment sample")
    await poll(() => get("deployment/sample")).toContain("sample")
    expect(await metricsOf(local.output)).toContain('leader_election_master_status{name="default/shop"} 1')
    await local.interrupt()
    await perform(kubectl(["delete", "shop/sample"]))
    await perform(kubectl(["delete", "--ignore-not-found", "deployment/sample"]))

    // Deploy it.
    expect(await type("npm run -s manifests -- --image $IMAGE | kubectl apply -f -")).not.toContain("Warning")
    await type("kubectl apply -f sample.yaml")
    // What the Dockerfile does.
    const dockerfile = readFileSync(join(project, "Dockerfile"), "utf8")
    await run(project, "sh", "-c", /^RUN (.*)$/m.exec(dockerfile)[1])
    const KUBECONFIG = await perform(kubeconfigOf({ namespace: "shop-system", name: "shop" }))
    // The image has what it copies from the build, and no node_modules.
    const image = join(temp, "image")
    for (const [, from, to] of dockerfile.matchAll(/^COPY --from=build \/app\/(\S+) (\S+)$/gm))
      cpSync(join(project, from), join(image, to), { recursive: true })
    expect(readdirSync(image, { recursive: true }).sort()).toEqual(["dist", "dist/main.mjs"])
    const main = JSON.parse(/^CMD (.*)$/m.exec(dockerfile)[1])[1]
    const output = startNode(image, main, { ...probes, HOME: image, KUBECONFIG })
    await poll(() => get("shops")).toMatch(/sample +False/)
    expect(await metricsOf(output)).toContain('leader_election_master_status{name="shop-system/shop"} 1')
    expect(output()).not.toMatch(/WARN|ERROR/)

    // Uninstall it, and keep its objects.
    await type("npm run -s manifests | kubectl delete -f - -l app.kubernetes.io/component=operator")
    expect(await get("--namespace=shop-system", "deployment/shop", "serviceaccount/shop")).toBe("")
    expect(await get("shops")).toContain("sample")
  }, 600_000)
