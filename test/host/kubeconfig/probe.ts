// Runs on any runtime. For each case in the file it is given, reads one ConfigMap and prints what came of it.
import { readFileSync } from "node:fs"
import process from "node:process"
import * as Effect from "effect/Effect"
import * as Logger from "effect/Logger"
import { Client, Kinds } from "effect-kube"
import { Kubeconfig } from "effect-kube/kubeconfig"

const outcomes = []
for (const { home, env, options } of JSON.parse(readFileSync(process.argv[2], "utf8"))) {
  process.chdir(home)
  Object.assign(process.env, env)
  const outcome = await Effect.flatMap(Client, (client) => client.get(Kinds.ConfigMap, { name: "x" })).pipe(
    Effect.timeout("30 seconds"),
    Effect.provide(Client.layer),
    Effect.provide(Kubeconfig.layer(options)),
    Effect.match({ onSuccess: ({ data }) => ({ seen: data }), onFailure: ({ message }) => ({ error: message }) }),
    Effect.provide(Logger.remove(Logger.defaultLogger)),
    Effect.runPromise,
  )
  outcomes.push(outcome)
  for (const name of Object.keys(env)) delete process.env[name]
}
console.log(JSON.stringify(outcomes))
