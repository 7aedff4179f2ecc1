import * as Data from "effect/Data"

/** The server has no certificate to serve, or cannot listen. It never holds a private key. */
export class WebhookServerError extends Data.TaggedError("WebhookServerError")<{
  /** What is at fault: the address to listen on, the Secret, or the certificate files. */
  readonly reason: "Listen" | "Secret" | "Files"
  readonly detail: string
}> {
  override get message(): string {
    return `Webhook server: ${this.detail}`
  }
}
