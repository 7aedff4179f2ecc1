export * as LeaderElection from "./LeaderElection.js"
export * as Sharding from "./Sharding.js"
