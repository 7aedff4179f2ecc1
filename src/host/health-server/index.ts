export * as HealthServer from "./HealthServer.js"
