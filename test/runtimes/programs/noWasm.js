// Loads modules and talks to clusters, and prints who reached for WebAssembly meanwhile.
const { modules, kubeconfigs } = JSON.parse(process.argv[2])

const users = new Set()
const real = globalThis.WebAssembly
Object.defineProperty(globalThis, "WebAssembly", {
  get() {
    const caller = new Error().stack.split("\n")[2].trim()
    // Node reads the exports of any CommonJS module with this, and does without where there is no WebAssembly.
    if (!/node:internal\/(deps\/cjs-module-lexer|modules)\//.test(caller)) users.add(caller)
    return real
  },
})

for (const name of modules) await import(name)

const { talkTo } = await import("./talk.js")
const routes = []
for (const path of kubeconfigs) routes.push(await talkTo(path))
console.log(JSON.stringify({ routes, users: [...users] }))
