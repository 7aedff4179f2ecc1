import * as HttpClient from "@effect/platform/HttpClient"
import * as Schema from "@effect/schema/Schema"
import * as Logger from "effect/Logger"
import * as LogLevel from "effect/LogLevel"
import { CustomResource } from "effect-kube/effect-schema"

/** A resource whose text is read in capitals, by the standalone Schema library. */
export const shouting = (names) => CustomResource.make({ ...names, spec: Schema.Struct({ text: Schema.Uppercase }) })

export const untraced = HttpClient.withTracerDisabledWhen(() => true)

export const onlyErrors = Logger.withMinimumLogLevel(LogLevel.Error)
