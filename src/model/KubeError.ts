import * as Data from "effect/Data"

/** The request that an error is about. */
export interface Operation {
  /** The verb as RBAC spells it: `get`, `list`, `watch`, `create`, `update`, `patch`, `delete` or `deletecollection`. */
  readonly verb: string
  /** Such as `pods`, `deployments.apps` or `deployments.apps/status`, or else a path such as `/apis`. */
  readonly resource: string
  readonly namespace?: string | undefined
  readonly name?: string | undefined
}

/** One field that the server objected to. */
export interface FieldCause {
  /** Such as `spec.replicas`. Empty if the server named none. */
  readonly field: string
  readonly reason: string
  readonly message: string
}

/** What the server said when it refused a request. */
export interface Refusal {
  readonly operation: Operation
  /** The HTTP status, or the code of an error inside a watch. */
  readonly code: number
  /** The server's machine-readable reason, such as `NotFound`. May be empty. */
  readonly reason: string
  /** The server's own words. */
  readonly detail: string
  readonly causes: ReadonlyArray<FieldCause>
  /** How long the server asked us to wait. */
  readonly retryAfterSeconds?: number | undefined
}

const describe = ({ verb, resource, namespace, name }: Operation): string =>
  `${verb} ${resource}${name ? ` ${JSON.stringify(name)}` : ""}${namespace ? ` in namespace ${JSON.stringify(namespace)}` : ""}`

const refused = (error: Refusal): string =>
  `Cannot ${describe(error.operation)}: ${error.detail} (${`${error.code} ${error.reason}`.trim()})`

/** What the server says of a path that it has no resource for. */
const UNSERVED = /^404 page not found|^the server could not find the requested resource$/

/** 404: the object or its namespace does not exist, or else its resource is not served in that version. */
export class NotFound extends Data.TaggedError("NotFound")<Refusal> {
  override get message(): string {
    const custom = this.operation.resource.includes(".") && UNSERVED.test(this.detail)
    return custom ? `${refused(this)}. Check that its CustomResourceDefinition is installed` : refused(this)
  }
}

/** 409: the object has changed since it was read, or another manager owns an applied field. Read again. */
export class Conflict extends Data.TaggedError("Conflict")<Refusal> {
  override get message(): string {
    return refused(this)
  }
}

/** 409: an object of that name exists. */
export class AlreadyExists extends Data.TaggedError("AlreadyExists")<Refusal> {
  override get message(): string {
    return refused(this)
  }
}

/** 400 or 422: the request is wrong as it stands, and `causes` names the fields. Repeating it cannot help. */
export class Invalid extends Data.TaggedError("Invalid")<Refusal> {
  override get message(): string {
    return refused(this)
  }
}

/** 401: the server does not accept the credentials. */
export class Unauthorized extends Data.TaggedError("Unauthorized")<Refusal> {
  override get message(): string {
    return refused(this)
  }
}

/** 403: RBAC, a quota or an admission rule forbids this. */
export class Forbidden extends Data.TaggedError("Forbidden")<Refusal> {
  override get message(): string {
    return refused(this)
  }
}

/** 410: the server no longer has that version or page. List again. */
export class Expired extends Data.TaggedError("Expired")<Refusal> {
  override get message(): string {
    return refused(this)
  }
}

/** 429: the server is shedding load. Wait, and try again. */
export class Throttled extends Data.TaggedError("Throttled")<Refusal> {
  override get message(): string {
    return refused(this)
  }
}

/** 5xx: the server is in trouble. A write may or may not have happened. */
export class ServerError extends Data.TaggedError("ServerError")<Refusal> {
  override get message(): string {
    return refused(this)
  }
}

/** Any other refusal, such as 405, 413, 415 or a redirect. Repeating the request cannot help. */
export class Rejected extends Data.TaggedError("Rejected")<Refusal> {
  override get message(): string {
    return refused(this)
  }
}

/** The connection failed, broke or went silent. A write may or may not have happened. */
export class TransportError extends Data.TaggedError("TransportError")<{
  readonly operation: Operation
  readonly detail: string
  /**
   * Not even the headers of an answer came in time.
   * @internal
   */
  readonly unanswered?: boolean | undefined
  readonly cause?: unknown
}> {
  override get message(): string {
    return `Cannot ${describe(this.operation)}: ${this.detail}`
  }
}

/** What the server sent is not JSON, not an object, or not what the resource's Schema, a transform or an index accepts. */
export class DecodeError extends Data.TaggedError("DecodeError")<{
  readonly resource: string
  /** The object's key, if it got that far. */
  readonly key?: string | undefined
  readonly detail: string
  readonly cause?: unknown
}> {
  override get message(): string {
    return `Cannot decode ${this.resource}${this.key === undefined ? "" : ` ${JSON.stringify(this.key)}`}: ${this.detail}`
  }
}

/** The server sent more than a documented limit allows, and reading stopped there. */
export class LimitExceeded extends Data.TaggedError("LimitExceeded")<{
  readonly operation: Operation
  readonly detail: string
}> {
  override get message(): string {
    return `Cannot ${describe(this.operation)}: ${this.detail}`
  }
}

/** An argument or option was refused before anything was sent. */
export class InvalidInput extends Data.TaggedError("InvalidInput")<{
  /** The argument or option, such as `name` or `labels`. */
  readonly field: string
  readonly detail: string
}> {
  override get message(): string {
    return `Invalid ${this.field}: ${this.detail}`
  }
}

/** No credentials could be had, so nothing was sent. */
export class CredentialsError extends Data.TaggedError("CredentialsError")<{
  readonly detail: string
  readonly cause?: unknown
}> {
  override get message(): string {
    return `Cannot get credentials: ${this.detail}`
  }
}

/** A plugin's hook threw or failed. */
export class PluginError extends Data.TaggedError("PluginError")<{
  readonly plugin: string
  readonly hook: "transform" | "filter" | "aroundRequest" | "aroundReconcile" | "onLifecycle"
  readonly detail: string
  /** What the hook threw. Absent for `transform` and `filter`, where it could hold an object's values. */
  readonly cause: unknown
}> {
  override get message(): string {
    return `Plugin ${JSON.stringify(this.plugin)} failed in ${this.hook}: ${this.detail}`
  }
}

/** The server answered, and said no. */
export type StatusError =
  | NotFound
  | Conflict
  | AlreadyExists
  | Invalid
  | Unauthorized
  | Forbidden
  | Expired
  | Throttled
  | ServerError
  | Rejected

/** Everything that a request can fail with. */
export type ClientError =
  StatusError | TransportError | DecodeError | LimitExceeded | InvalidInput | CredentialsError | PluginError
