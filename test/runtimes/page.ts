import { spawn } from "node:child_process"
import { once } from "node:events"
import { mkdirSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { afterAll } from "vitest"
import { adopt, app, bundle } from "./app.js"

/** Builds and serves the browser example in a folder as it says, until `atEnd`. Gives the host and port. */
export const servePage = async (example, kubeconfig, atEnd = afterAll, flags = []) => {
  const folder = adopt(example)
  mkdirSync(join(folder, "dist"), { recursive: true })
  writeFileSync(join(folder, "dist/main.js"), await bundle(join(folder, "main.ts"), { minify: true }))
  const kubectl = join(process.env.KUBEBUILDER_ASSETS ?? "", "kubectl")
  const proxy = spawn(kubectl, ["proxy", "--port=0", `--www=${folder}`, "--www-prefix=/cluster/", ...flags], {
    env: { HOME: app, PATH: process.env.PATH, KUBECONFIG: kubeconfig },
    stdio: ["ignore", "pipe", "ignore"],
  })
  atEnd(() => proxy.kill())
  await once(proxy, "spawn")
  const [address] = /127\.0\.0\.1:\d+/.exec(await once(proxy.stdout, "data"))
  return address
}
