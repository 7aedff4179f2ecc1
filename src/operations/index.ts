export * as Discovery from "./Discovery.js"
