import { join } from "node:path"
import { expect, it } from "vitest"
import { root } from "../../docs/pages.js"
import { poll, startInTerminal } from "../../package/programs.js"
import { makeFolder } from "../bench/folder.js"

const { save } = makeFolder()

it("the operator does not outlive a command that is killed outright", async () => {
  const operator = save("operator.js", 'console.log("up"); setTimeout(() => console.log("outlived"), 50_000)')
  const parent = save(
    "parent.mjs",
    `import { createRequire } from "node:module"
    import { startNode } from "${join(root, "src/cli/dev/processes.ts")}"
    const Effect = await import(createRequire("${join(root, "package.json")}").resolve("effect/Effect"))
    console.log("parent", process.pid)
    await Effect.runPromise(Effect.scoped(Effect.flatten(startNode("${operator}", ["${operator}"], {}))))`,
  )
  const { output, exited } = startInTerminal(root, `exec ${process.execPath} --import tsx ${parent}`, process.env)
  await poll(output).toContain("up\n")
  process.kill(Number(/parent (\d+)/.exec(output())[1]), "SIGKILL")
  // The output stays open until the operator has gone too.
  await exited
  expect(output()).not.toContain("outlived")
})
