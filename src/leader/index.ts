export * as LeaderElection from "./LeaderElection.js"
