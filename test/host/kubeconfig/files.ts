import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs"
import { tmpdir } from "node:os"
import { dirname, join } from "node:path"
import { stringify } from "yaml"
import { authority } from "./servers.js"

export const base64 = (text) => Buffer.from(text).toString("base64")
export const inline = ({ cert, key }) => ({ "client-certificate-data": base64(cert), "client-key-data": base64(key) })
export const trusted = { "certificate-authority-data": base64(authority.cert) }

/** A kubeconfig with one context, as an object. */
export const config = (cluster, user = {}, context = {}) => ({
  apiVersion: "v1",
  kind: "Config",
  clusters: [{ name: "c", cluster }],
  users: [{ name: "u", user }],
  contexts: [{ name: "x", context: { cluster: "c", user: "u", ...context } }],
  "current-context": "x",
})

/** Objects are written as YAML, and scripts are made executable. */
export const write = (folder, files) => {
  for (const [name, content] of Object.entries<unknown>(files)) {
    const data = typeof content === "string" || Buffer.isBuffer(content) ? content : stringify(content)
    mkdirSync(dirname(join(folder, name)), { recursive: true })
    writeFileSync(join(folder, name), data, { mode: String(data).startsWith("#!") ? 0o700 : 0o600 })
  }
}

/** Folders that stand in for a home directory. Call `remove` after the tests. */
export const makeHomes = () => {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "kubeconfig-")))
  const make = (files = {}) => {
    const home = mkdtempSync(join(root, "home-"))
    write(home, files)
    return home
  }
  return { make, remove: () => rmSync(root, { recursive: true, force: true }) }
}

export const V1 = "client.authentication.k8s.io/v1"
export const credential = (status, apiVersion = V1) => JSON.stringify({ apiVersion, kind: "ExecCredential", status })

/** A user whose plugin is `bin/plugin` beside the kubeconfig, and that file, which holds the given JavaScript. */
export const execUser = (fields = {}) => ({
  exec: { apiVersion: V1, command: "./bin/plugin", interactiveMode: "Never", ...fields },
})
export const plugin = (code) => `#!${process.execPath}
const fs = require("node:fs")
fs.appendFileSync(__dirname + "/runs", ".")
const run = fs.statSync(__dirname + "/runs").size
const info = JSON.parse(process.env.KUBERNETES_EXEC_INFO)
const print = (status) => console.log(JSON.stringify({ apiVersion: info.apiVersion, kind: "ExecCredential", status }))
${code}
`
