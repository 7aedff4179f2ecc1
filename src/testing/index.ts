export type { TestPermissions } from "./account.js"
export * as Fault from "./Fault.js"
export type { FaultTarget } from "./injections.js"
export type { LoggedRequest, RequestMatch } from "./requests.js"
export type { ReadyWorkloads } from "./server/workloads.js"
export { NotSettled } from "./settling/NotSettled.js"
export * as Simulation from "./simulation/Simulation.js"
export {
  type ClusterSnapshot,
  type FaultHandle,
  TestCluster,
  type TestClusterOptions,
  type TestClusterService,
} from "./TestCluster.js"
export {
  TestContainers,
  type TestContainersService,
  type TestPortConnection,
  type TestProcess,
} from "./TestContainers.js"
export { TestLogs, type TestLogsService } from "./TestLogs.js"
export * as TestVersions from "./versions/TestVersions.js"
export type { ReviewOptions, Verdict } from "./webhooks/review.js"
export { TestWebhooks, type TestWebhooksService } from "./webhooks/TestWebhooks.js"
