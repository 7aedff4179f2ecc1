export * as PortForward from "./PortForward.js"
