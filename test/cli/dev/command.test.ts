import { execFile } from "node:child_process"
import { join } from "node:path"
import { promisify } from "node:util"
import { expect, it } from "vitest"
import { root } from "../../docs/pages.js"
import { makeFolder } from "../bench/folder.js"
import { command } from "../types/definitions.js"

const { folder, save } = makeFolder()

it.each([
  [["--context", ""], "--context needs a name"],
  [["--kubeconfig", "config"], "--kubeconfig needs --context"],
  [["--context", "a", "--webhook-url", "http://localhost"], "--webhook-url"],
  [["missing.ts"], "There is no file missing.ts"],
])("dev %j is refused", (args, message) => expect(command("dev", ...args)).rejects.toThrow(message))

it("without the control plane's programs, it says how to get them and does not turn to the kubeconfig", async () => {
  const file = save("main.ts", "")
  const args = ["--import", "tsx", join(root, "src/cli/bin.ts"), "dev", file, "--deploy", file]
  const env = { PATH: folder, HOME: folder, KUBECONFIG: save("kubeconfig", "not: [yaml") }
  await expect(promisify(execFile)(process.execPath, args, { cwd: root, env })).rejects.toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/etcd is neither in KUBEBUILDER_ASSETS.*micromamba.*--context NAME/s),
  })
})
