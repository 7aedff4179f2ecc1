export * as ManifestFiles from "./ManifestFiles.js"
