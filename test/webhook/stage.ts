import { Cause, Effect, Logger, Schema } from "effect"
import { CustomResource } from "effect-kube"
import { Webhook } from "effect-kube/webhook"

export const gadgetOf = (group, version = "v1") =>
  CustomResource.make({
    group,
    version,
    kind: "Gadget",
    plural: "gadgets",
    spec: Schema.Struct({
      size: Schema.optionalWith(Schema.Int.pipe(Schema.lessThan(100)), { default: () => 1 }),
      color: Schema.optional(Schema.String),
      due: Schema.optional(Schema.Date),
      limits: Schema.optionalWith(Schema.Struct({ cpu: Schema.optional(Schema.String) }), { default: () => ({}) }),
      extra: Schema.optional(CustomResource.PreserveUnknown),
    }),
    status: Schema.Struct({ phase: Schema.String }),
  })
export const Gadget = gadgetOf("example.com")

export const gadget = (spec, metadata = {}) => ({ metadata: { name: "a", ...metadata }, spec })

export const validating = (handle, rules) =>
  Webhook.validate({ name: "rules.example.com", for: Gadget, handle, ...rules })
export const mutating = (change, rules) =>
  Webhook.mutate({
    name: "defaults.example.com",
    for: Gadget,
    handle: (...args) => Effect.sync(() => change(...args)),
    ...rules,
  })

export const admissionReview = (request) => ({
  apiVersion: "admission.k8s.io/v1",
  kind: "AdmissionReview",
  request: { uid: "u-1", operation: "CREATE", object: gadget({}), ...request },
})

export const post = (path, body, init) =>
  new Request(`https://hook/${path}`, {
    method: "POST",
    body: typeof body === "string" || body instanceof ReadableStream ? body : JSON.stringify(body),
    duplex: "half",
    ...init,
  })

/** Sends a request to a handler, and gives the answer's status and text, and its `response` if it is a review. */
export const send = (handle, request) =>
  Effect.promise(async () => {
    const answer = await handle(request)
    const text = await answer.text()
    return { status: answer.status, text, response: answer.ok ? JSON.parse(text).response : undefined }
  })

/** A logger that keeps its lines. */
export const recordingLogger = (log = []) => {
  const keep = ({ logLevel, message, cause }) =>
    log.push(`${logLevel.label} ${message}${Cause.isEmpty(cause) ? "" : ` ${Cause.pretty(cause)}`}`)
  return { log, layer: Logger.replace(Logger.defaultLogger, Logger.make(keep)) }
}
