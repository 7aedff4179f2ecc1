export { ControlPlane, type ControlPlaneOptions, type ControlPlaneService, type EtcdSnapshot } from "./ControlPlane.js"
export { ControlPlaneError } from "./error.js"
