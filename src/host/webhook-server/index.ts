export { WebhookServerError } from "./error.js"
export * as WebhookServer from "./WebhookServer.js"
