export { KubeconfigError } from "./error.js"
export * as Kubeconfig from "./Kubeconfig.js"
