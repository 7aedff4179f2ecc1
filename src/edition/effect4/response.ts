import * as Effect from "effect/Effect"
import type { HttpClientRequest } from "effect/http/HttpClientRequest"
import * as HttpClientResponse from "effect/http/HttpClientResponse"
import * as HttpIncomingMessage from "effect/http/HttpIncomingMessage"
import * as Inspectable from "effect/Inspectable"
import { type Pipeable, Prototype } from "effect/Pipeable"
import { requestError } from "./http.js"

/** The members of an `HttpClientResponse` that have nothing to do with its content. */
export abstract class ResponseBase extends Inspectable.Class {
  declare readonly [HttpIncomingMessage.TypeId]: typeof HttpIncomingMessage.TypeId
  declare readonly [HttpClientResponse.TypeId]: typeof HttpClientResponse.TypeId
  readonly pipe: Pipeable["pipe"] = Prototype.pipe
  abstract readonly request: HttpClientRequest
  abstract readonly status: number

  constructor() {
    super()
    this[HttpIncomingMessage.TypeId] = HttpIncomingMessage.TypeId
    this[HttpClientResponse.TypeId] = HttpClientResponse.TypeId
  }

  get url(): string {
    return this.request.url
  }

  get upgrade(): HttpClientResponse.HttpClientResponse["upgrade"] {
    return Effect.fail(requestError(this.request, "Transport", { description: "this client upgrades no connection" }))
  }

  toJSON(): unknown {
    return { _id: "HttpClientResponse", status: this.status }
  }
}
