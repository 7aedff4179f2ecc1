export * as CustomResource from "./CustomResource.js"
