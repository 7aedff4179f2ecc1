export type {
  CustomObject,
  CustomResource,
  Definition,
  Options,
  PrinterColumn,
  ScalePaths,
  Type,
} from "./declaration.js"
export { Conditions, extensions, IntOrString, immutable, make, PreserveUnknown } from "./edition/effect3/resource.js"
export type { Extensions } from "./extensions.js"
export { type PartialJson, type Spoke, type Versioned, versions } from "./versions.js"
