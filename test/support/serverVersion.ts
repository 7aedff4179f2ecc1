import { execFileSync } from "node:child_process"
import { join } from "node:path"

/** The minor version of the kube-apiserver that the tests start. */
export const serverMinor = () => {
  const apiServer = join(process.env.KUBEBUILDER_ASSETS ?? "", "kube-apiserver")
  return Number(/v1\.(\d+)/.exec(execFileSync(apiServer, ["--version"], { encoding: "utf8" }))[1])
}
