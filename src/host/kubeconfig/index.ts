export * as Kubeconfig from "./Kubeconfig.js"
