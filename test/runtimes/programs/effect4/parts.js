import * as Effect from "effect/Effect"
import * as HttpClient from "effect/http/HttpClient"
import * as References from "effect/References"
import * as Schema from "effect/Schema"
import * as SchemaTransformation from "effect/SchemaTransformation"
import { CustomResource } from "effect-kube"

const text = Schema.String.pipe(Schema.decode(SchemaTransformation.toUpperCase()))

/** A resource whose text is read in capitals. */
export const shouting = (names) => CustomResource.make({ ...names, spec: Schema.Struct({ text }) })

export const untraced = HttpClient.transformResponse(Effect.provideService(HttpClient.TracerDisabledWhen, () => true))

export const onlyErrors = Effect.provideService(References.MinimumLogLevel, "Error")
