// Loads modules, and prints what they did meanwhile that an edge worker forbids or a bundler cannot drop.
const { peers, modules } = JSON.parse(process.argv[2])

// Effect's own start-up is not ours to judge.
for (const name of peers) await import(name)

const offences = new Set()
const print = console.log
const watched = [
  [globalThis, "setTimeout", "setInterval", "queueMicrotask", "fetch"],
  [Math, "random"],
  [Date, "now"],
  [performance, "now"],
  [crypto, "getRandomValues", "randomUUID"],
  [console, "log", "warn", "error"],
]
for (const [owner, ...names] of watched) {
  for (const name of names) {
    const original = owner[name]
    owner[name] = (...args) => {
      offences.add(`loading calls ${name}`)
      return original.apply(owner, args)
    }
  }
}
globalThis.Date = new Proxy(Date, {
  construct: (target, args) => {
    if (args.length === 0) offences.add("loading calls new Date")
    return new target(...args)
  },
})

const before = new Set(Reflect.ownKeys(globalThis))
for (const name of modules) await import(name)
for (const key of Reflect.ownKeys(globalThis)) if (!before.has(key)) offences.add(`loading defines ${String(key)}`)
print(JSON.stringify([...offences]))
