import process from "node:process"
import { Kubeconfig } from "effect-kube/kubeconfig"
import { scenario } from "./scenario.js"

console.log(JSON.stringify(await scenario(Kubeconfig.layer(), process.argv[2])))
