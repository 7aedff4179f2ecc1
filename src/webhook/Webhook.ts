export { convert } from "./convert.js"
export { type Handler, type HandlerOptions, handler } from "./handler.js"
export type { AdmissionHook, ConversionHook, Hook, Operation, Rules } from "./hook.js"
