export { type Manifest, ManifestError } from "./manifests/manifest.js"
export { type ParseOptions, parse } from "./manifests/parse.js"
