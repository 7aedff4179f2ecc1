export { EndpointReconciler, type EndpointReconcilerService } from "./EndpointReconciler.js"
export type { EndpointMember, EndpointRunOptions } from "./member.js"
export { NoLiveMembers } from "./pass.js"
export * as ServiceEndpoints from "./ServiceEndpoints.js"
