export {
  type AdmissionRequest,
  type DeleteOptions,
  type MutateOptions,
  mutate,
  type Reviewed,
  type ValidateOptions,
  validate,
} from "./admission.js"
export { convert } from "./convert.js"
export { Denied, deny } from "./denial.js"
export { type Handler, type HandlerOptions, handler } from "./handler.js"
export type { AdmissionHook, ConversionHook, Hook, Operation, Rules } from "./hook.js"
