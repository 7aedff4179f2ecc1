import * as Schema from "effect/Schema"
import { CustomResource } from "effect-kube"
import { WIDGET } from "./job.js"

export const Widget = CustomResource.make({
  ...WIDGET,
  spec: Schema.Struct({ image: Schema.String, replicas: Schema.Int }),
  status: Schema.Struct({ conditions: CustomResource.Conditions }),
})
